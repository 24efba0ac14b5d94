"""Every agent whose logs are read. A new agent is one folder in `trace/agents/` and one line here."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Protocol

from studio.model.session import Session
from studio.trace.readers.source import Source

if TYPE_CHECKING:
    from studio.trace.readers.endings import Ending

# The first reader that recognises a file gets it. A hand copy comes last: most other forms have role labels too.
_FOLDERS = (
    "specstory",
    "claude_code",
    "codex",
    "dsh",
    "course",
    "gemini_cli",
    "opencode",
    "copilot_cli",
    "qwen_code",
    "pi",
    "antigravity",
    "vscode",
    "cursor",
    "aider",
    "atif",
    "hand_copy",
)

ToolKind = Literal["shell", "powershell", "edit", "editor", "patch", "read", "subagent", "poll", "plan", "harmless"]
"""An `editor` reads or edits, as its `command` says. A `poll` fetches the output of a command left running."""


class Reader(Protocol):
    """A plain module."""

    NAME: str
    """The form, as a message lists it."""

    def recognises(self, source: Source) -> bool:
        """By content alone. Every file handed in comes here, so look at `source.head` or `source.opening` first."""

    def read(self, source: Source) -> Session:
        """Raises `StudioError`, with a clause such as "is damaged", if nothing can be read."""


@dataclass(frozen=True, slots=True)
class Location:
    """A folder in which an agent keeps logs. A relative one lies in the project, so all its logs are the project's."""

    agent: str
    folder: Path
    patterns: tuple[str, ...]
    belongs: Callable[[Path, Path], bool] | None = None
    """For logs that do not name their project: whether this log was recorded in this directory."""
    superseded: Callable[[Path], bool] | None = None
    """Whether a better copy of this log lies beside it."""
    export: Callable[[Path], list[Session]] | None = None
    """For a database: asks the agent's own program for the sessions of this directory."""

    def logs(self) -> Iterator[Path]:
        for pattern in self.patterns:
            yield from self.folder.glob(pattern)

    @property
    def has_logs(self) -> bool:
        return any(self.logs())


@dataclass(frozen=True, slots=True)
class Agent:
    """What an agent's folder offers, as `AGENT`."""

    logs: Sequence[Reader] = ()
    """Readers of JSON."""
    exports: Sequence[Reader] = ()
    """Readers of text that names its own form."""
    screens: Sequence[Reader] = ()
    """Readers of text that is known only by its layout."""
    locations: Callable[[], list[Location]] = list
    tools: Mapping[ToolKind, str] = field(default_factory=dict)
    """The names of its tools that are no everyday words, with spaces between them."""
    arguments: Mapping[str, str] = field(default_factory=dict)
    """The usual name of each argument that it names in a way of its own."""
    marked: Callable[[str], "Ending | None"] | None = None
    """Knows this agent's results by their markers, for forms that carry any agent's."""


@cache
def agents() -> tuple[Agent, ...]:
    return tuple(import_module(f"studio.trace.agents.{folder}").AGENT for folder in _FOLDERS)


@cache
def readers() -> tuple[Reader, ...]:
    """The surest signs first, since an export may quote a screen, and a log may quote either."""
    groups = zip(*((agent.logs, agent.exports, agent.screens) for agent in agents()), strict=True)
    return tuple(reader for group in groups for own in group for reader in own)
