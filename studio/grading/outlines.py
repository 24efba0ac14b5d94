"""A log in outline, for a marker: a short row for each message, call and result."""

import json
from collections.abc import Collection, Iterable, Iterator

from studio.base.text import clip, one_line, strip_escapes
from studio.model.results import OutlineRow
from studio.model.session import Call, Command, Message, Session, Span
from studio.submission.unknown_logs import UNKNOWN_FORM

MOST_ROWS = 400
_ROW_WIDTH = 700
_SETTING_WIDTH = 120
_Part = tuple[Span, str, str]
"""A row before it is cut: its place, kind and text."""


def _row(span: Span, kind: str, text: str) -> OutlineRow:
    """Long text keeps its end as well as its start, since that is where a run's outcome is."""
    text = strip_escapes(text).strip()
    if len(text) > _ROW_WIDTH:
        text = f"{text[: _ROW_WIDTH // 2]} … {text[-_ROW_WIDTH // 2 :]}"
    return {"file": span.file, "line": span.line, "end": span.end, "kind": kind, "text": text}


def _call_parts(call: Call) -> Iterator[_Part]:
    asked = "\n".join(action.text for action in call.actions if isinstance(action, Command)) or call.arguments
    shown = "" if asked is None else asked if isinstance(asked, str) else json.dumps(asked, ensure_ascii=False)
    yield call.span, "call", f"{call.name}: {shown}"
    if call.result:
        yield call.result.span, "result", call.result.text


def _parts(session: Session) -> Iterator[_Part]:
    if session.format == UNKNOWN_FORM:
        numbered = enumerate(session.lines[session.file], 1)
        yield from ((Span(session.file, at, at), "text", line) for at, line in numbered if line.strip())
    for event in session.events:
        if isinstance(event, Call):
            yield from _call_parts(event)
        elif isinstance(event, Message) and event.role in ("human", "agent"):
            yield event.span, event.role, event.text
        elif isinstance(event, Message) and event.role != "reasoning":
            yield event.span, event.role, clip(one_line(event.text[: 4 * _SETTING_WIDTH]), _SETTING_WIDTH)
        elif not isinstance(event, Message) and event.unseen:
            yield event.span, "hidden", event.unseen.what


def outline(sessions: Iterable[Session], cited: Collection[tuple[str, int]]) -> list[OutlineRow]:
    """Of long logs, the start and the rows that are cited."""
    parts = (part for session in sessions for part in _parts(session))
    return [_row(*part) for at, part in enumerate(parts) if at < MOST_ROWS or (part[0].file, part[0].line) in cited]
