"""Pi's session files. Their rows form a tree, but what ran on an abandoned branch still ran, so all are read."""

import re

from studio.model.session import Session, Span
from studio.trace.readers.builder import PICTURE, Builder
from studio.trace.readers.calls import commands, mark_not_run, take_plain_read
from studio.trace.readers.endings import CODE, Ending, split_last, unmarked
from studio.trace.readers.removals import broken_links
from studio.trace.readers.source import Source
from studio.trace.readers.values import (
    Json,
    integer,
    mapping,
    mappings,
    optional,
    seconds,
    string,
    strings,
    text_of,
    tool_names,
    total,
)

NAME = "Pi logs"

_EXIT = re.compile(rf"Command exited with code {CODE}")
_NOT_STARTED = ("Validation failed for tool", "Skipped due to queued user message")
_QUIET = ("model_change", "thinking_level_change", "label", "session_info", "custom", "usage")
_ROLES = ("user", "assistant", "toolResult", "bashExecution")


def recognises(source: Source) -> bool:
    return any(
        _is_header(row) or (row.get("type") == "message" and mapping(row, "message").get("role") in _ROLES)
        for row in source.opening
    )


def _is_header(row: Json) -> bool:
    return row.get("type") == "session" and row.keys() >= {"id", "timestamp", "cwd"}


def _ending(text: str, failed: bool | None) -> Ending:
    rest, code = split_last(text, _EXIT) if failed is not False else (text, None)
    output = "" if rest.strip() == "(no output)" else rest
    return Ending(output, int(code[1])) if code else unmarked(output, failed, None if failed is None else 0)


def read(source: Source) -> Session:
    out = Builder(source, "pi", "Pi", _ending)
    session = out.session
    if not _is_header(source.opening[0]):
        out.lost_start()
    out.lines_missing_before(broken_links(source.rows, "id", "parentId"))
    seen: set[str | None] = set()
    latest = None
    for span, row in source.rows:
        kind, parent = string(row.get("type")), optional(row.get("parentId"))
        out.time = seconds(row.get("timestamp")) or out.time
        if parent and parent != latest and parent in seen:
            out.note("rewind", "The person went back to an earlier message. What ran since still ran.", span)
        seen.add(latest := optional(row.get("id")))
        if kind == "session":
            session.id, session.cwd = session.id or latest, session.cwd or optional(row.get("cwd"))
            session.started = session.started or out.time
        elif kind == "message":
            _message(out, mapping(row, "message"), span, latest)
        elif kind == "compaction":
            out.compaction(string(row.get("summary")), span)
        elif kind in ("branch_summary", "custom_message"):
            out.message("injected", text_of(row.get("summary") or row.get("content")), span)
        elif kind not in _QUIET:
            out.unknown(kind, row, span)
    return out.finish()


def _message(out: Builder, message: Json, span: Span, row_id: str | None) -> None:
    role, text = string(message.get("role")), text_of(message.get("content"))
    if role == "assistant":
        _response(out, message, span)
    elif role == "toolResult":
        _result(out, message, span)
    elif role == "user":
        pictured = any(part.get("type") == "image" for part in mappings(message.get("content")))
        out.message("human", text or (PICTURE if pictured else ""), span, row_id)
    elif role == "bashExecution":
        output, code = string(message.get("output")), integer(message.get("exitCode"))
        ending = Ending(output, outcome="unknown") if code is None else Ending(output, code)
        typed = out.typed_command(string(message.get("command")), span, ending)
        commands(typed)[0].truncated |= message.get("truncated") is True
    elif role == "system":
        out.message("system", "\n".join([text, *strings(list(mapping(message, "sections").values()))]).strip(), span)
        if names := tool_names(message.get("toolsAdded")):
            out.session.tools = list(dict.fromkeys([*(out.session.tools or []), *names]))
            out.session.tool_spans.append(span)
    elif role in ("custom", "hookMessage", "branchSummary", "compactionSummary"):
        out.message("injected", text or string(message.get("summary")), span)
    else:
        out.unknown(role, message, span)


def _response(out: Builder, message: Json, span: Span) -> None:
    reason = optional(message.get("stopReason"))
    tokens = total(mapping(message, "usage"), "input", "output", "cacheRead", "cacheWrite")
    out.request(span, failed=reason == "error", stop_reason=reason, tokens=tokens)
    out.session.model = out.session.model or optional(message.get("model"))
    for block in mappings(message.get("content")):
        kind = string(block.get("type"))
        if kind == "toolCall":
            call = out.call(string(block.get("name")), block.get("arguments"), span, optional(block.get("id")))
            if reason in ("aborted", "error"):  # the calls of a response that was cut off are never started
                out.never_started(call)
        elif kind in ("text", "thinking"):
            out.message("agent" if kind == "text" else "reasoning", string(block.get(kind)), span)
        else:
            out.unknown(kind, block, span)
    if reason == "aborted":
        out.interruption(span)


def _result(out: Builder, message: Json, span: Span) -> None:
    if call := out.awaiting(optional(message.get("toolCallId")), span):
        text, failed = text_of(message.get("content")), message.get("isError")
        out.answer(call, text, span, failed if isinstance(failed, bool) else None)
        if not mapping(message, "details", "truncation"):
            take_plain_read(call)
        if failed and text.startswith(_NOT_STARTED):
            mark_not_run(call)
