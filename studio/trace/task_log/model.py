"""The parts of a task_log."""

from dataclasses import dataclass, field
from typing import Literal

from studio.model.rubric import Task
from studio.model.session import Call, Session
from studio.model.verdict import Quote, Status
from studio.trace.replay import Change, Execution, Timeline, Version

RANK: dict[Status, int] = {"met": 0, "review": 1, "unmet": 2}

Outcome = Literal["passed", "baseline", "failed", "not shown", "unknown"]
"""`baseline` is the starter's own failure; `failed` is any other."""


@dataclass(slots=True)
class CheckRun:
    execution: Execution
    own: bool | None
    """Whether it was the draft's own check; `None` where the capture does not say."""
    outcome: Outcome
    asked: Quote
    shown: Quote | None = None
    """The line of the result that gives the outcome."""

    @property
    def call(self) -> Call:
        return self.execution.call

    @property
    def moment(self) -> int:
        return self.execution.moment

    @property
    def passed(self) -> bool | None:
        return None if self.outcome in ("not shown", "unknown") else self.outcome == "passed"

    @property
    def quotes(self) -> list[Quote]:
        """The result first, since that is the evidence."""
        return [quote for quote in (self.shown, self.asked) if quote and quote.quote] or [self.asked]


@dataclass(slots=True)
class Answer:
    """Whether the capture shows one thing."""

    status: Status
    message: str
    evidence: list[Quote] = field(default_factory=list)
    cause: Literal["absent", "hidden", "elsewhere", "weakened", "other"] = "other"
    run: CheckRun | None = None
    """The run that it turns on, if that is a run of the kind asked about."""

    @property
    def call(self) -> Call | None:
        return self.run.call if self.run else None


@dataclass(slots=True)
class ReplayedDraft:
    """A replayed session, with the draft's files found in it."""

    session: Session
    task: Task
    timeline: Timeline
    draft: str
    runs: list[CheckRun]

    def path(self, name: str) -> str:
        return f"{self.draft}/{name}"

    def version(self, name: str, moment: int | None = None) -> Version:
        return self.timeline.version(self.path(name), moment)

    def starter(self, name: str) -> str:
        return self.timeline.starters[name]

    def changes(self, *names: str) -> list[Change]:
        return self.timeline.changes_to(*map(self.path, names))


@dataclass(slots=True)
class TaskLog:
    scene: ReplayedDraft
    baseline: Answer
    rerun: Answer
    on_task: bool
    """It holds the prompt, or works on the task's files."""

    @property
    def session(self) -> Session:
        return self.scene.session

    @property
    def runs(self) -> list[CheckRun]:
        return self.scene.runs

    @property
    def repairs(self) -> list[Call]:
        changes = self.scene.changes(*self.scene.task.candidates)
        return list({id(change.call): change.call for change in changes if change.by != "outside"}.values())
