"""GitHub Copilot CLI's `events.jsonl`."""

from studio.model.session import Call, Session, Span
from studio.trace.agents.copilot_cli import wording
from studio.trace.readers.builder import Builder
from studio.trace.readers.calls import commands, mark_denied, mark_exit, reveal_subagent, take_plain_read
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
    total,
)

NAME = "Copilot CLI events"

_QUIET_FAMILIES = ("model", "subagent", "permission", "hook", "skill", "external_tool")
_QUIET = {
    *("tool.execution_partial_result", "tool.execution_progress", "assistant.turn_start", "assistant.turn_end"),
    *("assistant.reasoning", "assistant.intent", "assistant.usage", "session.usage_record", "session.shutdown"),
    *("session.info", "session.warning", "session.model_change", "session.mode_changed", "session.truncation"),
    *("session.compaction_start", "session.plan_changed", "session.task_complete", "session.title_changed"),
    *("session.auto_mode_resolved", "session.permissions_changed", "session.usage_checkpoint", "session.binary_asset"),
    *("session.workspace_file_changed", "session.autopilot_objective_changed", "session.remote_steerable_changed"),
    *("session.session_limits_changed", "tool_search.activated", "instruction.update_delivery"),
}


def recognises(source: Source) -> bool:
    return any(
        row.get("type") in ("session.start", "assistant.message", "tool.execution_start") and "data" in row
        for row in source.opening
    )


def read(source: Source) -> Session:
    out = Builder(source, "copilot-cli", "Copilot CLI", wording.ending)
    if not any(row.get("type") == "session.start" for row in source.opening):
        out.lost_start()
    out.lines_missing_before(broken_links(source.rows, "id", "parentId"))
    cwd = tokens = None  # a response's usage is written before it
    inline: set[str | None] = set()
    spawners: dict[str | None, str] = {}
    for span, row in source.rows:
        kind, data = string(row.get("type")), mapping(row, "data")
        out.time = seconds(row.get("timestamp")) or out.time
        out.subagent = optional(row.get("agentId")) or optional(data.get("parentToolCallId"))
        if kind in ("session.usage_record", "assistant.usage") and not out.subagent:
            tokens = total(mapping(data, "usage") or data, "inputTokens", "outputTokens")
        elif kind == "subagent.started":
            spawners[out.subagent] = string(data.get("toolCallId"))
        elif kind == "assistant.message" and out.subagent:
            inline.add(optional(data.get("parentToolCallId")) or spawners.get(out.subagent))
        if kind in ("session.start", "session.resume", "session.context_changed"):
            cwd = optional((mapping(data, "context") or data).get("cwd")) or cwd
            _describe(out.session, data, cwd)
        elif kind.startswith("tool.") and kind not in _QUIET:
            _tool(out, kind, data, span, cwd)
        else:
            _other(out, kind, data, span)
        if kind == "assistant.message" and not out.subagent:
            out.requests[-1].tokens, tokens = tokens or out.requests[-1].tokens, None
    for call in out.session.calls():
        if call.id in inline:
            reveal_subagent(call)
    return out.finish()


def _describe(session: Session, data: Json, cwd: str | None) -> None:
    session.cwd = session.cwd or cwd
    session.id = session.id or optional(data.get("sessionId"))
    session.agent_version = session.agent_version or optional(data.get("copilotVersion"))
    session.model = session.model or optional(data.get("selectedModel"))
    session.started = session.started or seconds(data.get("startTime"))


def _other(out: Builder, kind: str, data: Json, span: Span) -> None:
    text = string(data.get("content"))
    if kind == "user.message":
        typed = data.get("source") in (None, "user") and not data.get("isAutopilotContinuation")
        out.message("human" if typed else "injected", text, span)
    elif kind == "system.message":
        out.message("developer" if data.get("role") == "developer" else "system", text, span)
    elif kind == "system.notification":
        out.message("injected", text, span)
    elif kind == "assistant.message":
        _response(out, data, span)
    elif kind == "session.compaction_complete":
        out.compaction(string(data.get("summaryContent")) or "The conversation was compacted.", span)
    elif kind == "model.messages_snapshot":
        for message in mappings(data.get("messages")):
            out.echo("message", text_of(message.get("content")), span)
            out.echo("result", message.get("tool_call_id"), span)
    elif kind in ("abort", "session.error"):
        out.note("turn-end", "aborted" if kind == "abort" else "error", span)
        if kind == "abort":
            out.interruption(span)
    elif kind not in _QUIET and kind.partition(".")[0] not in _QUIET_FAMILIES:
        out.unknown(kind, data, span)


def _response(out: Builder, data: Json, span: Span) -> None:
    goes_on = data.get("chunkIndex") and out.requests  # one response may be written as several messages
    if not out.subagent and not goes_on:
        out.request(span)
        out.session.model = out.session.model or optional(data.get("model"))
    out.message("reasoning", string(data.get("reasoningText")), span)
    out.message("agent", string(data.get("content")), span, optional(data.get("messageId")))
    for asked in mappings(data.get("toolRequests")):
        out.call(string(asked.get("name")), asked.get("arguments"), span, optional(asked.get("toolCallId")))


def _tool(out: Builder, kind: str, data: Json, span: Span, cwd: str | None) -> None:
    call_id = optional(data.get("toolCallId"))
    if kind in ("tool.execution_start", "tool.user_requested"):
        if (call := out.calls.get(call_id or "")) and not call.result:
            call.echoes.append(span)
        else:
            typed = kind == "tool.user_requested"
            call = out.call(string(data.get("toolName")), data.get("arguments"), span, call_id, by_human=typed)
            call.may_repeat = call_id is None
    elif kind != "tool.execution_complete":
        out.unknown(kind, data, span)
    elif call := out.awaiting(call_id, span):
        _result(out, call, data, span, cwd)


def _result(out: Builder, call: Call, data: Json, span: Span, cwd: str | None) -> None:
    error = mapping(data, "error")
    text = first_string(mapping(data, "result"), "content") or string(error.get("message"))
    out.answer(call, text, span, data.get("success") is False)
    take_plain_read(call)
    if error.get("code") in ("denied", "rejected"):
        mark_denied(call)
    for command in commands(call):
        command.cwd = command.cwd or cwd
        mark_exit(command, integer(mapping(data, "shellExecution").get("exitCode")))
