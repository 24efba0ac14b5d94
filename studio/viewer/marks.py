"""The labels on a log's events: test runs, commits, a check's failure, repair and rerun, and what a verdict cites."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal

from studio.checks.rule_keys import Rule
from studio.checks.rule_verdicts import events_cited
from studio.checks.runs.answers import Answer
from studio.checks.runs.failing import judge_failing_run
from studio.checks.runs.passing import judge_passing_run
from studio.model.rubric import Rubric, Task
from studio.model.session import Call, Command, Event, Session, Span
from studio.trace import events as traced
from studio.trace.merging import trace_under
from studio.trace.phrases import is_commit
from studio.trace.task_log import read_task_log
from studio.viewer.wording import place

Tone = Literal["good", "bad", "doubt", "plain"]
_RUNS: dict[str | None, tuple[str, Tone]] = {
    "pass": ("tests pass", "good"),
    "fail": ("tests fail", "bad"),
    "none": ("no test ran", "doubt"),
    "missing": ("no test ran", "doubt"),
}


@dataclass(frozen=True, slots=True)
class EventMark:
    label: str
    tone: Tone
    event: Event
    is_landmark: bool = True
    """It is listed at the top, as well as shown on its event."""


@dataclass(slots=True)
class Marks:
    by_event: dict[int, list[EventMark]] = field(default_factory=dict)
    """By the `id` of the event."""
    missing: list[str] = field(default_factory=list)
    """Why the baseline or the rerun is absent or does not count."""
    telling: dict[int, str] = field(default_factory=dict)
    """For each run, the line of its output that gives the outcome."""

    def of(self, event: object) -> list[EventMark]:
        return self.by_event.get(id(event), [])

    def add(self, mark: EventMark) -> None:
        marks = self.by_event.setdefault(id(mark.event), [])
        if mark.label not in (each.label for each in marks):
            marks.append(mark)

    def landmarks(self, session: Session, most: int) -> list[tuple[EventMark, str]]:
        """The first few and the last, each with what a student writes to cite it."""
        marks = [mark for event in session.events for mark in self.of(event) if mark.is_landmark]
        sharers = Counter(call.span for call in session.calls())
        listed = marks if len(marks) <= most else [*marks[: most - 1], marks[-1]]
        return [(mark, _citation(mark.event, session, sharers[mark.event.span] > 1)) for mark in listed]


def _citation(event: Event, session: Session, shares_its_line: bool) -> str:
    spans: list[Span] = [event.span]
    if isinstance(event, Call):
        printed = [action.span for action in event.actions if isinstance(action, Command) and action.span]
        spans += printed or ([event.result.span] if event.result else [])
    places = " and ".join(dict.fromkeys(place(span, session.file) for span in spans))
    return f"{places} (call {event.id})" if shares_its_line and event.id else places


def marks_for(session: Session, task: Task) -> Marks:
    """The failure, the repair and the rerun of a task that has a check script."""
    marks = Marks()
    task_log = read_task_log(session, task) if task.check else None
    if task_log is None or not task_log.on_task:
        return marks
    _add_answer(marks, judge_failing_run(task_log), "baseline failure", "bad")
    for call in task_log.repairs:
        marks.add(EventMark("repair", "plain", call))
    _add_answer(marks, judge_passing_run(task_log, {}), "passing rerun", "good")
    marks.telling = {id(run.call): run.shown.quote for run in task_log.runs if run.shown}
    return marks


def _add_answer(marks: Marks, answer: Answer, label: str, tone: Tone) -> None:
    if answer.status != "met":
        verdict = f"The {label} is in doubt" if answer.status == "review" else f"No {label}"
        marks.missing.append(f"{verdict}. {answer.message}")
        label, tone = f"{label}, {'in doubt' if answer.status == 'review' else 'does not count'}", "doubt"
    if answer.run:
        marks.add(EventMark(label, tone, answer.run.call))


def all_marks(session: Session, rubric: Rubric) -> Marks:
    marks = marks_for(session, rubric.task)
    trace = trace_under(session, rubric)
    for event in trace.events:
        if isinstance(event, traced.TestRun) and event.call:
            marks.add(EventMark(*_RUNS.get(event.outcome, ("test run", "doubt")), event.call))
        elif is_commit(event) and event.call:
            marks.add(EventMark("commit", "plain", event.call))
    said = {message.span: message for message in session.messages("human")}
    for criterion in (each for each in rubric.criteria if each.check == "session"):
        for event in events_cited(trace, Rule(**criterion.params)):
            if shown := event.call or said.get(event.span):
                marks.add(EventMark(f"cited for: {criterion.title}", "plain", shown, is_landmark=False))
    return marks
