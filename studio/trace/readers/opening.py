"""Opens one capture on disk, with the subagent files that lie beside it."""

import os
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from studio.base import limits
from studio.base.errors import StudioError
from studio.model.session import Session
from studio.trace.readers.calls import hides_subagent
from studio.trace.readers.captures import read_captures, read_file
from studio.trace.readers.packed import members, too_large
from studio.trace.readers.registry import readers
from studio.trace.readers.subagents import join_subagents

_LOG_NAMES = ("*.jsonl", "*.jsonl.zst*", "*.json")
_MOST_NEIGHBOURS = 300


class NotACapture(StudioError):
    """No reader knows the file's form."""


def open_capture(path: Path) -> Session:
    """Files are named relative to the folder of `path`."""
    try:
        data = read_bounded(path)
        archive = members(path.name, data)
        session = read_file(path.name, data) if archive is None else _main_session(archive)
    except StudioError as error:
        raise type(error)(f"{path} {error}.") from None
    if session is None:
        forms = "".join(f"\n  {reader.NAME}" for reader in readers())
        raise NotACapture(f"{path} is not a record of an agent's session. These forms are read:{forms}")
    if archive is None and any(map(hides_subagent, session.calls())):
        join_subagents([session, *_subagents_near(path, session)])
    return session


def read_bounded(path: Path) -> bytes:
    if path.is_dir():
        raise StudioError("is a folder; name the log file in it")
    if path.stat().st_size > limits.CAPTURE_BYTES:
        raise too_large()
    with path.open("rb") as stream:
        return stream.read(limits.CAPTURE_BYTES + 1)


def _main_session(files: dict[str, bytes]) -> Session | None:
    captures = read_captures(files)
    if captures.refused and not captures.sessions:
        raise StudioError(f"holds {captures.refused[0].name}, which {captures.refused[0].reason}")
    ranked = sorted(captures.sessions, key=lambda each: (each.provenance != "student", -len(list(each.calls()))))
    if len(ranked) > 1:
        others = ", ".join(session.file for session in ranked[1:6])
        ranked[0].warnings.append(f"The archive also holds {others}. Unpack it to open another.")
    return ranked[0] if ranked else None


def _subagents_near(path: Path, parent: Session) -> Iterator[Session]:
    room = limits.CAPTURE_BYTES
    for other in islice(dict.fromkeys(_neighbours(path, parent)), _MOST_NEIGHBOURS):
        try:
            if other == path or not other.is_file() or other.stat().st_size > room:
                continue
            name = Path(os.path.relpath(other, path.parent)).as_posix()
            session = read_file(name, data := read_bounded(other))
        except (StudioError, OSError):
            continue  # the parent then says that this work is hidden
        if session and session.parent_id is not None:
            room -= len(data)
            yield session


def _neighbours(path: Path, parent: Session) -> Iterator[Path]:
    """Likeliest first. Names only narrow the search: a file is joined by the ids inside it."""
    folder = path.parent
    own = {path.name.partition(".")[0], path.stem, "subagents", parent.id}
    spawned = {name for call in parent.calls() for name in call.spawned}
    try:
        nested = sorted(child for child in folder.iterdir() if child.name in own and child.is_dir())
    except OSError:
        return
    for pattern in _LOG_NAMES:
        for child in nested:
            yield from sorted(child.rglob(pattern))
        yield from sorted(folder.glob(pattern), key=lambda other: other.stem.removeprefix("agent-") not in spawned)
        for child in sorted(folder.parent.iterdir()) if folder.name == parent.id else ():
            yield from child.glob(pattern) if child.name in spawned else ()
