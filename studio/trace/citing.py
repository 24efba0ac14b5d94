"""Where an event is, and what to quote of it."""

from studio.model.verdict import Quote
from studio.trace.events import CommandRun, Event, Gap, Trace
from studio.trace.task_log.quoting import quote, quote_call, quote_place


def quote_event(trace: Trace, event: Event) -> Quote:
    session = next((session for session in trace.sessions if event.span.file in session.lines), None)
    if session is None:
        return Quote(event.span.file, None, event.text.strip().partition("\n")[0])
    if isinstance(event, Gap | CommandRun) and event.call and (isinstance(event, Gap) or not event.text):
        return quote_call(session, event.call)
    if isinstance(event, Gap) or not event.text:
        return quote_place(session, event.span)
    return quote(session, event.span, event.text)
