"""Edits worth a marker's glance: to the check inside the log, and to the code outside it."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from studio.base.diffs import unified_diff
from studio.base.text import decode, is_text
from studio.facts import Facts
from studio.model.verdict import Quote
from studio.trace.citing import quote_change, quote_event
from studio.trace.events import Edit, Gap
from studio.trace.replay import Change, Version
from studio.trace.sameness import same_characters, same_program
from studio.trace.selectors import Selector
from studio.trace.surprises import changed_in, files_left
from studio.trace.task_log import TaskLog

_MOST_FLAGGED = 5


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


def _unrecorded_in_project(facts: Facts) -> Iterator[NotableEdit]:
    """Logs may overlap, so what several of them did to one file cannot be put together."""
    traces = facts.traces if facts.has_starter else []
    events = [(trace, event) for trace in traces for event in trace.events if isinstance(event, Edit | Gap)]
    logged = changed_in(traces)
    for name, before, after in facts.project.changes if traces else ():
        edit = Selector(edits=(name.replace("[", "?"),))
        shown = [(trace, event) for trace, event in events if edit.matches(event) is not False]
        if not is_text(after or b"") or any(trace is not shown[0][0] or isinstance(at, Gap) for trace, at in shown):
            continue
        if name in logged and not shown:
            continue
        left = files_left(shown[0][0].timelines[0]).get(name, Version()).known if shown else decode(before or b"")
        if left is not None and not same_characters(left, text := decode(after or b"")):
            evidence = [quote_event(trace, event) for trace, event in shown[-1:]]
            yield NotableEdit(name, evidence, unified_diff(name, left, text))


def unrecorded_edits(facts: Facts) -> list[NotableEdit]:
    """A file of code or tests that is not what any log left. Where a log leaves that open, nothing is claimed."""
    if not facts.rubric.task.candidates:
        return list(islice(_unrecorded_in_project(facts), _MOST_FLAGGED))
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
