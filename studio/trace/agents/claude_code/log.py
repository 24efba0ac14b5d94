"""Claude Code: the log under `~/.claude/projects`, a subagent's file, and `--output-format stream-json`."""

from itertools import takewhile

from studio.model.session import Call, Message, Request, Result, Session, Span
from studio.trace.agents.claude_code import wording
from studio.trace.agents.claude_code.progress import with_subagents_rows
from studio.trace.agents.claude_code.prompts import NOT_TYPED, blocks_of, only_queued, slash_prompt
from studio.trace.agents.claude_code.tool_uses import ToolUses
from studio.trace.readers.builder import PICTURE, Builder
from studio.trace.readers.calls import commands, reveal_subagent
from studio.trace.readers.endings import between
from studio.trace.readers.removals import broken_links
from studio.trace.readers.source import JsonRow, Source
from studio.trace.readers.tools import end_command
from studio.trace.readers.values import (
    Json,
    first_string,
    mapping,
    mappings,
    optional,
    seconds,
    string,
    text_of,
    tool_names,
    total,
)

NAME = "Claude Code logs and stream-json"

_SUBAGENT_REMEDY = (
    "A subagent's commands are in a file of their own. Run `studio capture`, or copy the folder "
    "~/.claude/projects/<project>/<session id>/subagents next to the log."
)
_SESSION_KEYS = {"sessionId", "session_id", "parentUuid"}
_BOOKKEEPING = {
    *("mode", "permission-mode", "atis-latch", "api-request-route", "ai-title", "custom-title", "tools-used", "tag"),
    *("file-history-snapshot", "file-history-delta", "cost-state", "summary", "progress", "agent-name", "pr-link"),
    *("stream_event", "rate_limit_event", "tool_progress", "tool_use_summary", "control_request", "control_response"),
    *("bridge-session", "frame-link", "relocated", "worktree-state"),
}
_USAGE = ("output_tokens", "input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")


def recognises(source: Source) -> bool:
    """A resumed log can open with any number of bookkeeping rows, so all are looked at."""
    return any(
        not _SESSION_KEYS.isdisjoint(row)
        and (_is_init(row) or (row.get("type") in ("user", "assistant") and _is_message(mapping(row, "message"))))
        for _, row in source.rows
    )


def _is_message(message: Json) -> bool:
    """Qwen Code has the same envelope, but its messages have `parts`."""
    return "role" in message and "parts" not in message


def _is_init(row: Json) -> bool:
    return row.get("type") == "system" and row.get("subtype") == "init"


def read(source: Source) -> Session:
    log = _Log(source)
    if log.session.parent_id is None and (source.starts_below_its_top or log.is_stream_without_start):
        log.out.lost_start()
    # A progress row may follow another that was never written.
    progress = {span for span, row in source.rows if row.get("type") == "progress"}
    log.out.lines_missing_before(
        each for each in broken_links(source.rows, "uuid", "parentUuid") if each not in progress
    )
    for span, row in _calls_before_results(with_subagents_rows(source.rows)):
        log.read_row(row, span)
    for call in log.session.calls():
        if call.id in log.inline:
            reveal_subagent(call)
    return log.out.finish(_SUBAGENT_REMEDY)


def _calls_before_results(rows: list[JsonRow]) -> list[JsonRow]:
    """A quick result is sometimes written before its call."""
    called: dict[str, int] = {}
    for index, (_, row) in enumerate(rows):
        for block in blocks_of(row) if row.get("type") == "assistant" else ():
            called.setdefault(string(block.get("id")), index)

    def place(index: int) -> tuple[int, bool]:
        blocks = blocks_of(rows[index].value) if rows[index].value.get("type") == "user" else []
        call = max((called.get(string(each["tool_use_id"]), 0) for each in blocks if "tool_use_id" in each), default=0)
        return max(index, call), call > index

    return [rows[index] for index in sorted(range(len(rows)), key=place)]


