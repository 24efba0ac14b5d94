"""What goes into a sandbox and what comes back. All of it is plain data."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

Limit = Literal["time", "waiting", "memory", "output", "disk"]


class SandboxFault(Exception):
    """The sandbox itself went wrong, so nothing is known about the code."""


@dataclass(frozen=True, slots=True)
class Frame:
    file: str
    line: int
    function: str | None
    """None for the place of a syntax error."""
    source: str


@dataclass(frozen=True, slots=True)
class Raised:
    kinds: tuple[str, ...]
    """The name of the exception's class, then those of its bases."""
    message: str
    frames: tuple[Frame, ...]
    """Outermost first, and only those in the files that were handed to the sandbox."""

    def __str__(self) -> str:
        return f"{self.kinds[0]}: {self.message}" if self.message else self.kinds[0]

    def traceback(self) -> str:
        """As Python prints it, less the parts that differ between versions."""
        lines = ["Traceback (most recent call last):"]
        for frame in self.frames:
            within = f", in {frame.function}" if frame.function else ""
            lines += [f'  File "{frame.file}", line {frame.line}{within}', f"    {frame.source}"]
        return "\n".join([*lines, str(self), ""])


@dataclass(frozen=True, slots=True)
class ScriptRun:
    exit_code: int
    """Never 0 when a limit was passed."""
    output: str
    """Standard output and standard error, in the order written."""
    limit: Limit | None = None
    raised: Raised | None = None
    """What ended the script, `SystemExit` included."""
    cut_short: bool = False
    """The process ended under the script: by a limit, a crash or `os._exit`."""


@dataclass(frozen=True, slots=True)
class Call:
    args: Sequence[Any] = ()
    kwargs: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Outcome:
    """How one call ended."""

    kind: Literal["returned", "opaque", "raised", "limit", "died", "not run"]
    value: Any = None
    """What was returned, as JSON holds it. For `opaque`, the name of a type that JSON cannot hold."""
    raised: Raised | None = None
    limit: Limit | None = None
    loading: bool = False
    """It happened while the file was being imported, so the function was never called."""
