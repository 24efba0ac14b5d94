"""One request in full: all that the log shows going in, and all that came back."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import astuple

from studio.base.errors import StudioError
from studio.base.text import clip, one_line, plural
from studio.model.session import Call, Event, Request, SentMessage, Session
from studio.viewer.cards import card_of
from studio.viewer.marks import Marks
from studio.viewer.steps import Step, is_agent_call, is_said, steps_of
from studio.viewer.terminal import Section, card_rows
from studio.viewer.wording import arguments_text, place


def request_view(session: Session, number: int, marks: Marks) -> list[Section]:
    if session.requests is None:
        raise StudioError(f"{session.file} does not mark requests, so none can be shown alone. Leave out --request.")
    steps = steps_of(session)
    index = next((at for at, step in enumerate(steps) if step.request and step.request.number == number), None)
    if index is None or not (request := steps[index].request):
        raise StudioError(
            f"there is no request {number}: {session.file} has {plural(len(session.requests), 'request')}."
        )
    step, earlier = steps[index], steps[:index]
    first_reply = next((at for at, event in enumerate(step.events) if _is_reply(event)), len(step.events))
    title = f"Request {number} of {len(session.requests)}, {place(request.span, session.file)}"
    sections = [(title, [*_about(session, request)])]
    if request.sent is not None:
        before = next((each.request for each in reversed(earlier) if each.request and each.request.sent), None)
        sections.append(("Sent", [*_sent(request, before)]))
    else:
        sections.append(("Earlier in the log", [*_whole(_events(earlier), session, marks)]))
        sections.append(("New since the last request", [*_new(earlier, step.events[:first_reply], session, marks)]))
    returned = [*_whole(step.events[first_reply:], session, marks)] or ["  The log shows nothing."]
    return [section for section in (*sections, ("Came back", [*returned, f"  {step.ending}."])) if section[1]]


def _is_reply(event: Event) -> bool:
    return is_agent_call(event) or is_said(event, "agent") or is_said(event, "reasoning")


def _events(steps: list[Step]) -> list[Event]:
    """A subagent's work is not part of the main loop's context."""
    return [event for step in steps for event in step.events if event.subagent is None]


def _whole(events: list[Event], session: Session, marks: Marks) -> Iterator[str]:
    for event in events:
        yield from card_rows(card_of(event, session, marks, verbatim=True), session.file, whole=True)


def _about(session: Session, request: Request) -> Iterator[str]:
    if request.sent is None:
        yield "  The log does not hold this request as it was sent. What follows is the log up to it."
    if not session.system_prompt_visible:
        yield "  System or developer messages: not visible"
    tools = request.tools if request.tools is not None else session.tools
    whose = "Tools offered" if request.tools is not None else "Tools listed for the session"
    yield "  Tool list: not visible" if tools is None else f"  {whose}: {', '.join(tools) or 'none'}"
    for name, value in request.settings.items():
        yield f"  {name}: {arguments_text(value) or 'null'}"
    if request.stop_reason:
        yield f"  Stop reason: {request.stop_reason}"


def _new(earlier: list[Step], messages: list[Event], session: Session, marks: Marks) -> Iterator[str]:
    for event in _events(earlier[-1:]):
        if isinstance(event, Call) and event.result and not event.by_human:
            yield f"  The result of {event.name}, {place(event.result.span, session.file)}, shown above"
    yield from _whole(messages, session, marks)


def _sent(request: Request, before: Request | None) -> Iterator[str]:
    sent, previous = request.sent or [], (before.sent if before else None) or []
    statuses, dropped = _compare(sent, previous)
    if before:
        counts = ", ".join(f"{count} {status}" for status, count in Counter(statuses).items())
        yield (
            f"  Compared with request {before.number}: {counts or 'no messages'}"
            + f", {len(dropped)} dropped" * bool(dropped)
        )
        if request.tools != before.tools:
            yield "  The tool list changed."
        changed = [
            name
            for name in before.settings | request.settings
            if before.settings.get(name) != request.settings.get(name)
        ]
        if changed:
            yield f"  Settings changed: {', '.join(changed)}"
    for index, (message, status) in enumerate(zip(sent, statuses, strict=True), 1):
        yield (
            f"  Message {index}, {message.role}"
            + (f", id {message.call_id}" if message.call_id else "")
            + f": {status}"
        )
        yield from (f"    {row}".rstrip() for row in message.text.rstrip().split("\n") if message.text)
    for message in dropped:
        yield f"  Dropped, {message.role}: {clip(one_line(message.text), 100)}"


def _compare(sent: list[SentMessage], previous: list[SentMessage]) -> tuple[list[str], list[SentMessage]]:
    """A message is changed if it takes the place of one with the same role and id that is not sent again."""
    unused: dict[tuple[str, str, str | None], list[int]] = {}
    for index, message in reversed(list(enumerate(previous))):
        unused.setdefault(astuple(message), []).append(index)
    statuses = []
    for message in sent:
        same = unused.get(astuple(message))
        statuses.append("re-sent" if same else "new")
        if same:
            same.pop()
    gone = {index: previous[index] for indexes in unused.values() for index in indexes}
    for index, message in enumerate(sent):
        old = gone.get(index)
        if statuses[index] == "new" and old and (old.role, old.call_id) == (message.role, message.call_id):
            statuses[index] = "changed"
            del gone[index]
    return statuses, [gone[index] for index in sorted(gone)]
