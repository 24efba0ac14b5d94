"""Qwen Code's logs: Claude Code's envelope around Gemini CLI's message parts."""

from studio.model.session import Call, Session, Span
from studio.trace.agents.gemini_cli import wording
from studio.trace.agents.gemini_cli.log import take_shown_edit
from studio.trace.readers import endings
from studio.trace.readers.builder import PICTURE, Builder
from studio.trace.readers.calls import (
    commands,
    mark_denied,
    mark_exit,
    mark_outcome_unknown,
    notice_powershell,
    take_plain_read,
)
from studio.trace.readers.removals import broken_links
from studio.trace.readers.source import Source
from studio.trace.readers.values import (
    Json,
    first_string,
    integer,
    mapping,
    mappings,
    optional,
    seconds,
    string,
    text_of,
)

NAME = "Qwen Code logs"

_SUBAGENT_REMEDY = (
    "A subagent's commands are in a file of their own. Run `studio capture`, or copy the folder "
    "~/.qwen/projects/<project>/subagents/<session id> next to the log."
)
_TYPED = (None, "mid_turn_user_message", "realtime_message")


def recognises(source: Source) -> bool:
    return any("sessionId" in row and "parts" in mapping(row, "message") for row in source.opening)


def read(source: Source) -> Session:
    out = Builder(source, "qwen-code", "Qwen Code", wording.ending)
    session, first = out.session, source.opening[0]
    if first.get("isSidechain") is True:
        session.parent_id, session.id = string(first.get("sessionId")), optional(first.get("agentId"))
    elif source.starts_below_its_top:
        out.lost_start()
    out.lines_missing_before(broken_links(source.rows, "uuid", "parentUuid"))
    for span, row in source.rows:
        kind = string(row.get("type"))
        out.time = seconds(row.get("timestamp")) or out.time
        session.id = session.id or optional(row.get("sessionId"))
        session.cwd = session.cwd or optional(row.get("cwd"))
        session.agent_version = session.agent_version or optional(row.get("version"))
        if kind == "user":
            _user(out, row, span)
        elif kind == "assistant":
            _response(out, row, span)
        elif kind == "tool_result":
            _results(out, row, span)
        elif kind == "system":
            _system(out, row, span)
        else:
            out.unknown(kind, row, span)
    notice_powershell(out.finish(_SUBAGENT_REMEDY))
    return session


def _parts(row: Json) -> list[Json]:
    return mappings(mapping(row, "message").get("parts"))


def _user(out: Builder, row: Json, span: Span) -> None:
    text = text_of(_parts(row)) or (PICTURE if any("inlineData" in part for part in _parts(row)) else "")
    typed = row.get("subtype") in _TYPED and row.get("provenance") in (None, "real_user")
    out.message("human" if typed else "injected", text, span, optional(row.get("uuid")))


def _response(out: Builder, row: Json, span: Span) -> None:
    out.request(span, tokens=integer(mapping(row, "usageMetadata").get("totalTokenCount")))
    out.session.model = out.session.model or optional(row.get("model"))
    for part in _parts(row):
        if asked := mapping(part, "functionCall"):
            out.call(string(asked.get("name")), asked.get("args"), span, optional(asked.get("id")))
        elif "text" in part:
            out.message("reasoning" if part.get("thought") else "agent", string(part["text"]), span)
        elif "thoughtSignature" not in part:
            out.unknown("part", part, span)


def _results(out: Builder, row: Json, span: Span) -> None:
    about = mapping(row, "toolCallResult")
    for response in (mapping(part, "functionResponse") for part in _parts(row) if "functionResponse" in part):
        if call := out.awaiting(optional(response.get("id")), span):
            _answer(out, call, mapping(response, "response"), about if about.get("callId") == call.id else {}, span)


def _answer(out: Builder, call: Call, body: Json, about: Json, span: Span) -> None:
    text, shown = first_string(body, "error", "output") or "", mapping(about, "resultDisplay")
    out.answer(call, text, span, "error" in body)
    take_plain_read(call)
    take_shown_edit(call, shown)
    if about.get("status") == "cancelled":
        (mark_denied if endings.was_denied(text) else mark_outcome_unknown)(call)
    elif about.get("errorType") == "execution_denied":
        mark_denied(call)
    for command in commands(call):
        mark_exit(command, integer(shown.get("exitCode")))
        command.truncated |= shown.get("truncated") is True


def _system(out: Builder, row: Json, span: Span) -> None:
    event = mapping(row, "systemPayload", "uiEvent")
    name = string(event.get("event.name")).rpartition(".")[2]
    if row.get("subtype") == "chat_compression":
        out.compaction("The conversation was compacted.", span)
    elif row.get("subtype") == "rewind":
        out.files_put_back("a rewind, which may have put files back", span)
    elif name == "api_error":
        out.request(span, failed=True, stop_reason="error")
    elif name == "api_cancel":
        out.interruption(span)
    elif name == "api_response":
        out.echo("message", event.get("response_text"), span)
    elif name == "tool_call":
        out.echo("call", event.get("call_id"), span)
        out.echo("result", event.get("call_id"), span)
