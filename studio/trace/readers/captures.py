"""Finds the logs among a submission's files."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from studio.base.compression import expand
from studio.base.errors import StudioError
from studio.base.text import is_text
from studio.model.session import Session
from studio.model.submission import Skipped
from studio.trace.readers.calls import label_calls
from studio.trace.readers.completeness import gap_note, mark_what_was_not_read
from studio.trace.readers.forks import join_forks
from studio.trace.readers.registry import readers
from studio.trace.readers.source import Source
from studio.trace.readers.subagents import join_subagents

_LOG_START = re.compile(
    r'\s*(?:\[\s*)?\{.{0,400}?"(?:sessionId|session_id|session_meta|ses_\w+|ATIF-v[\d.]+|course-session|parentUuid)"',
    re.DOTALL,
)


@dataclass(slots=True)
class Captures:
    sessions: list[Session] = field(default_factory=list)
    """Main sessions, with their subagents' files merged in."""
    files: set[str] = field(default_factory=set)
    """Every path that a reader consumed."""
    refused: list[Skipped] = field(default_factory=list)
    """Files that look like logs, but are damaged or past a limit."""


def read_captures(files: Mapping[str, bytes]) -> Captures:
    captures = Captures()
    for name, data in files.items():
        try:
            if session := read_file(name, data):
                captures.sessions.append(session)
                captures.files.add(name)
        except StudioError as error:
            captures.refused.append(Skipped(name, str(error)))
    captures.sessions = join_forks(join_subagents(captures.sessions))
    return captures


def read_file(name: str, data: bytes) -> Session | None:
    """One file alone. `None` if it is no log; `StudioError`, with a clause, if it is one that cannot be read."""
    data, whole = expand(data)
    if not is_text(data):
        return None
    source = Source(name, data)
    reader = next((reader for reader in readers(source) if reader.recognises(source)), None)
    if reader is None:
        if not source.rows and _LOG_START.match(source.head):
            raise StudioError("starts like an agent's log, but its JSON is cut off or damaged; export or copy it again")
        return None
    session = reader.read(source)
    label_calls(session)
    mark_what_was_not_read(session)
    if source.in_legacy_encoding:
        session.warnings.append("The log is not saved as UTF-8, so some letters may show wrongly. Save it as UTF-8.")
    if not whole:
        what = "the end of a damaged compressed file"
        session.events.append(gap_note(what, source.span(len(source.lines))))
        session.warnings.append("The compressed file is damaged, so only its start was read.")
        session.remedy = session.remedy or "Copy the agent's log again: `studio capture` does it."
    return session
