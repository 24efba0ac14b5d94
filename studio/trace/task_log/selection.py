"""The task_logs in a submission, best first."""

from studio.facts import Facts
from studio.trace.task_log.model import RANK, TaskLog
from studio.trace.task_log.telling import read_task_log
from studio.trace.task_log.unread import unread_records

_STANDING = {"student": 0, "teacher": 1, "practice": 2}


def _rank(task_log: TaskLog) -> tuple[bool, int, int, bool, float]:
    session = task_log.session
    worth = RANK[task_log.baseline.status] + RANK[task_log.rerun.status]
    unrelated = not task_log.on_task and worth == 2 * RANK["unmet"]
    return unrelated, _STANDING[session.provenance], worth, session.requests is None, -(session.started or 0)


def all_task_logs(facts: Facts) -> list[TaskLog]:
    task = facts.rubric.task
    handed_in = {name: file.text for name, file in facts.code.items() if not file.rivals}
    task_logs = [read_task_log(session, task, handed_in) for session in facts.sessions]
    own = [task_log for task_log in task_logs if task_log.on_task and task_log.session.provenance == "student"]
    if not any(task_log.baseline.status == task_log.rerun.status == "met" for task_log in own):
        unread = [read_task_log(session, task) for session in unread_records(facts, only_sure=bool(own))]
        # Beside a capture that we can read, an unread one may change a verdict but is never the main one.
        return [*sorted(task_logs, key=_rank), *unread] if own else sorted([*task_logs, *unread], key=_rank)
    return sorted(task_logs, key=_rank)


def main_task_log(facts: Facts) -> TaskLog | None:
    return next(iter(facts.get(all_task_logs)), None)
