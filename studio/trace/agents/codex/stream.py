"""The events that `codex exec --json` prints. They hold no prompt, directory, time or request."""

import re
from collections.abc import Iterator

from studio.model.session import Result, Session, Span, Unseen
from studio.trace.agents.codex.items import command_of, edits_of
from studio.trace.readers import tools
from studio.trace.readers.builder import Builder
from studio.trace.readers.completeness import lost_end
from studio.trace.readers.source import Source
from studio.trace.readers.values import Json, first_string, mapping, optional, string, text_of

NAME = "Codex `exec --json`"

_ITEM_ID = re.compile(r"item_([0-9]{1,9})")
_ITEM_EVENTS = ("item.started", "item.updated", "item.completed")
_SUBAGENT_REMEDY = "This stream leaves out subagents' commands. Run `studio capture`, which copies the rollout files."


def recognises(source: Source) -> bool:
    return any(
        (row.get("type") == "thread.started" and "thread_id" in row)
        or (row.get("type") in _ITEM_EVENTS and "id" in mapping(row, "item"))
        for row in source.opening
    )


def read(source: Source) -> Session:
    out = Builder(source, "codex-stream", "Codex")
    # A patch that does not match leaves no item, and a script's commands look like calls of their own.
    out.session.requests, out.session.calls_countable = None, False
    out.session.hides_workdir, out.session.prompts_shown = True, False
    if not any(row.get("type") == "thread.started" for row in source.opening[:1]):
        out.lost_start()
    for span, row in source.rows:
        kind = string(row.get("type"))
        if kind in _ITEM_EVENTS and "item" in row:
            _item(out, mapping(row, "item"), span, done=kind == "item.completed")
        elif kind == "thread.started":
            out.session.id = out.session.id or optional(row.get("thread_id"))
            out.calls.clear()  # a resumed run numbers its items from 0 again
        elif kind in ("turn.completed", "turn.failed", "error"):
            out.note("turn-end", "completed" if kind == "turn.completed" else "error", span)
        elif kind != "turn.started":
            out.unknown(kind, row, span)
    out.lines_missing_before(_skipped_items(source))
    if source.rows[-1].value.get("type") in (*_ITEM_EVENTS, "turn.started"):
        out.session.events.append(lost_end(source.rows[-1].span))
    return out.finish(_SUBAGENT_REMEDY)


def _skipped_items(source: Source) -> Iterator[Span]:
    """Each run numbers its items from 0, as they start."""
    expected = None
    for span, row in source.rows:
        if row.get("type") == "thread.started":
            expected = 0
        elif expected is not None and (found := _ITEM_ID.fullmatch(string(mapping(row, "item").get("id")))):
            if int(found[1]) > expected:
                yield span
            expected = max(expected, int(found[1]) + 1)


def _item(out: Builder, item: Json, span: Span, *, done: bool) -> None:
    kind, item_id = first_string(item, "type", "item_type") or "", optional(item.get("id"))
    if kind in ("agent_message", "assistant_message", "reasoning"):
        if done:
            out.message("reasoning" if kind == "reasoning" else "agent", string(item.get("text")), span, item_id)
    elif kind in ("command_execution", "file_change", "mcp_tool_call", "collab_tool_call", "web_search", "todo_list"):
        _call(out, kind, item, span, done=done)
    elif kind != "error":
        out.unknown(kind, item, span)


def _call(out: Builder, kind: str, item: Json, span: Span, *, done: bool) -> None:
    item_id = optional(item.get("id"))
    call = out.calls.get(item_id or "")
    if call is None or call.result:
        asked = {key: item[key] for key in ("command", "changes", "query", "items", "prompt") if key in item}
        call = out.call(optional(item.get("tool")) or kind, item.get("arguments", asked), span, item_id)
        call.may_repeat = item_id is None
    else:
        call.echoes.append(span)
    text = string(item.get("aggregated_output")) or text_of(mapping(item, "result").get("content"))
    if done:
        call.result = Result(text=text, span=span, is_error=item.get("status") in ("failed", "declined"))
    call.denied = item.get("status") == "declined"
    if kind == "command_execution":
        call.actions = tools.shell_actions(command_of(item))
    elif kind == "file_change":
        call.actions = edits_of(item) or [Unseen("a change to files that are not named", may_run=False)]
    else:
        call.actions = tools.actions_for(call.name, call.arguments, text if done else None)
