"""What a replay finds. Paths are canonical (see `paths`), and a moment is a position in the order of events."""

from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from studio.model.session import Call, FileEdit, Span

Means = Literal["tool", "shell", "outside"]
"""`outside`: a call showed the file differing from what the capture had left."""


@dataclass(frozen=True, slots=True)
class Doubt:
    """Something whose effect the capture does not show, or that we do not understand."""

    what: str
    span: Span
    moment: int
    may_run: bool = False
    may_edit: bool = True


@dataclass(frozen=True, slots=True)
class Version:
    """A file at one moment."""

    text: str | None = None
    """`None` when it is not known, or the file is gone."""
    exists: bool = True
    assumed: bool = False
    """It rests on what the file was presumed to hold at the start, which the capture never showed."""
    doubt: Doubt | None = None
    """It holds unless this changed it."""
    output_of: tuple["Execution", ...] = ()

    @property
    def known(self) -> str | None:
        return None if self.doubt else self.text


@dataclass(frozen=True, slots=True)
class Change:
    path: str
    moment: int
    call: Call
    before: Version
    after: Version
    by: Means
    certain: bool = True
    edit: FileEdit | None = None
    """The edit or patch behind it, which may show what changed when the whole file is not known."""


@dataclass(slots=True, eq=False)
class Execution:
    """One start of a program that could run a script."""

    moment: int
    call: Call
    command: str
    script: str | None
    """Its canonical path; `None` where that is unknown."""
    script_name: str | None
    """Its file name; `None` for a program that could run anything."""
    certain: bool = True
    """False if a condition may have skipped it."""
    irregular: str | None = None
    """Why it may not be a plain run of the script."""
    asserts_off: bool = False
    partial: bool = False
    """Some of its output was filtered or sent elsewhere."""
    silenced: bool = False
    """All of its output was sent elsewhere."""
    status_shown: bool = False
    exit_code: int | None = None


@dataclass(slots=True)
class Screen:
    """The text of one tool result, and what may have put it there."""

    call: Call
    span: Span
    text: str
    complete: bool
    executions: list[Execution] = field(default_factory=list)
    """Those whose output lands here, directly or through a file that saved it."""
    literals: list[str] = field(default_factory=list)
    """Text that was merely printed or displayed."""
    foreign: bool = False
    """It also displays text of unknown origin."""


@dataclass(slots=True)
class Timeline:
    root: str
    starters: Mapping[str, str]
    """What files of these names are presumed to have held before the session."""
    changes: list[Change] = field(default_factory=list)
    executions: list[Execution] = field(default_factory=list)
    screens: list[Screen] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    """Those that are not confined to one file."""
    history: dict[str, list[tuple[int, Version]]] = field(default_factory=dict)
    edit_doubts: list[Doubt] = field(default_factory=list)

    def starter_of(self, path: str) -> str | None:
        named = (text for name, text in self.starters.items() if f"/{path}".lower().endswith(f"/{name}".lower()))
        return next(named, None)

    def version(self, path: str, moment: int | None = None) -> Version:
        """The file as it stood at `moment`, or at the end."""
        states = self.history.get(path, [])
        count = len(states) if moment is None else bisect_right(states, moment, key=lambda state: state[0])
        since, version = states[count - 1] if count else (0, Version(self.starter_of(path), assumed=True))
        later = bisect_right(self.edit_doubts, since, key=lambda doubt: doubt.moment)
        if version.doubt or later == len(self.edit_doubts):
            return version
        doubt = self.edit_doubts[later]
        if moment is not None and doubt.moment > moment:
            return version
        return Version(version.text, version.exists, version.assumed, doubt, version.output_of)

    def changes_to(self, *paths: str) -> list[Change]:
        return [change for change in self.changes if change.path in paths]
