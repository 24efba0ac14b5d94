"""From a session to its task_log."""

from studio.base.text import one_line
from studio.model.rubric import Task
from studio.model.session import Session
from studio.trace.building import trace_of
from studio.trace.task_log.baseline import find_baseline
from studio.trace.task_log.model import ReplayedDraft, TaskLog
from studio.trace.task_log.rerun import HandedIn, find_rerun
from studio.trace.task_log.runs import find_runs


def _set_scene(session: Session, task: Task) -> ReplayedDraft:
    timeline = trace_of(session, task=task).timelines[0]
    scene = ReplayedDraft(session, task, timeline, timeline.project, [])
    scene.runs = find_runs(scene)
    return scene


def mentions_task(text: str, task: Task) -> bool:
    stems = (name.rpartition("/")[2].rpartition(".")[0] or name for name in (*task.candidates, task.check))
    return any(stem in text for stem in stems) or holds_prompt(text, task)


def holds_prompt(text: str, task: Task) -> bool:
    return one_line(task.prompt)[:80] in one_line(text[:200_000])


def read_task_log(session: Session, task: Task, handed_in: HandedIn | None = None) -> TaskLog:
    scene = _set_scene(session, task)
    on_task = bool(scene.runs or scene.changes(task.check, *task.candidates)) or any(
        mentions_task(message.text, task) for message in session.messages("human")
    )
    return TaskLog(scene, find_baseline(scene), find_rerun(scene, handed_in or {}), on_task)