class _Log:
    def __init__(self, source: Source) -> None:
        form = (
            "claude-code"
            if any("parentUuid" in row or "sessionId" in row for _, row in source.rows)
            else "claude-code-stream"
        )
        self.out = Builder(source, form, "Claude Code", wording.ending)
        self.session = self.out.session
        turns = [row for _, row in source.rows if row.get("type") in ("user", "assistant")]
        if turns and all(row.get("isSidechain") is True for row in turns):
            self.session.parent_id, self.session.id = (
                string(turns[0].get("sessionId")),
                optional(turns[0].get("agentId")),
            )
        self.responses: dict[str, Request] = {}
        self.sent: dict[str, tuple[Span, Json]] = {}
        self.seen_rows: set[str] = set()
        self.system_prompt = ""
        self.tools = ToolUses(self.out)
        self.inline: set[str] = set()
        """Calls whose subagent's rows are in this file."""
        self.typed: Call | None = None
        self.only_queued = only_queued(source.rows)
        self.session.prompts_shown = form == "claude-code"
        before_work = takewhile(lambda row: row.get("type") not in ("assistant", "result"), source.opening)
        self.is_stream_without_start = form != "claude-code" and not any(map(_is_init, before_work))

    def read_row(self, row: Json, span: Span) -> None:
        out, kind = self.out, string(row.get("type"))
        out.time = seconds(row.get("timestamp")) or out.time
        out.subagent = self._subagent_of(row)
        if kind in ("user", "assistant"):
            self._turn(kind, row, span)
        elif kind == "attachment":
            self._attachment(row, span)
        elif kind == "system":
            self._system(row, span)
        elif kind == "api-request-shape":
            shape = mapping(row, "shape")
            self._prompt_and_tools(shape.get("system"), shape.get("tools"), span)
        elif kind == "api-request":
            self.sent[string(row.get("id"))] = (span, mapping(row, "params"))
        elif kind == "api-request-blob":
            self._echo_blocks(row, span)
        elif kind in ("call-started", "declined-call"):
            call_id = row.get("toolUseId") or mapping(row, "call").get("id")
            out.echo("call", call_id, span)
            out.echo("result", call_id if kind == "declined-call" else None, span)
        elif row.get("operation") == "enqueue" and text_of(row.get("content")).strip() in self.only_queued:
            out.message("human", text_of(row["content"]), span)
        elif kind in ("queue-operation", "last-prompt"):
            self._echo_prompt(first_string(row, "content", "lastPrompt") or "", span)
        elif kind == "result":
            out.echo("message", row.get("result"), span)
            out.note("turn-end", first_string(row, "terminal_reason", "subtype") or "ended", span)
        elif kind not in _BOOKKEEPING:
            out.unknown(kind, row, span)

    def _subagent_of(self, row: Json) -> str | None:
        """A subagent's rows are inline in a stream and in early logs."""
        if spawner := optional(row.get("parent_tool_use_id")):
            if row.get("type") == "assistant":
                self.inline.add(spawner)
            return optional(row.get("agent_id")) or spawner
        if row.get("isSidechain") is not True or self.session.parent_id is not None:
            return None
        name = optional(row.get("agentId")) or "sidechain"
        if call := self.tools.by_prompt.pop(text_of(mapping(row, "message").get("content")), None):
            self.inline.add(string(call.id))
        return name

    def _turn(self, kind: str, row: Json, span: Span) -> None:
        uuid, session = optional(row.get("uuid")), self.session
        if uuid in self.seen_rows:  # resuming can write the history again
            self._echo_blocks(row, span)
            return
        if uuid:
            self.seen_rows.add(uuid)
        session.id = session.id or first_string(row, "sessionId", "session_id")
        session.cwd = session.cwd or optional(row.get("cwd"))
        session.agent_version = session.agent_version or optional(row.get("version"))
        if kind == "assistant":
            self._assistant(row, span)
            return
        for block in blocks_of(row):
            if block.get("type") == "tool_result":
                self.tools.result(block, row, span)
            elif row.get("isCompactSummary"):
                self.out.compaction(text_of(block), span)
            elif block.get("type") == "text":
                self._user_text(text_of(block), row, span)
            elif block.get("type") not in ("image", "document"):
                self.out.unknown(string(block.get("type")), block, span)
        if {string(block.get("type")) for block in blocks_of(row)} == {"image"}:
            self._user_text(PICTURE, row, span)

    def _assistant(self, row: Json, span: Span) -> None:
        out, message = self.out, mapping(row, "message")
        if message.get("model") == "<synthetic>" or row.get("isApiErrorMessage"):
            if (row.get("isApiErrorMessage") or row.get("error")) and not out.subagent:
                out.request(span, failed=True, stop_reason="error")
            out.note("turn-end", text_of(message.get("content")), span)
            return
        message_id = optional(message.get("id"))
        if not out.subagent:
            self.session.model = self.session.model or optional(message.get("model"))
            key = message_id or optional(row.get("requestId")) or str(span.line)
            if key not in self.responses:
                start, settings = self.sent.pop(string(row.get("requestRef")), (span, {}))
                self.responses[key] = out.request(start)
                self.responses[key].settings = settings
            request = self.responses[key]
            request.stop_reason = optional(message.get("stop_reason")) or request.stop_reason
            request.tokens = total(mapping(message, "usage"), *_USAGE) or request.tokens
        for block in blocks_of(row):
            if block.get("type") in ("tool_use", "mcp_tool_use"):
                self.tools.call(block, row, span)
            elif block.get("type") == "thinking":
                out.message("reasoning", string(block.get("thinking")), span, message_id)
            elif block.get("type") == "text":
                out.message("agent", text_of(block), span, message_id)
            elif block.get("type") != "redacted_thinking":
                out.unknown(string(block.get("type")), block, span)

    def _user_text(self, text: str, row: Json, span: Span) -> None:
        if text.startswith("<bash-input>"):
            self.typed = self.out.typed_command(between(text, "bash-input") or "", span)
            commands(self.typed)[0].cwd = optional(row.get("cwd"))
        elif text.startswith(("<bash-stdout>", "<bash-stderr>")) and self.typed:
            output = "\n".join(filter(None, (between(text, "bash-stdout"), between(text, "bash-stderr"))))
            output = output.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
            ending = wording.ending(output, None)
            ending.exit_code = ending.exit_code or None  # success is not recorded for these
            end_command(commands(self.typed)[0], ending)
            self.typed.result, self.typed = Result(text=text, span=span), None
        elif (prompt := slash_prompt(text)) and not row.get("isMeta"):
            self.out.message("human", prompt, span, optional(row.get("uuid")))
        else:
            if text.startswith("[Request interrupted by user"):
                self.out.interruption(span)
            injected = row.get("isMeta") or row.get("isSynthetic") or row.get("rowSource") == "harness"
            injected = injected or mapping(row, "origin").get("kind") not in (None, "human") or NOT_TYPED.match(text)
            self.out.message("injected" if injected else "human", text, span, optional(row.get("uuid")))
            self.tools.job_notice(text)

    def _attachment(self, row: Json, span: Span) -> None:
        attachment = mapping(row, "attachment")
        if attachment.get("type") == "prompt_snapshot":
            self._prompt_and_tools(attachment.get("systemPrompt"), attachment.get("tools"), span)
        elif attachment.get("type") == "queued_command":
            self._user_text(text_of(attachment.get("prompt")), attachment, span)
        else:
            if attachment.get("type") in ("file", "already_read_file"):
                self._attach(string(attachment.get("filename")))
            rendered = [part.get("content") for part in mappings(row.get("rendered"))]
            self.out.message("injected", text_of(rendered), span)

    def _attach(self, path: str) -> None:
        """Files are also attached after a compaction, when no prompt asked for them."""
        for event in reversed(self.session.events):
            if isinstance(event, Message) and event.role == "human":
                event.attached += (path,) * (path.replace("\\", "/").rpartition("/")[2] in event.text)
            if isinstance(event, Call) or (isinstance(event, Message) and event.role != "injected"):
                return

    def _prompt_and_tools(self, prompt: object, tools: object, span: Span) -> None:
        if self.out.subagent:
            return
        if (text := text_of(prompt)) and not self.system_prompt:
            self.system_prompt = text
            self.out.message("system", text, span)
        elif text:
            self.out.echo("message", self.system_prompt, span)
        if names := tool_names(tools):
            self.session.tools = list(dict.fromkeys([*(self.session.tools or []), *names]))
            self.session.tool_spans.append(span)

    def _system(self, row: Json, span: Span) -> None:
        session, subtype = self.session, row.get("subtype")
        if subtype == "init":
            self.tools.next_cwd = optional(row.get("cwd"))
            session.cwd = session.cwd or self.tools.next_cwd
            session.agent_version = optional(row.get("claude_code_version"))
            self._prompt_and_tools(None, row.get("tools"), span)
            session.tool_names_only = True
        elif subtype == "compact_boundary":
            self.out.compaction("The conversation was compacted.", span)
        elif subtype in ("api_error", "api_retry") and not self.out.subagent:
            self.out.request(span, failed=True, stop_reason="error")
        elif subtype == "local_command":
            self._user_text(string(row.get("content")), {"isMeta": True}, span)

    def _echo_blocks(self, row: Json, span: Span) -> None:
        for block in blocks_of(row):
            self.out.echo("message", block.get("text"), span)
            self.out.echo("call", block.get("id"), span)
            self.out.echo("result", block.get("tool_use_id"), span)

    def _echo_prompt(self, text: str, span: Span) -> None:
        """`last-prompt` holds only the start of a long prompt."""
        if text.endswith("…"):
            recent = (getattr(event, "text", "") for event in reversed(self.session.events[-500:]))
            text = next((whole for whole in recent if whole.startswith(text[:40])), text)
        self.out.echo("message", text, span)
