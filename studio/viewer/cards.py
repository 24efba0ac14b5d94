"""Each event as a titled card of labelled parts, which the terminal and the page lay out in their own ways."""

import re
from dataclasses import dataclass, field, replace
from typing import Literal

from studio.base.text import strip_escapes
from studio.model.session import Action, Call, Command, Event, FileEdit, FileRead, Message, Note, Session, Span
from studio.viewer.marks import EventMark, Marks, Tone
from studio.viewer.wording import arguments_text, command_outcome, edit_diff, edit_outcome, edit_title, short_path

_SPEAKERS = {
    "system": "System message",
    "developer": "Developer message",
    "human": "Person",
    "injected": "Injected by the program",
    "agent": "Agent",
    "reasoning": "Agent's reasoning",
}
_NOTES = {
    "compaction": "Compaction",
    "feedback": "Feedback",
    "turn-end": "End of turn",
    "interruption": "Stopped by the person",
    "rewind": "Taken back",
    "plan": "Plan",
    "gap": "Hidden",
    "unknown": "Not understood",
}
_DIFF_ROW = re.compile(r"\n[ \d]{0,16}\+")
_BACKGROUND = ("system", "developer", "injected", "reasoning", "compaction", "unknown")


@dataclass(frozen=True, slots=True)
class CardPart:
    label: str
    text: str = ""
    look: Literal["prose", "command", "output", "diff"] = "output"
    span: Span | None = None
    outcome: str = ""
    tone: Tone = "plain"


@dataclass(frozen=True, slots=True)
class Card:
    kind: str
    """A message's role, a note's kind, or `call`."""
    title: str
    span: Span
    parts: list[CardPart]
    id: str | None = None
    subagent: str | None = None
    marks: list[EventMark] = field(default_factory=list)

    @property
    def in_background(self) -> bool:
        """Long or routine text, which an overview only points at."""
        return self.kind in _BACKGROUND


def card_of(event: Event, session: Session, marks: Marks, *, verbatim: bool = False) -> Card:
    """`verbatim` gives a call's arguments and result exactly as they were sent, in place of their meaning."""
    if isinstance(event, Message):
        parts = [CardPart("", event.text, "prose")]
        return Card(
            event.role, _SPEAKERS[event.role], event.span, parts, subagent=event.subagent, marks=marks.of(event)
        )
    if isinstance(event, Note):
        title = _NOTES[event.kind] + (f" ({event.rating})" if event.rating else "")
        return Card(event.kind, title, event.span, [CardPart("", event.text, "prose")], subagent=event.subagent)
    title = "Command typed by the person" if event.by_human else f"Tool call: {event.name}"
    parts = _verbatim_parts(event) if verbatim else _call_parts(event, session.cwd)
    return Card("call", title, event.span, parts, event.id, event.subagent, marks.of(event))


def outcome_of(call: Call) -> str:
    outcomes = [
        command_outcome(action) if isinstance(action, Command) else edit_outcome(action)
        for action in call.actions
        if isinstance(action, Command | FileEdit)
    ]
    return "; ".join(outcomes) or ("error" if call.result and call.result.is_error else "")


def _verbatim_parts(call: Call) -> list[CardPart]:
    result = replace(_result(call), text=strip_escapes(call.result.text) if call.result else "")
    return [CardPart("Arguments", arguments_text(call.arguments, indent=2) or "(not shown)"), result]


def _call_parts(call: Call, folder: str | None) -> list[CardPart]:
    parts = [part for action in call.actions for part in _action_parts(action, call, folder)]
    if not any(isinstance(action, Command | FileEdit | FileRead) for action in call.actions) and call.arguments:
        parts.insert(0, CardPart("Arguments", arguments_text(call.arguments)))
    if not any(isinstance(action, Command) for action in call.actions):
        parts.append(_result(call))
    return parts


def _result(call: Call) -> CardPart:
    if call.result is None:
        return CardPart("The log shows no result", tone="doubt")
    failed = call.result.is_error or any(isinstance(act, FileEdit) and act.applied is False for act in call.actions)
    text = strip_escapes(call.result.text)
    if _repeats_diff(call, text):
        text = text.partition("\n")[0]
    return CardPart("Result", text, span=call.result.span, outcome=outcome_of(call), tone="bad" if failed else "plain")


def _repeats_diff(call: Call, result: str) -> bool:
    """A screen gives an edit no arguments: its diff was read from the result, and is shown once."""
    shown = any(isinstance(action, FileEdit) and action.replacements for action in call.actions)
    return shown and not isinstance(call.arguments, dict) and _DIFF_ROW.search(result) is not None


def _action_parts(action: Action, call: Call, folder: str | None) -> list[CardPart]:
    if isinstance(action, FileRead):
        return [CardPart(f"Read {short_path(action.path, folder)}")]
    if isinstance(action, FileEdit):
        diff = edit_diff(action)
        outcome = "" if diff or action.deleted else "the change is not shown"
        if len(call.actions) > 1:
            outcome = outcome or edit_outcome(action)
        return [CardPart(edit_title(action, folder), diff, "diff", outcome=outcome)]
    if not isinstance(action, Command):
        return [CardPart(f"Hidden: {action.what}", tone="doubt")]
    started_in = short_path(action.cwd or ".", folder)
    asked = CardPart("" if started_in == "." else f"In {started_in}", action.text, "command")
    span = action.span or (call.result.span if call.result else None)
    if span is None and action.outcome == "unknown":
        return [asked, _result(call)]
    tone: Tone = "doubt" if action.outcome != "finished" else "bad" if action.exit_code else "plain"
    return [
        asked,
        CardPart("Result", strip_escapes(action.output), span=span, outcome=command_outcome(action), tone=tone),
    ]
