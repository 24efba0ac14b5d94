"""A session as the steps of its loop: one for each request, with why the loop went on or stopped."""

from dataclasses import dataclass, field
from itertools import zip_longest

from studio.model.session import Call, Event, Message, Note, Request, Session


@dataclass(slots=True)
class Step:
    title: str
    request: Request | None = None
    events: list[Event] = field(default_factory=list)
    ending: str = ""
    """Empty where there is no request to speak of."""


def is_agent_call(event: Event) -> bool:
    return isinstance(event, Call) and not event.by_human and event.subagent is None


def is_said(event: Event, role: str) -> bool:
    return isinstance(event, Message) and event.role == role and event.subagent is None


def steps_of(session: Session) -> list[Step]:
    return _turns(session.events) if session.requests is None else _requests(session.requests, session.events)


def _turns(events: list[Event]) -> list[Step]:
    """Without requests, the most that can be told apart is where the person spoke."""
    steps, prompted = [Step("Turn 1")], False
    for event in events:
        if is_said(event, "human"):
            if prompted:
                steps.append(Step(f"Turn {len(steps) + 1}"))
            prompted = True
        steps[-1].events.append(event)
    return steps


def _requests(requests: list[Request], events: list[Event]) -> list[Step]:
    steps = {request.number: Step(f"Request {request.number}", request) for request in requests}
    current: Step | None = None
    between: list[Event] = []
    for event in events:
        own = steps.get(event.request or 0) if event.subagent is None else None
        if own:
            own.events += [*between, event]
            current, between = own, []
        elif current and not between and (event.subagent or isinstance(event, Note)):
            current.events.append(event)
        else:
            between.append(event)
    ordered = list(steps.values())
    for step, following in zip_longest(ordered, ordered[1:]):
        step.ending = _ending(step, following)
    if between:
        ordered.append(Step("After the last request" if ordered else "Before any request", events=between))
    return ordered


def _ending(step: Step, following: Step | None) -> str:
    """Only what the log shows: why a model chose as it did is for the student to infer."""
    calls = [event for event in step.events if isinstance(event, Call) and is_agent_call(event)]
    person_next = following is not None and any(is_said(event, "human") for event in following.events)
    then = "the log ends" if following is None else "the person wrote again" if person_next else ""
    if step.request and step.request.failed:
        return f"Stop: the request failed, and {then}" if then else "Continue: the request failed, and another was sent"
    if calls and following and all(call.result for call in calls):
        sent = {1: "the result", 2: "both results"}.get(len(calls), f"all {len(calls)} results")
        return f"Continue: {sent} went back to the model" + (", with a message from the person" if person_next else "")
    if calls:
        return f"Stop: {then} after the call" if then else "Continue: another request followed, but a result is missing"
    did = (
        "answered without a tool call" if any(is_said(event, "agent") for event in step.events) else "made no tool call"
    )
    return f"Stop: the model {did}" if then else f"Continue: the model {did}, but the program sent another request"
