"""Every agent whose logs are read. A new agent is one folder in `trace/agents/` and one line here."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Protocol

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
        """By content alone. Many a file is no log, so look at `source.head` or `source.opening` first."""

    def read(self, source: Source) -> Session:
        """Raises `StudioError`, with a clause such as "is damaged", if nothing can be read."""


@dataclass(frozen=True, slots=True)
class Location:
    """A folder in which an agent keeps logs. A relative one lies in the project, so all its logs are the project's."""

    agent: str
    folder: Path
    patterns: tuple[str, ...]
    belongs: Callable[[Path, Path], bool] | None = None
    """For logs that do not name their project: whether this log's session ran in this directory."""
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
    """What an agent's folder offers, as `AGENT`. It names its modules, so that they load only for a file of theirs."""

    logs: Sequence[str] = ()
    """Readers of JSON."""
    exports: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Readers of text that names its own form. One with signs is asked only if `Source.head` holds one of them."""
    screens: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The same for text that is known only by its layout."""
    locations: Callable[[], list[Location]] = list
    tools: Mapping[ToolKind, str] = field(default_factory=dict)
    """The names of its tools that are no everyday words, with spaces between them."""
    arguments: Mapping[str, str] = field(default_factory=dict)
    """The usual name of each argument that it names in a way of its own."""
    wording: str = ""
    """The module whose `marked` knows this agent's results by their markers, for forms that carry any agent's."""


@cache
def _by_package() -> dict[str, Agent]:
    return {name: import_module(name).AGENT for name in (f"studio.trace.agents.{folder}" for folder in _FOLDERS)}


def agents() -> Iterable[Agent]:
    return _by_package().values()


@cache
def _module(package: str, name: str) -> Any:
    return import_module(f"{package}.{name}")


def readers(source: Source | None = None) -> Iterator[Reader]:
    """All of them, or those that may know `source`. Each is imported when its turn comes.

    The surest signs come first, since an export may quote a screen, and a log may quote either.
    """
    known = _by_package().items()
    if source is None or source.rows:
        yield from (_module(package, name) for package, agent in known for name in agent.logs)
    exports = [(package, agent.exports) for package, agent in known]
    screens = [(package, agent.screens) for package, agent in known]
    for package, forms in exports + screens:
        for name, signs in forms.items():
            if source is None or not signs or any(sign in source.head for sign in signs):
                yield _module(package, name)


def markers() -> Iterator[Callable[[str], "Ending | None"]]:
    return (_module(package, agent.wording).marked for package, agent in _by_package().items() if agent.wording)
