"""Edits worth a marker's glance: to the check inside the capture, and to the code outside it."""

from dataclasses import dataclass

from studio.base.diffs import unified_diff
from studio.facts import Facts
from studio.model.verdict import Quote
from studio.trace.replay import Change, Version
from studio.trace.sameness import same_characters, same_program
from studio.trace.task_log import TaskLog, all_task_logs
from studio.trace.task_log.quoting import quote_change


@dataclass(frozen=True, slots=True)
class NotableEdit:
    name: str
    evidence: list[Quote]
    diff: str


def _own_task_logs(facts: Facts) -> list[TaskLog]:
    return [
        task_log
        for task_log in facts.get(all_task_logs)
        if task_log.on_task and task_log.session.provenance != "practice"
    ]


def _alters(change: Change, starter: str) -> bool:
    """Putting the starter in place, or back, alters nothing."""
    after = change.after.text
    return change.certain and change.by != "outside" and (after is None or not same_characters(after, starter))


def check_edits(facts: Facts) -> list[NotableEdit]:
    task, found = facts.rubric.task, []
    for task_log in _own_task_logs(facts):
        for name in (task.check, *task.support):
            starter = task_log.scene.starter(name)
            changes = [change for change in task_log.scene.changes(name) if _alters(change, starter)]
            if changes:
                after = changes[0].after.text
                evidence = [quote_change(task_log.session, change) for change in changes[:5]]
                found.append(NotableEdit(name, evidence, "" if after is None else unified_diff(name, starter, after)))
    return found


def _could_be(left: Version, text: str, task_log: TaskLog, name: str) -> bool:
    if left.known is None or same_characters(left.known, text):
        return True
    if not left.assumed:
        return False
    # A presumed start is borne out by the starter's failure or by an edit that fitted it, but its comments are not.
    # A hand copy that goes from failing to passing has more likely left the edit out.
    left_out = task_log.session.hand_copied and task_log.rerun.run is not None
    borne_out = task_log.scene.changes(name) or (task_log.baseline.run is not None and not left_out)
    return not borne_out or same_program(left.known, text)


def unrecorded_edits(facts: Facts) -> list[NotableEdit]:
    """A candidate that is not what any capture left. Where a capture leaves that open, nothing is claimed."""
    task_logs, found = _own_task_logs(facts), []
    for name in facts.rubric.task.candidates if task_logs else ():
        file = facts.code.get(name)
        if file is None or file.rivals:
            continue
        if not any(_could_be(task_log.scene.version(name), file.text, task_log, name) for task_log in task_logs):
            scene = task_logs[0].scene
            evidence = [quote_change(scene.session, change) for change in scene.changes(name)[-1:]]
            found.append(NotableEdit(name, evidence, unified_diff(name, scene.version(name).text or "", file.text)))
    return found
