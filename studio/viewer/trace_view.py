"""The events as rules see them, each with the words that a rule would use for it."""

from collections.abc import Iterator
from typing import Any

from studio.base.text import clip, first_few, listed, one_line
from studio.trace.events import (
    KINDS,
    CommandRun,
    Edit,
    Event,
    Gap,
    ModelRequest,
    Read,
    SubagentStart,
    TestRun,
    ToolCall,
    Trace,
)
from studio.trace.phrases import command_text, ending, tool_text
from studio.viewer.wording import place

_WIDTH = 110
_KIND_OF = {kind: name for name, kind in KINDS.items()}
_HIDDEN = {"command": "commands", "tests": "test runs", "subagent": "subagents"}
_MOST_PATHS = 4


def _hidden(gap: Gap) -> str:
    kinds = [_HIDDEN.get(kind, f"{kind}s") for kind in KINDS if kind in gap.hides]
    paths = sorted(gap.paths or ())
    of = f" of {first_few(paths, _MOST_PATHS)}" if paths else ""
    what = "anything" if len(kinds) >= len(KINDS) - 1 else listed(kinds or ["nothing"], "or")
    return f"{what}{of}{' anywhere' * gap.anywhere}, hidden by {gap.text}"


def _key_and_value(event: Event) -> tuple[str, str]:
    if isinstance(event, Gap):
        return "gap", _hidden(event)
    if isinstance(event, CommandRun):
        return "runs", command_text(event)
    if isinstance(event, TestRun):
        outcome = event.outcome if event.outcome in ("pass", "fail") else f"any, for {ending(event)}"
        return "tests", f"{outcome} ({': '.join(filter(None, [event.runner, event.text]))})"
    if isinstance(event, Edit | Read):
        return "edits" if isinstance(event, Edit) else "reads", event.path
    if isinstance(event, ToolCall):
        return "tool", tool_text(event)
    kind = _KIND_OF[type(event)]
    if isinstance(event, ModelRequest | SubagentStart):
        return "event", kind + (f" ({event.tokens:,} tokens)" if event.tokens is not None else "")
    return ("prompt", event.text) if kind == "prompt" else ("event", kind)


def trace_rows(trace: Trace) -> Iterator[str]:
    places = [place(event.span, trace.sessions[0].file) for event in trace.events]
    margin = min(max(map(len, places), default=0), 30)
    for where, event in zip(places, trace.events, strict=True):
        key, value = _key_and_value(event)
        notes = ["may not have happened"] * (not event.certain) + ["in a subagent"] * bool(event.subagent)
        shown = clip(one_line(value[: 10 * _WIDTH]), 2 * _WIDTH if key == "gap" else _WIDTH)
        yield f"{where:<{margin}}  {key + ':':<8}{shown}" + "".join(f" [{note}]" for note in notes)


def _details(event: Event) -> dict[str, Any]:
    if isinstance(event, Gap):
        paths = None if event.paths is None else sorted(event.paths)
        return {"hides": sorted(event.hides), "paths": paths, "anywhere": event.anywhere}
    names = ("words", "succeeded", "runner", "outcome", "path", "name", "tokens")
    return {name: getattr(event, name) for name in names if hasattr(event, name)}


def trace_json(trace: Trace) -> list[dict[str, Any]]:
    return [
        {
            "kind": _KIND_OF.get(type(event), "gap"),
            "step": event.step,
            "file": event.span.file,
            "line": event.span.line,
            "text": event.text,
            "certain": event.certain,
            "time": event.time,
            "subagent": event.subagent,
            **_details(event),
        }
        for event in trace.events
    ]
