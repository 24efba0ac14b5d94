"""The JSON document that OpenCode 2's `opencode session export` prints. Its messages have a `type`."""

from studio.model.session import Session, Span
from studio.trace.agents.opencode import export
from studio.trace.readers.builder import PICTURE, Builder
from studio.trace.readers.calls import mark_denied
from studio.trace.readers.endings import Ending
from studio.trace.readers.source import Source
from studio.trace.readers.values import Json, integer, mapping, mappings, optional, seconds, string, text_of

NAME = "OpenCode 2 exports"

_QUIET = ("agent-switched", "model-switched", "agent-selected", "model-selected")


def recognises(source: Source) -> bool:
    return export.recognises(source) and any("type" in each for each in mappings(source.document["messages"]))


def read(source: Source) -> Session:
    out = export.start(source, "opencode-2")
    cwd = None
    for message in mappings(source.document["messages"]):
        kind, span = string(message.get("type")), source.span_of(message)
        out.time = seconds(mapping(message, "time").get("created")) or out.time
        if kind == "assistant":
            _assistant(out, message, span, cwd)
        elif kind == "user":
            text = string(message.get("text")) or (PICTURE if message.get("files") else "")
            out.message("human", text, span, optional(message.get("id")))
        elif kind in ("synthetic", "skill", "system"):
            out.message("injected", string(message.get("text")), span)
        elif kind == "shell":
            _typed_command(out, message, span)
        elif kind == "compaction":
            out.compaction(string(message.get("summary")) or "The conversation was compacted.", span)
        elif kind == "idle":
            out.note("turn-end", string(message.get("outcome")) or "ended", span)
            if message.get("outcome") == "interrupted":
                out.interruption(span)
        elif kind == "location-switched":
            cwd = optional(mapping(message, "location").get("directory"))
        elif kind not in _QUIET:
            out.unknown(kind, message, span)
    return export.finish(out)


def _typed_command(out: Builder, message: Json, span: Span) -> None:
    output = string(mapping(message, "output").get("output") or message.get("output"))
    ended = message.get("status") in (None, "exited")
    ending = Ending(output, integer(message.get("exit"))) if ended else Ending(output, outcome="unknown")
    out.typed_command(string(message.get("command")), span, ending)


def _assistant(out: Builder, message: Json, span: Span, cwd: str | None) -> None:
    out.session.model = out.session.model or optional(mapping(message, "model").get("id"))
    failed = bool(mapping(message, "error"))
    out.request(span, failed=failed, stop_reason=optional(message.get("finish")), tokens=export.tokens_of(message))
    for part in mappings(message.get("content")):
        kind, place = string(part.get("type")), out.source.span_of(part)
        if kind in ("text", "reasoning"):
            out.message("agent" if kind == "text" else "reasoning", string(part.get("text")), place)
        elif kind == "tool":
            _tool(out, part, place, cwd)
        else:
            out.unknown(kind, part, place)


def _tool(out: Builder, part: Json, span: Span, cwd: str | None) -> None:
    state = mapping(part, "state")
    out.time = seconds(mapping(part, "time").get("created")) or out.time
    call = out.call(string(part.get("name")), state.get("input"), span, optional(part.get("id")))
    error = mapping(state, "error")
    if state.get("status") == "completed":
        out.answer(call, text_of(state.get("content")), out.source.span_of(state, "content"), False)
    elif state.get("status") == "error":
        out.answer(call, string(error.get("message")), out.source.span_of(state, "error"), True)
    if call.result and "metadata" in state:  # it holds the exit status
        call.result.echoes.append(out.source.span_of(state, "metadata"))
    export.take_metadata(out, call, mapping(state, "metadata"), cwd)
    if string(error.get("type")).startswith("permission"):
        mark_denied(call)
