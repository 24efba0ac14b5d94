"""Joins subagents' files to the sessions that started them."""

import copy

from studio.model.session import Call, Event, Message, Note, Session
from studio.trace.readers.calls import commands, edits, hides_subagent, reveal_subagent
from studio.trace.readers.completeness import WHOLE_LOG
from studio.trace.readers.tools import within
from studio.trace.readers.values import first_string, mapping

_UNIQUE_ID_LENGTH = 20


def join_subagents(sessions: list[Session]) -> list[Session]:
    """The main sessions. A subagent whose parent is not here stays a session of its own."""
    _mark_named_children(sessions)
    children = sorted((each for each in sessions if each.parent_id is not None), key=lambda each: each.started or 0)
    child_ids = {child.id for child in children}
    joined: set[int] = set()
    # Main sessions first, then the subagents that none of them took.
    for session in sorted(sessions, key=lambda each: (each.parent_id is not None, each.parent_id in child_ids)):
        if children and id(session) not in joined:
            free = [each for each in children if each is not session]
            free = free if session.parent_id is None else [each for each in free if id(each) not in joined]
            joined.update(map(id, _adopt(session, free)))
    return [session for session in sessions if id(session) not in joined]


def _mark_named_children(sessions: list[Session]) -> None:
    """In some forms only the parent knows of the link, by the child's id or by its file's name."""
    parents = {name: session for session in sessions for call in session.calls() for name in call.spawned}
    for session in sessions if parents else ():
        names = (session.file.rpartition("/")[2], session.id)
        name = next((name for name in names if name and parents.get(name, session) is not session), None)
        if name and session.parent_id is None:
            session.id, session.parent_id = name, ""


def _adopt(parent: Session, candidates: list[Session]) -> list[Session]:
    """Returns the files that belong to `parent`, second copies included."""
    family, taken = {parent.id}, []
    hid_work = any(map(hides_subagent, parent.calls()))
    while True:
        spawned = {name for call in parent.calls() for name in call.spawned}
        own = [each for each in candidates if each.parent_id in family or each.id in spawned]
        if not own:
            break
        candidates = [each for each in candidates if not any(each is child for child in own)]
        taken += own
        for child in _nearest_copies(own, parent):
            if child.id is None or child.id not in family:
                family.add(child.id or child.file)
                _merge(parent, child)
    for call in parent.calls():
        if call.spawned and family.issuperset(call.spawned):
            reveal_subagent(call)
    hides_more = any(isinstance(event, Note) and event.unseen for event in parent.events)
    if hid_work and not any(map(hides_subagent, parent.calls())):
        parent.remedy = WHOLE_LOG if hides_more else None
    return taken


def _nearest_copies(children: list[Session], parent: Session) -> list[Session]:
    copies: dict[str, list[Session]] = {}
    for child in children:
        copies.setdefault(child.id or child.file, []).append(child)
    folder = parent.file[: parent.file.rfind("/") + 1]
    return [
        min(each, key=lambda child: (not child.file.startswith(folder), len(child.file))) for each in copies.values()
    ]


def _merge(parent: Session, child: Session) -> None:
    name = child.id or child.file
    spawner = _spawner(parent, child)
    if spawner and name not in spawner.spawned:
        spawner.spawned.append(name)
    inherited = {call.id: call for call in parent.calls() if len(call.id or "") >= _UNIQUE_ID_LENGTH}
    if spawner and (tokens := _tokens_used(child)) and not any(call.id in inherited for call in child.calls()):
        spawner.spawned_tokens[name] = tokens
    for call in child.calls():
        if same := inherited.get(call.id):
            same.echoes.append(call.span)
            if same.result and call.result:
                same.result.echoes.append(call.result.span)
    events = [
        _as_subagent(event, name, spawner, child.cwd if child.cwd != parent.cwd else None)
        for event in child.events
        if event.span.line > child.inherited_lines and not (isinstance(event, Call) and event.id in inherited)
    ]
    start = next((index + 1 for index, event in enumerate(parent.events) if event is spawner), 0)
    parent.events[start:] = by_time(parent.events[start:], events)
    parent.lines.update(child.lines)
    parent.warnings += [f"{child.file}: {warning}" for warning in child.warnings]
    parent.remedy = parent.remedy or child.remedy


def _tokens_used(child: Session) -> int | None:
    """Unknown for a fork, whose file also holds its parent's requests."""
    counts = [request.tokens for request in child.requests or () if not request.failed]
    return None if child.inherited_lines or child.damaged or None in counts else sum(filter(None, counts))


def _spawner(parent: Session, child: Session) -> Call | None:
    """By id where the parent logged one, else by the prompt, else the last call that could have started it."""
    calls = list(parent.calls())
    if named := next((call for call in calls if child.id in call.spawned), None):
        return named
    calls = [call for call in calls if hides_subagent(call) and not call.spawned]
    prompts = {message.text for message in child.messages("human", "injected")}
    for call in calls:
        reported = child.id and call.result and child.id in call.result.text
        if reported or first_string(mapping(call.arguments), "prompt", "message") in prompts:
            return call
    earlier = [call for call in calls if call.time and child.started and call.time <= child.started]
    return earlier[-1] if earlier and any(child.calls()) else None


def _as_subagent(event: Event, name: str, spawner: Call | None, cwd: str | None) -> Event:
    """A copy, because two copies of a parent can share one subagent's file."""
    event = copy.copy(event)
    event.subagent, event.request = event.subagent or name, spawner.request if spawner else None
    if isinstance(event, Message) and event.role == "human":
        event.role = "injected"
    if isinstance(event, Call) and cwd:
        event.actions = copy.deepcopy(event.actions)
        for command in commands(event):
            command.cwd = within(cwd, command.cwd) if command.cwd else cwd
        for edit in edits(event):
            edit.path = within(cwd, edit.path)
    return event


def by_time(later: list[Event], inserted: list[Event]) -> list[Event]:
    """A background subagent works while its parent goes on. Without times, it comes first."""
    merged: list[Event] = []
    position = 0
    for event in inserted:
        while position < len(later) and event.time and (later[position].time or 0) < event.time:
            merged.append(later[position])
            position += 1
        merged.append(event)
    return merged + later[position:]
