"""Cuts the main agent's conversation into segments, and groups them into turns."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

from studio.base.text import clip, one_line
from studio.model.session import Call, Command, Event, Message, Note, Session, Span, Unseen

Actor = Literal["system", "human", "agent", "tool"]

_MESSAGES: dict[str, tuple[Actor, str, str]] = {
    "system": ("system", "system", "System prompt"),
    "developer": ("system", "system", "Developer instructions"),
    "injected": ("system", "injected", "Added by the agent program"),
    "human": ("human", "text", "Human message"),
    "agent": ("agent", "text", "Agent message"),
    "reasoning": ("agent", "reasoning", "Agent reasoning"),
}


@dataclass(slots=True, eq=False)
class Segment:
    actor: Actor
    kind: str
    label: str
    text: str | None = None
    """`None` when the log does not give it, and then `note` says why."""
    span: Span | None = None
    """`None` for something that the model saw or wrote and that is not in the log."""
    call: Call | None = None
    note: str | None = None
    id: int = 0
    event: int | None = None
    turn: int | None = None

    @property
    def chars(self) -> int | None:
        return None if self.text is None else len(self.text)


@dataclass(slots=True, eq=False)
class Turn:
    """All that the agent did between two messages of a person."""

    number: int
    prompts: list[Segment]
    authored: list[Segment] = field(default_factory=list)
    """What the model wrote, as far as the log holds it."""
    events: list[Event] = field(default_factory=list)
    """Subagents' work and feedback included."""
    replies: list[Segment] = field(default_factory=list)
    """What the person said next."""


@dataclass(slots=True)
class Conversation:
    segments: list[Segment]
    turns: list[Turn]

    def before(self, segment: Segment) -> list[Segment]:
        return self.segments[: segment.id - 1]

    def of_turn(self, turn: Turn) -> list[Segment]:
        """From the model's first word to its last."""
        return self.segments[turn.authored[0].id - 1 : turn.authored[-1].id]


def strings_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings_in(item)


def _subject(call: Call) -> str:
    action = next((action for action in call.actions if not isinstance(action, Unseen)), None)
    if action is None:
        return ""
    return action.text if isinstance(action, Command) else "/".join(action.path.replace("\\", "/").split("/")[-2:])


def _call_segment(call: Call) -> Segment:
    who = "Command typed by the person" if call.by_human else "Agent tool call"
    label = clip(one_line(f"{who}: {call.name} {_subject(call)}"), 90)
    text = json.dumps({"name": call.name, "input": call.arguments})
    return Segment("human" if call.by_human else "agent", f"tool_use:{call.name}", label, text, call.span, call)


def _result_segment(call: Call) -> Segment:
    label = f"Tool result: {call.name}"
    if call.result is None:
        return Segment("tool", "tool_result", label, call=call, note="The log has the call but not its result.")
    return Segment("tool", "tool_result", label, call.result.text, call.result.span, call)


def _message_segment(message: Message) -> Segment:
    return Segment(*_MESSAGES[message.role], message.text, message.span)


def _is_output(event: Event) -> bool:
    """The model wrote it, whether or not the log shows what."""
    if isinstance(event, Message):
        return event.role in ("agent", "reasoning")
    return not event.by_human if isinstance(event, Call) else event.kind == "gap"


class _Cutter:
    def __init__(self, session: Session) -> None:
        self.segments: list[Segment] = []
        self.turns: list[Turn] = []
        self.messages = 0
        self.prompts: list[Segment] = []
        """A person's messages that the agent has not answered yet."""
        self.response: list[Event] = []
        """The parts of one model response. Its results follow the last of them."""
        self.shows_prompts = any(session.messages("human"))
        self.prompt_due = not self.shows_prompts
        """In a form that leaves prompts out: the next output answers one."""

    def add(self, segment: Segment, *, continues: bool = False) -> Segment:
        if segment.text is not None:
            self.messages += not continues
            segment.event = self.messages
        self.segments.append(segment)
        segment.id = len(self.segments)
        return segment

    def take(self, event: Event) -> None:
        if event.subagent is None:
            if _is_output(event):
                self._output(event)
            elif isinstance(event, Note):
                self._note(event)
            else:
                self._input(event)
        if self.turns:
            self.turns[-1].events.append(event)

    def end_response(self) -> None:
        for call in self.response:
            if isinstance(call, Call):
                self.add(_result_segment(call)).turn = len(self.turns)
        self.response = []

    def _note(self, note: Note) -> None:
        if note.kind == "compaction":
            self.end_response()
            self.add(Segment("system", "compaction", "Summary of earlier context", note.text, note.span))
        elif note.kind == "turn-end":
            self.prompt_due = not self.shows_prompts

    def _input(self, event: Message | Call) -> None:
        self.end_response()
        if isinstance(event, Call):
            self.add(_call_segment(event))
            self.add(_result_segment(event))
        elif event.role == "human":
            self._prompt(_message_segment(event))
        else:
            self.add(_message_segment(event))
            self.prompt_due &= event.role != "injected"  # a goal round or a notice woke the agent, not a person

    def _prompt(self, segment: Segment) -> None:
        self.prompts.append(self.add(segment))
        if self.turns:
            self.turns[-1].replies.append(segment)

    def _output(self, event: Event) -> None:
        if self.prompt_due or not self._continues(event):
            self.end_response()
        if self.prompt_due:
            self._prompt(Segment(*_MESSAGES["human"], note="This form of log leaves out what the person typed."))
            self.prompt_due = False
        if self.prompts or not self.turns:
            self.turns.append(Turn(len(self.turns) + 1, self.prompts))
            self.prompts = []
        if isinstance(event, Note):
            segment = self.add(Segment("agent", "hidden", "Hidden work", note=f"The log leaves out {event.text}."))
        else:
            segment = _call_segment(event) if isinstance(event, Call) else _message_segment(event)
            self.turns[-1].authored.append(self.add(segment, continues=bool(self.response)))
            self.response.append(event)
        segment.turn = len(self.turns)

    def _continues(self, event: Event) -> bool:
        """Where requests are not marked, a call is taken to end its response."""
        if not self.response or isinstance(event, Note):
            return False
        last = self.response[-1]
        return last.request == event.request and (event.request is not None or not isinstance(last, Call))


def _unmeasured_preamble(session: Session) -> Segment:
    """The part of every request that has no size here."""
    if not session.system_prompt_visible and not session.tool_list_visible:
        note = "The agent program sends these with every request, but does not write them to this log."
        return Segment("system", "system", "System prompt and tool schemas", note=note)
    if not session.system_prompt_visible:
        return Segment("system", "system", "System prompt", note="Sent with every request, but not in this log.")
    if session.tool_list_visible and session.tool_spans:
        note = "In the log, but not measured: each provider renders schemas in its own way."
        return Segment("system", "tools", "Tool schemas", span=session.tool_spans[0], note=note)
    return Segment("system", "tools", "Tool schemas", note="Sent with every request, but not in this log.")


def cut(session: Session) -> Conversation:
    """Some programs log the system prompt after the first message. The model read it first, so it comes first."""
    events = session.events
    opening = next((index for index, event in enumerate(events) if _is_output(event)), len(events))
    preamble = sorted(events[:opening], key=lambda event: getattr(event, "role", "") not in ("system", "developer"))
    cutter = _Cutter(session)
    cutter.add(_unmeasured_preamble(session))
    for event in (*preamble, *events[opening:]):
        cutter.take(event)
    cutter.end_response()
    return Conversation(cutter.segments, cutter.turns)
