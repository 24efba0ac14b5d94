"""Answers for when no run of the wanted kind is in view: either it is hidden, or it never happened."""

from studio.model.session import Span
from studio.model.verdict import Quote
from studio.trace.task_log.model import Answer, ReplayedDraft
from studio.trace.task_log.quoting import quote, quote_doubt, quote_place


def hidden_run(scene: ReplayedDraft, after: int, before: int | None) -> Answer | None:
    """`review`, if something between the two moments may have been a run of the draft's check."""

    def between(moment: int) -> bool:
        return after < moment and (before is None or moment < before)

    for run in scene.runs:
        if between(run.moment) and run.own is not False and run.outcome == "unknown":
            message = "This may be the run, but its result is missing, cut short or mixed with other output."
            return Answer("review", message, run.quotes, "hidden")
    for doubt in scene.timeline.doubts:
        if doubt.may_run and between(doubt.moment):
            message = f"The run may be in something that the capture does not show: {doubt.what}."
            return Answer("review", message, [quote_doubt(scene.session, doubt)], "hidden")
    return None


def lookalike(scene: ReplayedDraft, pieces: tuple[str, ...]) -> tuple[str, list[Quote]]:
    """Where the telling words do appear, with a sentence on why that is no evidence."""
    session = scene.session

    def line_with_pieces(text: str) -> str | None:
        return next((line for line in text.split("\n") if all(piece in line for piece in pieces)), None)

    for message in reversed(list(session.messages("agent"))):
        if line := line_with_pieces(message.text):
            excerpt = line[max(0, line.index(pieces[0]) - 60) :]
            return " The agent says so, but its words are not a tool result.", [quote(session, message.span, excerpt)]
    for screen in scene.timeline.outputs:
        if line := line_with_pieces(screen.text):
            return " The words appear only as text that a command displayed.", [quote(session, screen.span, line)]
    return "", []


def last_word(scene: ReplayedDraft) -> list[Quote]:
    """Where the capture ends, to cite for something that is not in it."""
    session = scene.session
    said = list(session.messages("agent"))
    if said:
        return [quote(session, said[-1].span, said[-1].text)]
    return [quote_place(session, session.events[-1].span if session.events else Span(session.file, 1, 1))]
