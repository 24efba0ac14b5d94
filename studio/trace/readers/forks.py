"""Joins a fork, which holds only what came after it, to the session that it was forked from."""

from studio.model.session import Note, Session
from studio.trace.readers.subagents import by_time

BEFORE_FORK = "the work before this session was forked"
FORK_REMEDY = "This log is a fork, and its start is in another file. Run `studio capture`, which copies both."


def join_forks(sessions: list[Session]) -> list[Session]:
    """A fork whose parent is not here stays a session of its own, with its gap."""
    homes = {session.id: session for session in sessions if session.id}
    joined: set[int] = set()
    merged: set[str | None] = set()
    forks = [session for session in sessions if session.forked_from]
    for fork in sorted(forks, key=lambda each: (each.started or 0, -len(each.events))):
        parent = homes.get(fork.forked_from or "")
        if parent is None or parent is fork or id(parent) in joined:
            continue
        joined.add(id(fork))
        if fork.id not in merged:  # else it is a second copy
            merged.add(fork.id)
            homes[fork.id or ""] = parent
            _merge(parent, fork)
    return [session for session in sessions if id(session) not in joined]


def _merge(parent: Session, fork: Session) -> None:
    """What the parent did after the fork still happened, in the same folder, so both go in the order of time."""
    events = [event for event in fork.events if not (isinstance(event, Note) and event.text == BEFORE_FORK)]
    earlier = len(parent.requests or [])
    if parent.requests is None or fork.requests is None:
        parent.requests = None
    else:
        for request in fork.requests:
            request.number += earlier
        parent.requests += fork.requests
    for event in events:
        event.request = event.request and event.request + earlier
    parent.events = by_time(parent.events, events) if fork.started else parent.events + events
    for event in parent.events if parent.requests is None else ():
        event.request = None
    parent.lines.update(fork.lines)
    parent.warnings += [f"{fork.file}: {warning}" for warning in fork.warnings]
    parent.calls_countable &= fork.calls_countable
    parent.damaged |= fork.damaged
    parent.remedy = parent.remedy or (fork.remedy if fork.remedy != FORK_REMEDY else None)
