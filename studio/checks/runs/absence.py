"""Answers for when no run of the wanted kind is in view: either it is hidden, or it never happened."""

from studio.checks.runs.answers import Answer
from studio.model.session import Span
from studio.model.verdict import Quote
from studio.trace.citing import quote, quote_doubt, quote_place
from studio.trace.gaps import first_gap
from studio.trace.task_log.model import TaskLog


def hidden_run(log: TaskLog, after: int, before: int | None) -> Answer | None:
    """`review`, if the draft's check may have run between the two moments. Every `unmet` asks first."""

    def between(moment: int) -> bool:
        return after < moment and (before is None or moment < before)

    for run in log.runs:
        if between(run.moment) and run.own is not False and run.outcome == "unknown":
            message = "This may be the run, but its result is missing, cut short or mixed with other output."
            return Answer("review", message, run.quotes, "hidden")
    if gap := first_gap(log.trace, "tests", after, before):
        message = f"The run may be in something that the log does not show: {gap.text}."
        return Answer("review", message, [quote_doubt(log.session, gap)], "hidden")
    return None


def lookalike(log: TaskLog, pieces: tuple[str, ...]) -> tuple[str, list[Quote]]:
    """Where the telling words do appear, with a sentence on why that is no evidence."""
    session = log.session

    def line_with_pieces(text: str) -> str | None:
        return next((line for line in text.split("\n") if all(piece in line for piece in pieces)), None)

    for message in reversed(list(session.messages("agent"))):
        if line := line_with_pieces(message.text):
            excerpt = line[max(0, line.index(pieces[0]) - 60) :]
            return " The agent says so, but its words are not a tool result.", [quote(session, message.span, excerpt)]
    for output in log.timeline.outputs:
        if line := line_with_pieces(output.text):
            return " The words appear only as text that a command displayed.", [quote(session, output.span, line)]
    return "", []


def last_word(log: TaskLog) -> list[Quote]:
    """Where the log ends, to cite for something that is not in it."""
    session = log.session
    said = list(session.messages("agent"))
    if said:
        return [quote(session, said[-1].span, said[-1].text)]
    return [quote_place(session, session.events[-1].span if session.events else Span(session.file, 1, 1))]
