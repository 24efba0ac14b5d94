"""Finds the task in a log, and the log that shows it best."""

from collections.abc import Iterable

from studio.model.rubric import Task
from studio.model.session import Session
from studio.trace.building import trace_of
from studio.trace.events import Trace
from studio.trace.gaps import first_gap
from studio.trace.task_log.model import TaskLog
from studio.trace.task_log.runs import find_runs

_STANDING = {"student": 0, "teacher": 1, "practice": 2}


def mentions_task(text: str, task: Task) -> bool:
    stems = (name.rpartition("/")[2].rpartition(".")[0] or name for name in task.named_files)
    return any(stem in text for stem in stems) or task.prompt_is_in(text)


def task_log_in(trace: Trace, task: Task) -> TaskLog:
    """`trace` is that of one log."""
    log = TaskLog(trace, task)
    log.runs = find_runs(log) if task.check else []
    known = [*task.named_files, *(() if task.check else task.template)]
    log.on_task = bool(log.runs or log.changes(*known)) or any(
        mentions_task(message.text, task) for message in log.session.messages("human")
    )
    return log


def read_task_log(session: Session, task: Task) -> TaskLog:
    return task_log_in(trace_of(session, task=task), task)


def _rank(log: TaskLog) -> tuple[bool, int, bool, int, bool, float]:
    session, may_hide = log.session, first_gap(log.trace, "tests") is not None
    lacking = sum(0 if run else 1 if may_hide else 2 for run in (log.failing_run, log.passing_run))
    unrelated = not log.on_task and not may_hide
    standing = _STANDING[session.provenance]
    return unrelated, standing, not log.on_task, lacking, session.requests is None, -(session.started or 0)


def best_first(logs: Iterable[TaskLog]) -> list[TaskLog]:
    """The student's own before others, then those that show both runs, then the latest."""
    return sorted(logs, key=_rank)
