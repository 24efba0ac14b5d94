"""Finds the agents' logs of the sessions that ran in a given directory."""

import json
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from studio.base import limits
from studio.base.compression import expand
from studio.base.errors import StudioError
from studio.model.session import Note, Session
from studio.student.draft import MARKER
from studio.submission.opening import NotALog, open_capture
from studio.trace.readers.completeness import LOST_END
from studio.trace.readers.locations import is_same_place, known_locations
from studio.trace.readers.registry import Location, agents
from studio.trace.readers.subagents import join_subagents

_HEAD_BYTES = 64 * 1024
_MOST_LINES_BEFORE_CWD = 200


@dataclass(frozen=True, slots=True)
class Found:
    origin: str
    """The log's path, or what exported it."""
    session: Session
    in_draft: bool = False
    """Whether the original, which is not redacted, lies in the draft."""


def logs_recorded_in(directory: Path) -> tuple[list[Found], list[str]]:
    """The sessions started in `directory`, newest first, and a sentence for each likely log that cannot be read."""
    found: list[Found] = []
    problems: list[str] = []
    for location in (place for agent in agents() for place in agent.locations()):
        if not location.export:
            found += _files_recorded_in(location, directory, problems)
        elif location.has_logs:
            try:
                found += [Found(f"{location.agent}'s session {each.id}", each) for each in location.export(directory)]
            except StudioError as error:
                problems.append(str(error))
    found = _best_copies(found)
    mains = {id(session) for session in join_subagents([each.session for each in found]) if session.parent_id is None}
    found = [each for each in found if id(each.session) in mains and _holds_work(each.session)]
    return sorted(found, key=lambda each: -(each.session.started or 0)), problems


def with_forked_from(found: Found) -> list[Found]:
    """The sessions that a fork continues, oldest first, and then the fork. A parent may be from any directory."""
    line = [found]
    while (wanted := line[0].session.forked_from) and all(each.session.id != wanted for each in line):
        beside = Path(line[0].origin).parent.glob("*.jsonl*")
        stored = (path for place in known_locations() if place.agent == found.session.agent for path in place.logs())
        paths = sorted({*beside, *stored}, key=lambda path: (wanted not in path.name, path))
        parent = next(filter(None, (_session_with_id(path, wanted) for path in paths)), None)
        if parent is None:
            break
        line.insert(0, parent)
    return line


def _session_with_id(path: Path, wanted: str) -> Found | None:
    try:
        session = open_capture(path) if wanted.encode(errors="replace") in _head(path) else None
    except (StudioError, OSError):
        return None
    return Found(str(path), session) if session and session.id == wanted else None


def _holds_work(session: Session) -> bool:
    """Opening an agent and leaving it again also writes a log."""
    is_hidden = any(isinstance(event, Note) and event.unseen and event.text != LOST_END for event in session.events)
    asked = any(session.messages("human")) if session.requests is None else bool(session.requests)
    return asked or is_hidden or any(session.calls())


def _best_copies(found: list[Found]) -> list[Found]:
    """One session can be in several files: the agent's own, and those that SpecStory wrote as it grew."""

    def worth(each: Found) -> tuple[bool, bool, int]:
        session = each.session
        return any(call.result for call in session.calls()), session.requests is not None, len(session.events)

    def name(each: Found) -> str:
        stem = Path(each.origin).stem  # Cursor has the id only there
        return each.session.id or (stem if stem in ids else each.origin)

    ids = {each.session.id for each in found}
    best = {id(each) for each in {name(each): each for each in sorted(found, key=worth)}.values()}
    # Two logs in the same form with one id may each hold work of their own, as when a session is resumed.
    forms = {(name(each), each.session.format) for each in found if id(each) in best and not each.in_draft}
    return [each for each in found if id(each) in best or (name(each), each.session.format) in forms]


def _files_recorded_in(location: Location, directory: Path, problems: list[str]) -> Iterator[Found]:
    real = directory.resolve()
    names = {real.name, directory.absolute().name}
    marks = [*map(os.fsencode, names), *(json.dumps(name)[1:-1].encode() for name in names)]
    mentions = re.compile(b"|".join(map(re.escape, marks)), re.IGNORECASE)  # PowerShell keeps the case that was typed.
    in_draft = not location.folder.is_absolute()
    for path in sorted(replace(location, folder=directory / location.folder).logs()):
        if location.superseded and location.superseded(path):
            continue
        certain = in_draft or (location.belongs is not None and location.belongs(path, real))
        head = b"" if certain else _head(path)
        if not (certain or mentions.search(head)):
            continue
        try:
            session = open_capture(path)
        except (StudioError, OSError) as error:
            if (certain or _starts_in(head, real)) and not (in_draft and isinstance(error, NotALog)):
                problems.append(str(error).partition(" These forms")[0])
            continue
        if certain or _is_part_of(session.cwd, real):
            yield Found(str(path), session, in_draft)


def _is_part_of(recorded: str | None, directory: Path) -> bool:
    """A draft's own folders are part of it, but not another draft inside it."""
    if not recorded or not (directory / MARKER).is_file():
        return is_same_place(recorded, directory)
    for folder in (Path(recorded), *Path(recorded).parents):
        if is_same_place(str(folder), directory):
            return True
        if os.path.lexists(folder / MARKER):
            break
    return False


def _head(path: Path) -> bytes:
    """Down to the line that names the directory. A picture in the first prompt can push that far down."""
    try:
        with path.open("rb") as stream:
            parts = [stream.read(_HEAD_BYTES) + stream.readline(limits.LOG_LINE_BYTES)]
            while parts[-1] and b'"cwd"' not in parts[-1] and len(parts) < _MOST_LINES_BEFORE_CWD:
                parts.append(stream.readline(limits.LOG_LINE_BYTES))
        return expand(b"".join(parts))[0]
    except (StudioError, OSError):
        return b""


def _starts_in(head: bytes, directory: Path) -> bool:
    return json.dumps(str(directory), ensure_ascii=False).encode(errors="replace") in head
