"""The logs under `~/.codex/sessions`, from the bare items of mid-2025 to code mode."""

import re
from collections.abc import Iterator

from studio.base.text import plural
from studio.model.session import Call, Role, Session, Span
from studio.trace.agents.codex import wording
from studio.trace.agents.codex.items import edits_of
from studio.trace.agents.codex.work import ToolWork
from studio.trace.readers.builder import PICTURE, Builder
from studio.trace.readers.calls import commands
from studio.trace.readers.completeness import expects_more, lost_end
from studio.trace.readers.endings import Ending, between
from studio.trace.readers.forks import BEFORE_FORK, FORK_REMEDY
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
    text_of,
    tool_names,
)

NAME = "Codex rollouts"

_SUBAGENT_REMEDY = (
    "A subagent's commands are in a rollout of their own. Run `studio capture`, or copy that file from "
    "~/.codex/sessions next to this one."
)
_CALLS = ("function_call", "custom_tool_call", "local_shell_call", "web_search_call", "tool_search_call")
_OUTPUTS = ("function_call_output", "custom_tool_call_output", "local_shell_call_output", "tool_search_output")
_USAGES = ("total_token_usage", "last_token_usage")
_QUIET = {
    *("task_started", "turn_started", "thread_settings_applied", "thread_name_updated", "context_compacted"),
    *("item_started", "exec_command_begin", "exec_command_output_delta", "patch_apply_begin", "turn_diff"),
    *("mcp_tool_call_begin", "mcp_tool_call_end", "web_search_end", "plan_update", "world_state", "ghost_snapshot"),
    *("exec_approval_request", "apply_patch_approval_request", "compaction", "state"),
    *("Reasoning", "McpToolCall", "WebSearch", "ContextCompaction", "CollabAgentToolCall", "ImageView"),
    *("guardian_assessment", "thread_goal_updated", "context_compaction", "view_image_tool_call"),
    *("sub_agent_activity", "SubAgentActivity", "inter_agent_communication_metadata"),
}
_INJECTED = re.compile(r"\s*(?:<[a-z_ ]{3,40}[ >]|# AGENTS\.md instructions)")
_PICTURE_TAG = re.compile(r"^</?image\b.{0,1000}>$\n?", re.MULTILINE)
_TYPED_RESULT = re.compile(r"\s*Exit code: (-?\d{1,10})\n(?:Duration:.*\n)?Output:\n?")


def recognises(source: Source) -> bool:
    rows = source.opening
    if any(row.get("type") in ("session_meta", "response_item") and mapping(row, "payload") for row in rows):
        return True
    return bool(rows) and _is_bare_header(rows[0]) and any("record_type" in row or "role" in row for row in rows)


def _is_bare_header(row: Json) -> bool:
    return "type" not in row and row.keys() >= {"id", "timestamp", "instructions"}


def read(source: Source) -> Session:
    log = _Rollout(source)
    first = source.rows[0]
    if first.value.get("type") != "session_meta" and not _is_bare_header(first.value):
        log.out.lost_start()
    log.out.lines_missing_before(skipped_numbers(source.rows[1:], "ordinal"))  # a fork goes on from its parent's
    if "ordinal" not in source.rows[-1].value:
        log.out.lines_missing_before(_skipped_totals(source))
    for span, row in source.rows:
        log.read_row(row, span)
    return log.finish()


def _skipped_totals(source: Source) -> Iterator[Span]:
    """Older versions number no rows. But each response adds its own tokens to a total that was written before."""
    highest, counted_at = 0, 0
    for index, (span, row) in enumerate(source.rows):
        event = mapping(row, "payload")
        if row.get("type") == "compacted" or event.get("type") in ("turn_aborted", "error", "stream_error"):
            highest = 0  # A response may have been counted, and the count never written.
        elif event.get("type") == "token_count":
            total, own = (integer(mapping(event, "info", key).get("total_tokens")) for key in _USAGES)
            if total and own and 0 < highest < total - own:
                # A count may come before its response or after it.
                yield from dict.fromkeys([source.rows[counted_at + 1].span, span])
            highest, counted_at = max(highest, total or 0), index


