"""DeepSeek Harness session logs, format versions 0 to 4."""

from studio.base.errors import StudioError
from studio.model.session import Note, Session, Span
from studio.trace.agents.dsh import wording
from studio.trace.agents.dsh.tool_rows import ToolRows, answered_id, real_text
from studio.trace.readers.builder import Builder
from studio.trace.readers.completeness import lost_end
from studio.trace.readers.removals import skipped_numbers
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
    strings,
    text_of,
    tool_names,
    total,
)

NAME = "DeepSeek Harness logs (v0 to v4)"

_NEWEST = 4
_SUBAGENT_REMEDY = (
    "A subagent's commands are in a log of their own. Run `studio capture`, or hand in the whole zip "
    "from /export, which holds a subagents folder."
)
_QUIET_FAMILIES = ("approval", "compact", "compaction", "hook", "llm", "session-log-deepseek", "tool-workflow")
_QUIET = {
    *("turn/start", "step/start", "tool/code-dispatch-start", "tool/ptc-dispatch-start", "command/run", "command/done"),
    *("goal/change", "image/offload", "job/registered", "permission/preset", "plan/mode", "request/context"),
    *("sandbox/mode", "session/end-seed", "session/title", "session/title-llm-request", "subagent/catalog"),
    *("subagent/descriptor", "subagent-name/bound", "todo/write", "web/deepseek-search-llm-request"),
}
_USAGE = ("inputTokens", "outputTokens", "cacheReadTokens", "cacheWriteTokens")
_CHUNKS = ("assistant/chunk", "text-chunks", "reasoning-chunks", "tool-call-chunks")


def recognises(source: Source) -> bool:
    return any(
        (row.get("type") == "session" and "createdAt" in row and ("delegationDepth" in row or "version" in row))
        or (row.get("type") in ("tool/call", "step/start") and "data" in row)
        for row in source.opening
    )


def read(source: Source) -> Session:
    log = _Log(source)
    if not any(row.get("type") == "session" for row in source.opening):
        log.out.lost_start()
    log.out.lines_missing_before(skipped_numbers(source.rows, "seq"))
    for span, row in source.rows:
        log.read_row(row, span)
    is_cut = bool(log.chunks)
    log.end_stream()
    log.session.events += [lost_end(source.rows[-1].span)] * is_cut
    log.session.events = [event for event in log.session.events if id(event) not in log.withdrawn]
    return log.out.finish(_SUBAGENT_REMEDY)


