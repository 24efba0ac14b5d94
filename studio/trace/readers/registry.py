"""Every reader. A new agent is one module and one line here."""

from typing import Protocol

from studio.model.session import Session
from studio.trace.readers import (
    atif,
    claude_code,
    copilot,
    course_session,
    course_trajectory,
    dsh,
    gemini,
    opencode,
    text,
)
from studio.trace.readers.codex import rollout, stream
from studio.trace.readers.source import Source


class Reader(Protocol):
    """A plain module."""

    NAME: str
    """The form, as a message lists it."""

    def recognises(self, source: Source) -> bool:
        """By content alone. Every file handed in comes here, so look at `source.head` or `source.opening` first."""

    def read(self, source: Source) -> Session:
        """Raises `StudioError`, with a clause such as "is damaged", if nothing can be read."""


# The first reader that recognises a file gets it.
READERS: tuple[Reader, ...] = (
    claude_code,
    rollout,
    stream,
    dsh,
    course_session,
    course_trajectory,
    gemini,
    opencode,
    copilot,
    atif,
    *text.READERS,
)
