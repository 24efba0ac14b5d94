"""Opens one log on disk, with the subagent files that lie beside it."""

import glob
import os
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from studio.base import limits
from studio.base.compression import expand, log_too_large
from studio.base.errors import StudioError
from studio.model.rubric import Rubric
from studio.model.session import Session
from studio.model.submission import Part, Submission
from studio.submission.intake import read_submission
from studio.submission.intake.kinds import archive_kind
from studio.submission.leaks import scrub
from studio.submission.log_redaction import redact_session
from studio.submission.roles import Roles
from studio.trace.readers.calls import hides_subagent
from studio.trace.readers.captures import read_captures, read_file
from studio.trace.readers.registry import readers
from studio.trace.readers.subagents import join_subagents

_LOG_NAMES = ("*.jsonl", "*.jsonl.zst*", "*.json")
_MOST_NEIGHBOURS = 300


class NotALog(StudioError):
    """No reader knows the file's form."""


def open_log(path: Path) -> Session:
    """A log to show or to analyse, so without its keys."""
    session = open_capture(path)
    redact_session(session)
    return session


def open_unknown_form(path: Path, rubric: Rubric) -> Session | None:
    """The lines of a text file that no reader takes, if grading would take it for a log."""
    roles = Roles(rubric, scrub(Submission({path.name: read_bounded(path)}))[0])
    return next((each for each in (*roles.unread_logs, *roles.possible_logs()) if any(each.lines[each.file])), None)


def open_capture(path: Path) -> Session:
    """As it is, keys and all. Files are named relative to the folder of `path`."""
    try:
        data = read_bounded(path)
        archive = _members(path, data)
        session = read_file(path.name, data) if archive is None else _main_session(archive)
    except StudioError as error:
        raise type(error)(f"{path} {error}.") from None
    if session is None:
        forms = "".join(f"\n  {reader.NAME}" for reader in readers())
        raise NotALog(f"{path} is not a log of an agent's session. These forms are read:{forms}")
    if archive is None and any(map(hides_subagent, session.calls())):
        join_subagents([session, *_subagents_near(path, session)])
    return session


def read_bounded(path: Path) -> bytes:
    if path.is_dir():
        raise StudioError("is a folder; name the log file in it")
    if path.stat().st_size > limits.LOG_BYTES:
        raise log_too_large()
    with path.open("rb") as stream:
        return stream.read(limits.LOG_BYTES + 1)


def _members(path: Path, data: bytes) -> dict[str, bytes] | None:
    """The files of an archive, under its own name; `None` for any other file."""
    if archive_kind(path.name, expand(data)[0]) is None:
        return None
    archive = read_submission([Part(path.name, path.resolve())])
    if archive.unread and not read_captures(archive.files).sessions:
        name, reason = archive.unread[0].name, archive.unread[0].reason
        raise StudioError(reason if name == path.name else f"holds {name}, which {reason}")
    return archive.files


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
    room = limits.LOG_BYTES
    spawned = {name for call in parent.calls() for name in call.spawned}
    for other in islice(dict.fromkeys(_neighbours(path, parent)), _MOST_NEIGHBOURS):
        try:
            if other == path or not other.is_file() or other.stat().st_size > room:
                continue
            name = Path(os.path.relpath(other, path.parent)).as_posix()
            session = read_file(name, data := read_bounded(other))
        except (StudioError, OSError):
            continue  # the parent then says that this work is hidden
        if session and (session.parent_id is not None or not spawned.isdisjoint((other.name, session.id))):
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
    for name in sorted(name for name in spawned if name.endswith(".json") and "/" not in name):  # ATIF names the file
        yield from (*folder.glob(glob.escape(name)), *folder.glob(f"*/{glob.escape(name)}"))
    for pattern in _LOG_NAMES:
        for child in nested:
            yield from sorted(child.rglob(pattern))
        yield from sorted(folder.glob(pattern), key=lambda other: other.stem.removeprefix("agent-") not in spawned)
        for child in sorted(folder.parent.iterdir()) if folder.name == parent.id else ():
            yield from child.glob(pattern) if child.name in spawned else ()