class _Rollout:
    def __init__(self, source: Source) -> None:
        self.out = Builder(source, "codex", "Codex", wording.ending)
        self.session = self.out.session
        self.base_prompt = ""
        self.work = ToolWork(self.out)
        self.totals: list[object] = []
        self.tokens: dict[str, list[int | None]] = {}
        """Each response's count, by the kind of record that gave it."""
        self.response_ended = True
        self.turns: list[int] = []
        """The first line of each turn that has not been taken back."""

    def finish(self) -> Session:
        self.work.close_scripts(self.out.source.rows[-1].span)
        if not self.totals and any(not request.failed for request in self.out.requests):
            self.session.requests = None  # only token counts tell one response from the next
            last = self.session.events[-1]
            if isinstance(last, Call) and not last.by_human and expects_more(last):
                self.session.events.append(lost_end(self.out.source.rows[-1].span))
        counts = self.tokens.get("token_usage_record") or self.tokens.get("token_count", [])
        for request, count in zip((each for each in self.out.requests if not each.failed), counts, strict=False):
            request.tokens = count
        return self.out.finish(_SUBAGENT_REMEDY)

    def read_row(self, row: Json, span: Span) -> None:
        kind, payload = first_string(row, "type", "record_type") or "", mapping(row, "payload")
        self.out.time = seconds(row.get("timestamp")) or self.out.time
        if kind == "session_meta" or _is_bare_header(row):
            self._header(payload or row, span)
        elif kind == "event_msg":
            self._event(payload, span)
        elif kind == "turn_context":
            self.work.cwd = optional(payload.get("cwd")) or self.work.cwd
            self.session.cwd = self.session.cwd or self.work.cwd
            self.session.model = self.session.model or optional(payload.get("model"))
        elif kind == "token_usage_record":
            self._count(kind, payload.get("response_id"), mapping(payload, "usage"))
        elif kind == "compacted":
            self.out.compaction(string(payload.get("message")) or "The conversation was compacted.", span)
        else:
            self._item(payload if kind == "response_item" else {**row, "type": kind}, span)

    def _header(self, meta: Json, span: Span) -> None:
        session = self.session
        if session.id is not None:  # a fork repeats its parent's header
            return
        session.id, session.agent_version = optional(meta.get("id")), optional(meta.get("cli_version"))
        session.cwd, session.started = optional(meta.get("cwd")), seconds(meta.get("timestamp"))
        spawn = mapping(meta, "source", "subagent", "thread_spawn")
        if "subagent" in mapping(meta, "source") or meta.get("parent_thread_id"):
            session.parent_id = string(spawn.get("parent_thread_id") or meta.get("parent_thread_id"))
        elif parent := optional(mapping(meta, "history_base").get("thread_id")):
            session.forked_from, session.remedy = parent, FORK_REMEDY
            self.out.gap(BEFORE_FORK, span)
        self.base_prompt = text_of(meta.get("base_instructions"))
        self.out.message("system", self.base_prompt, span)

    def _count(self, kind: str, mark: object, usage: Json) -> None:
        """Versions write token counts before or after a response, and some twice, but never inside one."""
        if mark and mark not in self.totals[-4:]:
            self.totals.append(mark)
            self.tokens.setdefault(kind, []).append(integer(usage.get("total_tokens")))
            self.response_ended = True

    def _respond(self, span: Span) -> None:
        if self.response_ended:
            self.out.request(span)
        self.response_ended = False

    def _item(self, item: Json, span: Span) -> None:
        kind = string(item.get("type"))
        if kind == "message":
            self._message(item, span)
        elif kind == "reasoning":
            self._respond(span)
            self.out.message("reasoning", text_of(item.get("summary")) or text_of(item.get("content")), span)
        elif kind in _CALLS:
            self._call(item, span)
        elif kind in _OUTPUTS:
            if call := self.out.awaiting(optional(item.get("call_id")), span):
                self.work.answer(call, item.get("output"), span)
        elif kind == "additional_tools":
            self.session.tools = tool_names(item.get("tools"))
            self.session.tool_spans.append(span)
        elif kind == "agent_message":  # from another agent of the team
            self.out.message("injected", text_of(item.get("content")), span)
        elif kind not in _QUIET:
            self.out.unknown(kind, item, span)

    def _message(self, item: Json, span: Span) -> None:
        text, author = text_of(item.get("content")), item.get("role")
        role: Role = "developer"
        if author == "assistant":
            self._respond(span)
            role = "agent"
        elif author == "user":
            self.response_ended = True
            if any(part.get("type") == "input_image" for part in mappings(item.get("content"))):
                text = _PICTURE_TAG.sub("", text).strip() or PICTURE
            role = "injected" if _INJECTED.match(text) else "human"
        elif author not in ("developer", "system"):
            self.out.unknown(string(author), item, span)
            return
        if text.startswith("<user_shell_command>"):
            self._typed_message(text, span)
        elif text == self.base_prompt:
            self.out.echo("message", text, span)
        else:
            self.out.message(role, text, span, optional(item.get("id")))
            self.turns += [span.line] if role == "human" else []
        if role == "injected" and "<environment_context>" in text:
            self.session.cwd = self.session.cwd or between(text, "cwd")
            self.work.powershell = self.work.powershell or between(text, "shell") in (
                "powershell",
                "pwsh",
                "powershell.exe",
            )

    def _typed_message(self, text: str, span: Span) -> None:
        line, result = (between(text, "command") or "").strip(), between(text, "result") or ""
        if self.work.typed and self.work.typed.result and commands(self.work.typed)[0].text.strip() == line:
            self.work.repeats(self.work.typed, span)
        else:
            head = _TYPED_RESULT.match(result)
            ending = Ending(result[head.end() :], int(head[1])) if head else Ending(result, outcome="unknown")
            self.work.localise(self.out.typed_command(line, span, ending))
        self.work.typed = None

    def _call(self, item: Json, span: Span) -> None:
        self._respond(span)
        name = optional(item.get("name")) or string(item.get("type")).removesuffix("_call")
        arguments = next((item[key] for key in ("arguments", "input", "action") if key in item), None)
        call = self.out.call(name, arguments, span, first_string(item, "call_id", "id"))
        if name == "exec" and isinstance(item.get("input"), str):
            self.work.start_script(call, item["input"])

    def _event(self, event: Json, span: Span) -> None:
        if event.get("type") == "item_completed":
            event = mapping(event, "item")
        kind = string(event.get("type"))
        if kind in ("CommandExecution", "exec_command_end"):
            self.work.command_event(event, span)
        elif kind in ("FileChange", "patch_apply_end"):
            self.work.witness(event, edits_of(event), span)
        elif kind == "token_count":
            self._count(kind, mapping(event, "info", "total_token_usage"), mapping(event, "info", "last_token_usage"))
        elif kind in ("UserMessage", "AgentMessage", "user_message", "agent_message", "agent_reasoning"):
            self.out.echo("message", first_string(event, "message", "text") or text_of(event.get("content")), span)
        elif kind in ("task_complete", "turn_complete", "turn_aborted", "error"):
            self.out.echo("message", event.get("last_agent_message"), span)
            self.out.note("turn-end", {"turn_aborted": "aborted", "error": "error"}.get(kind, "completed"), span)
            if kind == "turn_aborted" and event.get("reason") in (None, "interrupted"):
                self.out.interruption(span)
        elif kind == "Plan":
            self.out.note("plan", "The agent proposed a plan.", span)
        elif kind == "thread_rolled_back":
            self._roll_back(max(integer(event.get("num_turns")) or 1, 1), span)
        elif kind == "stream_error":
            self.out.request(span, failed=True, stop_reason="error")
            self.response_ended = True
        elif kind == "undo_completed":
            self.out.files_put_back("an undo, which put files back", span)
        elif kind not in _QUIET and not kind.startswith(("collab_", "agent_reasoning")):
            self.out.unknown(kind, event, span)

    def _roll_back(self, count: int, span: Span) -> None:
        taken, self.turns = self.turns[-count:], self.turns[:-count]
        since = f", from line {taken[0]} on" if taken else ""
        self.out.note("rewind", f"The person took back {plural(count, 'turn')}{since}. What ran still ran.", span)
