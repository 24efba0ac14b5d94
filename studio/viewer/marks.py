"""Which calls are the task's baseline, repair and rerun, as the grader sees them."""

from dataclasses import dataclass, field
from typing import Literal

from studio.model.rubric import Task
from studio.model.session import Call, Command, Session, Span
from studio.model.verdict import Quote
from studio.trace.task_log import Answer, read_task_log

Tone = Literal["good", "bad", "doubt", "plain"]


@dataclass(frozen=True, slots=True)
class Mark:
    label: str
    tone: Tone
    span: Span


@dataclass(slots=True)
class Marks:
    calls: dict[int, list[Mark]] = field(default_factory=dict)
    """By the `id` of the call."""
    missing: list[str] = field(default_factory=list)
    """Why the baseline or the rerun is absent or does not count."""
    telling: dict[int, str] = field(default_factory=dict)
    """For each run of the check, the line of its output that gives the outcome."""

    def of(self, event: object) -> list[Mark]:
        return self.calls.get(id(event), [])

    def listed(self, most: int) -> list[Mark]:
        """The first few and the last, which is the rerun if there is one."""
        marks = [mark for marks in self.calls.values() for mark in marks]
        return marks if len(marks) <= most else [*marks[: most - 1], marks[-1]]

    def add(self, call: Call, mark: Mark) -> None:
        self.calls.setdefault(id(call), []).append(mark)


def marks_for(session: Session, task: Task) -> Marks:
    marks, task_log = Marks(), read_task_log(session, task)
    if not task_log.on_task:
        return marks
    _add_answer(marks, task_log.baseline, "baseline failure", "bad")
    for call in task_log.repairs:
        marks.add(call, Mark("repair", "plain", call.span))
    _add_answer(marks, task_log.rerun, "passing rerun", "good")
    marks.telling = {id(run.call): run.shown.quote for run in task_log.runs if run.shown}
    return marks


def _add_answer(marks: Marks, answer: Answer, label: str, tone: Tone) -> None:
    if answer.status != "met":
        verdict = f"The {label} is in doubt" if answer.status == "review" else f"No {label}"
        marks.missing.append(f"{verdict}. {answer.message}")
        label, tone = f"{label}, {'in doubt' if answer.status == 'review' else 'does not count'}", "doubt"
    if run := answer.run:
        printed = next(
            (
                act.span
                for act in run.call.actions
                if isinstance(act, Command) and act.span and _holds(act.span, run.shown)
            ),
            None,
        )
        marks.add(run.call, Mark(label, tone, printed or (run.call.result or run.call).span))


def _holds(span: Span, quote: Quote | None) -> bool:
    return quote is not None and quote.file == span.file and span.line <= (quote.line or 0) <= span.end
