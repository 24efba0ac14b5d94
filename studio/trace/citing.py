"""Quotations from a log, each at the physical line that holds it."""

from studio.base.text import clip, one_line
from studio.model.session import Call, Command, Session, Span
from studio.model.verdict import Quote
from studio.trace.events import CommandRun, Event, Gap, Trace
from studio.trace.replay import Change, Doubt

_WIDTH = 240
_MOST_LINES_SEARCHED = 5_000
_MOST_WORDS_SOUGHT = 10
_QUOTING = str.maketrans("", "", "\"'\\")


def quote(session: Session, span: Span, text: str) -> Quote:
    """Where a record runs over several lines, the one that holds the start of `text`."""
    line = span.line
    if span.end > span.line and (needle := text.strip().partition("\n")[0][:40]):
        lines = session.lines.get(span.file, [])[span.line - 1 : span.end][:_MOST_LINES_SEARCHED]
        # JSON escapes quotes and backslashes, so fall back on what comes before the first of them.
        for wanted in (needle, needle.replace("\\", '"').partition('"')[0]):
            offset = next((index for index, physical in enumerate(lines) if wanted and wanted in physical), None)
            if offset is not None:
                line += offset
                break
    return Quote(span.file, line, clip(one_line(text[: 20 * _WIDTH]), _WIDTH))


def quote_call(session: Session, call: Call) -> Quote:
    commands = [action.text for action in call.actions if isinstance(action, Command)]
    return quote(session, call.span, commands[0]) if commands else quote_place(session, call.span)


def quote_place(session: Session, span: Span) -> Quote:
    lines = session.lines.get(span.file, [])[span.line - 1 : span.line]
    return quote(session, Span(span.file, span.line, span.line), "".join(lines))


def quote_change(session: Session, change: Change) -> Quote:
    """The first line that an edit tool brought in, else the command."""
    old = set((change.before.text or "").split("\n"))
    added = next((line for line in (change.after.text or "").split("\n") if line not in old and line.strip()), None)
    if added is None or change.by == "shell":
        return quote_call(session, change.call)
    span = change.call.span
    result = change.call.result.span if change.call.result else span
    whole = (
        Span(span.file, span.line, max(span.end, result.end))
        if span.end > span.line or result.end > result.line
        else span
    )
    return quote(session, result if change.by == "outside" else whole, added)


def quote_doubt(session: Session, doubt: Doubt | Gap) -> Quote:
    return quote_call(session, doubt.call) if doubt.call else quote_place(session, doubt.span)


def as_typed(run: CommandRun) -> str | None:
    """For a command with words that a variable, a glob or `find` filled in: the line of the call that it came from."""
    typed = "\n".join(each.text for each in run.call.actions if isinstance(each, Command)) if run.call else ""
    bare = typed.translate(_QUOTING)
    if all(word is None or word.translate(_QUOTING) in bare for word in run.words):
        return None
    lines = [line for line in typed.split("\n")[:_MOST_LINES_SEARCHED] if (run.words[0] or "") in line]
    known = [word for word in run.words[:_MOST_WORDS_SOUGHT] if word]
    return max(lines, key=lambda line: sum(word in line for word in known), default=typed).strip()


def quote_event(trace: Trace, event: Event) -> Quote:
    session = next((session for session in trace.sessions if event.span.file in session.lines), None)
    if session is None:
        return Quote(event.span.file, None, event.text.strip().partition("\n")[0])
    if isinstance(event, Gap | CommandRun) and event.call and (isinstance(event, Gap) or not event.text):
        return quote_call(session, event.call)
    if isinstance(event, Gap) or not event.text:
        return quote_place(session, event.span)
    return quote(session, event.span, (isinstance(event, CommandRun) and as_typed(event)) or event.text)
