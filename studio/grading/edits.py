"""Edits worth a marker's glance: to the check inside the log, and to the code outside it."""

from typing import NamedTuple

from studio.base.diffs import unified_diff
from studio.facts import Facts
from studio.model.verdict import Quote
from studio.trace.citing import quote_change
from studio.trace.replay import Change, Version
from studio.trace.sameness import same_characters, same_program
from studio.trace.task_log import TaskLog


class NotableEdit(NamedTuple):
    name: str
    evidence: list[Quote]
    diff: str


def _own_task_logs(facts: Facts) -> list[TaskLog]:
    return [log for log in facts.task_logs if log.on_task and log.session.provenance != "practice"]


def _alters(change: Change, starter: str) -> bool:
    """Putting the starter in place, or back, alters nothing."""
    after = change.after.text
    return change.certain and change.by != "outside" and (after is None or not same_characters(after, starter))


def check_edits(facts: Facts) -> list[NotableEdit]:
    task, found = facts.rubric.task, []
    for log in _own_task_logs(facts):
        for name in (task.check, *task.support) if task.check else ():
            starter = log.starter(name)
            changes = [change for change in log.changes(name) if _alters(change, starter)]
            if changes:
                after = changes[0].after.text
                evidence = [quote_change(log.session, change) for change in changes[:5]]
                found.append(NotableEdit(name, evidence, "" if after is None else unified_diff(name, starter, after)))
    return found


def _could_be(left: Version, text: str, log: TaskLog, name: str) -> bool:
    if left.known is None or same_characters(left.known, text):
        return True
    if not left.assumed:
        return False
    # A presumed start is borne out by the starter's failure or by an edit that fitted it, but its comments are not.
    # A hand copy that goes from failing to passing has more likely left the edit out.
    left_out = log.session.hand_copied and log.passing_run is not None
    borne_out = log.changes(name) or (log.failing_run is not None and not left_out)
    return not borne_out or same_program(left.known, text)


def unrecorded_edits(facts: Facts) -> list[NotableEdit]:
    """A candidate that is not what any log left. Where a log leaves that open, nothing is claimed."""
    logs, found = _own_task_logs(facts), []
    for name in facts.rubric.task.candidates if logs else ():
        file = facts.code.get(name)
        if file is None or file.rivals:
            continue
        if not any(_could_be(log.version(name), file.text, log, name) for log in logs):
            log = logs[0]
            evidence = [quote_change(log.session, change) for change in log.changes(name)[-1:]]
            found.append(NotableEdit(name, evidence, unified_diff(name, log.version(name).text or "", file.text)))
    return found
