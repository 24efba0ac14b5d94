"""Finds the agents' logs that were recorded in a given directory."""

import json
import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from studio.base import limits
from studio.base.compression import expand
from studio.base.errors import StudioError
from studio.model.session import Session
from studio.submission.opening import open_capture
from studio.trace.readers.locations import is_same_place
from studio.trace.readers.registry import Location, agents
from studio.trace.readers.subagents import join_subagents

_HEAD_BYTES = 256 * 1024
_HEAD_LINES = 12  # a log names its directory within its first records, but a picture makes one of them long


@dataclass(frozen=True, slots=True)
class Found:
    origin: str
    """The log's path, or what exported it."""
    session: Session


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
    mains = {id(session) for session in join_subagents([each.session for each in found]) if session.parent_id is None}
    found = [each for each in found if id(each.session) in mains]
    # Opening an agent and leaving it again also writes a log.
    found = [each for each in found if each.session.request_count != 0 or any(each.session.calls())]
    return sorted(found, key=lambda each: -(each.session.started or 0)), problems


def _files_recorded_in(location: Location, directory: Path, problems: list[str]) -> Iterator[Found]:
    real = directory.resolve()
    names = {real.name, directory.absolute().name}
    marks = [*map(os.fsencode, names), *(json.dumps(name)[1:-1].encode() for name in names)]
    in_project = not location.folder.is_absolute()
    for path in sorted(replace(location, folder=directory / location.folder).logs()):
        certain = in_project or (location.belongs is not None and location.belongs(path, real))
        head = b"" if certain else _head(path)
        if not (certain or any(mark in head for mark in marks)) or (location.superseded and location.superseded(path)):
            continue
        try:
            session = open_capture(path)
        except (StudioError, OSError) as error:
            if certain or _starts_in(head, real):
                problems.append(str(error))
            continue
        if certain or is_same_place(session.cwd, real):
            yield Found(str(path), session)


def _head(path: Path) -> bytes:
    try:
        with path.open("rb") as stream:
            head = stream.read(_HEAD_BYTES)
            for _ in range(_HEAD_LINES - head.count(b"\n")):
                head += stream.readline(limits.CAPTURE_LINE_BYTES)
        return expand(head)[0]
    except (StudioError, OSError):
        return b""


def _starts_in(head: bytes, directory: Path) -> bool:
    return json.dumps(str(directory), ensure_ascii=False).encode(errors="replace") in head
