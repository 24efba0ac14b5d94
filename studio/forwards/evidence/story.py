from collections.abc import Mapping
from dataclasses import dataclass

from studio.checks.runs.answers import Answer
from studio.checks.runs.failing import judge_failing_run
from studio.checks.runs.passing import judge_passing_run
from studio.facts import Facts
from studio.model.rubric import Task
from studio.model.session import Call, Session
from studio.trace.task_log import CheckRun, TaskLog, read_task_log

__all__ = ["Answer", "CheckRun", "Story", "all_stories", "best_story", "tell"]


@dataclass(slots=True)
class Story:
    scene: TaskLog
    baseline: Answer
    rerun: Answer
    on_task: bool

    @property
    def session(self) -> Session:
        return self.scene.session

    @property
    def runs(self) -> list[CheckRun]:
        return self.scene.runs

    @property
    def repairs(self) -> list[Call]:
        return self.scene.repairs


def _judged(log: TaskLog, handed_in: Mapping[str, str]) -> Story:
    return Story(log, judge_failing_run(log), judge_passing_run(log, handed_in), log.on_task)


def tell(session: Session, task: Task, handed_in: Mapping[str, str] | None = None) -> Story:
    return _judged(read_task_log(session, task), handed_in or {})


def all_stories(facts: Facts) -> list[Story]:
    handed_in = {name: file.text for name, file in facts.code.items() if not file.rivals}
    return [_judged(log, handed_in) for log in facts.task_logs]


def best_story(facts: Facts) -> Story | None:
    return next(iter(facts.get(all_stories)), None)
