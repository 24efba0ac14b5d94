"""Cursor's JSON Lines log. It shows what the agent asked for, and never what came of it."""

from studio.model.session import Session, Span
from studio.trace.agents.cursor.wording import REMEDY, prompt_in
from studio.trace.readers.builder import Builder
from studio.trace.readers.source import Source
from studio.trace.readers.values import Json, mapping, mappings, string, text_of

NAME = "Cursor logs (calls without results)"


def recognises(source: Source) -> bool:
    return any(
        row.get("role") == "user" and "type" not in row and "<user_query>" in text_of(_content(row))
        for row in source.opening
    )


def _content(row: Json) -> object:
    return mapping(row, "message").get("content")


def read(source: Source) -> Session:
    out = Builder(source, "cursor", "Cursor")
    session = out.session
    session.requests, session.remedy, session.leaves_out = None, REMEDY, ("denial", "interruption")
    for span, row in source.rows:
        role, content = row.get("role"), _content(row)
        if role == "user" and content:
            prompt = prompt_in(text := text_of(content))
            out.message(
                "injected" if prompt is None and text.lstrip().startswith("<") else "human", prompt or text, span
            )
        elif role == "assistant" and content is not None:
            _response(out, content, span)
        elif row.get("type") != "turn_ended":
            out.unknown(string(role or row.get("type")), row, span)
    return out.finish()


def _response(out: Builder, content: object, span: Span) -> None:
    out.message("agent", string(content), span)
    for block in mappings(content):
        kind = string(block.get("type"))
        if kind == "tool_use":
            out.call(string(block.get("name")), block.get("input"), span)
        elif kind in ("text", "thinking"):
            out.message("agent" if kind == "text" else "reasoning", string(block.get(kind)), span)
        else:
            out.unknown(kind, block, span)