class _Log:
    def __init__(self, source: Source) -> None:
        self.out = Builder(source, "dsh", "DeepSeek Harness", wording.ending)
        self.session = self.out.session
        self.chunks: list[tuple[Span, Json]] = []
        """The stream of a response whose message has not come."""
        self.settings: Json = {}
        self.system_prompt = ""
        self.seed_events = 0
        self.tools = ToolRows(self.out)
        self.ratings: dict[str, Note] = {}
        self.withdrawn: set[int] = set()

    def read_row(self, row: Json, span: Span) -> None:
        kind, data = string(row.get("type")), mapping(row, "data")
        self.out.time = seconds(row.get("time")) or self.out.time
        if self.seed_events > 0:
            self.seed_events -= len(strings(data.get("texts") or data.get("args"))) if kind in _CHUNKS[1:] else 1
            self.session.inherited_lines = span.end
        if isinstance(row.get("surfaceOp"), dict):
            self._rewrite(kind, data, span)
        elif kind == "session":
            self._header(row)
        elif kind in _CHUNKS:
            self._chunk(kind, data, span)
        elif kind.startswith("assistant/"):
            self._response(kind, data, span)
        elif kind.endswith("/message"):
            self._message(kind, data, span)
        elif kind.startswith("tool/") and kind not in _QUIET:
            self.tools.read_row(kind, data, span)
        elif kind.startswith("feedback/"):
            self._feedback(kind, data, span)
        else:
            self._state(kind, data, span)

    def _header(self, row: Json) -> None:
        session, version = self.session, integer(row.get("version")) or 0
        if version > _NEWEST:
            raise StudioError(f"is a dsh log of format {version}; this studio reads up to {_NEWEST}, so update it")
        session.format = f"dsh-v{version}"
        session.id, session.cwd = optional(row.get("id")), real_text(row.get("cwd")) or None
        session.started = seconds(row.get("createdAt"))
        if row.get("origin") == "subagent" or integer(row.get("delegationDepth")):
            session.parent_id = string(row.get("parentSession"))
        self.seed_events = integer(row.get("seedLength")) or 0
        self.tools.persistent = row.get("agentPreset") == "minimal"

    def _state(self, kind: str, data: Json, span: Span) -> None:
        if kind == "request/header":
            self._request_header(mapping(data, "header"), span)
        elif kind in ("step/end", "turn/end"):
            self.end_stream()
            if kind == "turn/end":
                reason = mapping(data, "reason").get("kind") or data.get("reason")
                self.out.note("turn-end", string(reason) or "ended", span)
                if reason == "aborted" and mapping(data, "reason", "reason").get("kind") in (None, "user"):
                    self.out.interruption(span)
        elif kind == "agent/inbox/spliced":
            for message in mappings(data.get("inserted")):
                self.out.echo("message", text_of(message.get("content")), span)
        elif kind == "job/settled":
            self.tools.settled(data, span)
        elif kind == "working-directory/change":
            self.tools.cwd = optional(data.get("cwd"))
        elif kind in ("subagent/catalog", "tool-workflow/agent-start") and self.tools.last_spawner:
            self.tools.last_spawner.spawned.append(string(data.get("childId")))
        elif kind == "session/end-seed" and data.get("inherited") is True:
            self.session.inherited_lines = span.end
        elif kind in ("compaction/summary", "compact/summary"):
            self.out.compaction(text_of(data.get("summary")), span)
        elif kind not in _QUIET and kind.partition("/")[0] not in _QUIET_FAMILIES:
            self.out.unknown(kind, data, span)

    def _request_header(self, header: Json, span: Span) -> None:
        self.settings = mapping(header, "config")
        self.session.model = self.session.model or optional(self.settings.get("model"))
        self._system(real_text(header.get("system")), span)
        if names := tool_names(header.get("tools")):
            self.session.tools, self.session.tool_names_only = names, not mappings(header["tools"])
            self.session.tool_spans.append(span)
        for tool in mappings(header.get("tools")):
            if tool.get("name") in ("bash", "pwsh"):
                manual = string(tool.get("description"))
                self.tools.persistent = "persistent" in manual and "fresh" not in manual

    def _system(self, text: str, span: Span) -> None:
        if text == self.system_prompt:
            self.out.echo("message", text, span)
        elif text:
            self.system_prompt = text
            self.out.message("system", text, span)

    def _message(self, kind: str, data: Json, span: Span) -> None:
        message = mapping(data, "message") or data
        text, message_id = text_of(message.get("content")), optional(message.get("id"))
        if kind == "system/message":
            self._system(real_text(text), span)
        elif kind == "developer/message":
            self.out.message("developer", text, span, message_id)
        else:
            typed = kind != "context/message" and mapping(message, "source").get("kind") == "user"
            self.out.message("human" if typed else "injected", text, span, message_id)

    def _rewrite(self, kind: str, data: Json, span: Span) -> None:
        """Compaction changes what the model sees. The original row stays, and stays the evidence."""
        if kind == "tool/result":
            self.out.echo("result", answered_id(data), span)
        elif kind in ("user/message", "system/message"):
            self._message(kind, data, span)

    def _chunk(self, kind: str, data: Json, span: Span) -> None:
        chunk = mapping(data, "chunk") or {
            "type": kind,
            "id": data.get("id"),
            "text": "".join(strings(data.get("texts"))),
        }
        self.chunks.append((span, chunk))
        if chunk.get("type") == "finish" and mapping(chunk, "reason").get("kind") in ("error", "aborted"):
            self.end_stream()

    def end_stream(self) -> None:
        """A stream that left no message was a request all the same."""
        if self.chunks:
            span = self.out.source.span(self.chunks[0][0].line, self.chunks[-1][0].end)
            said = [string(chunk.get("text")) for _, chunk in self.chunks if string(chunk.get("type"))[:5] == "text-"]
            self._request(span, [], failed=True)
            self.out.message("agent", "".join(said), span)

    def _request(self, span: Span, stream: list[Json], *, failed: bool) -> None:
        chunks = [chunk for _, chunk in self.chunks] + [mapping(record, "chunk") for record in stream]
        reasons = [mapping(chunk, "reason").get("kind") for chunk in chunks if chunk.get("type") == "finish"]
        start = self.chunks[0][0].line if self.chunks else span.line
        request = self.out.request(self.out.source.span(start, span.end), failed=failed)
        request.stop_reason, request.settings = optional(reasons[-1]) if reasons else None, self.settings
        self.chunks = []

    def _response(self, kind: str, data: Json, span: Span) -> None:
        if kind not in ("assistant/message", "assistant/attempt"):
            self.out.unknown(kind, data, span)
            return
        chunks, message = self.chunks, mapping(data, "message") or data
        self._request(span, mappings(data.get("stream")), failed=kind == "assistant/attempt")
        self.out.requests[-1].tokens = total(mapping(data, "usage"), *_USAGE)
        if data.get("interrupted") is True:
            self.out.requests[-1].stop_reason = "aborted"
        texts = {}
        for block in mappings(message.get("content")):
            block_type = string(block.get("type"))
            if block_type == "tool-call":
                self.out.echo("call", block.get("id"), span)
            else:
                texts[block_type] = text = text_of(block)
                self.out.message(
                    "reasoning" if block_type == "reasoning" else "agent", text, span, optional(message.get("id"))
                )
        for place, chunk in chunks:
            part = mapping(chunk, "block") or chunk
            self.out.echo("call", part.get("id"), place)
            self.out.echo("message", texts.get(string(part.get("type")).partition("-")[0]), place)

    def _feedback(self, kind: str, data: Json, span: Span) -> None:
        item = mapping(data, "item") or data
        message_id = string(item.get("messageId"))
        if kind != "feedback/record" and message_id in self.ratings:
            self.withdrawn.add(id(self.ratings.pop(message_id)))
        if kind == "feedback/message-delete":
            return
        note = self.out.note("feedback", first_string(item, "text", "note", "category") or "", span)
        if kind == "feedback/message-put":
            self.ratings[message_id], note.id = note, message_id
            if item.get("rating") in ("positive", "negative"):
                note.rating = item["rating"]
