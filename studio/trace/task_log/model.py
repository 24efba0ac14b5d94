"""What a log shows of a task that has a check script. These are facts: `checks.runs` judges them."""

from dataclasses import dataclass, field
from typing import Literal

from studio.model.rubric import Task
from studio.model.session import Call, Session
from studio.model.verdict import Quote
from studio.trace.events import Trace
from studio.trace.replay import Change, Execution, Timeline, Version
from studio.trace.sameness import same_characters, same_program

CheckOutcome = Literal["passed", "baseline", "failed", "not shown", "unknown"]
"""`baseline` is the starter's own failure; `failed` is any other."""


@dataclass(slots=True)
class CheckRun:
    execution: Execution
    own: bool | None
    """Whether it was the draft's own check; `None` where the log does not say."""
    outcome: CheckOutcome
    asked: Quote
    shown: Quote | None = None
    """The line of the result that gives the outcome."""
    output: str = ""
    """The whole of that result."""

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


def is_what_was_left(left: Version, text: str) -> bool:
    return left.text is not None and (
        same_program(left.text, text) or (left.assumed and same_characters(left.text, text))
    )


@dataclass(slots=True)
class TaskLog:
    """One log's trace, with the task's files and the runs of its check found in it."""

    trace: Trace
    task: Task
    runs: list[CheckRun] = field(default_factory=list)
    on_task: bool = False
    """It holds the prompt, or works on the task's files."""

    @property
    def session(self) -> Session:
        return self.trace.sessions[0]

    @property
    def timeline(self) -> Timeline:
        return self.trace.timelines[0]

    @property
    def draft(self) -> str:
        return self.timeline.project

    @property
    def failing_run(self) -> CheckRun | None:
        """The first that fails as the starter does."""
        return next((run for run in self.runs if run.outcome == "baseline" and run.own is not False), None)

    @property
    def passing_run(self) -> CheckRun | None:
        """The last that passes."""
        return next((run for run in reversed(self.runs) if run.passed and run.own is not False), None)

    @property
    def repairs(self) -> list[Call]:
        changes = self.changes(*self.task.candidates)
        return list({id(change.call): change.call for change in changes if change.by != "outside"}.values())

    def path(self, name: str) -> str:
        return f"{self.draft}/{name}"

    def version(self, name: str, moment: int | None = None) -> Version:
        return self.timeline.version(self.path(name), moment)

    def starter(self, name: str) -> str:
        return self.timeline.starters[name]

    def changes(self, *names: str) -> list[Change]:
        return self.timeline.changes_to(*map(self.path, names))

    def real_changes(self, *names: str, after: int = 0) -> list[Change]:
        """Less those that leave the same program, such as a new comment or writing the starter out."""
        return [change for change in self.changes(*names) if change.moment > after and self._is_real(change)]

    def _is_real(self, change: Change) -> bool:
        before, after = change.before.text, change.after.text
        if not change.before.exists and same_program(after or "", self.timeline.starter_of(change.path) or ""):
            return False
        return (
            before is None
            or after is None
            or (not change.certain and before == after)
            or not same_program(before, after)
        )
