"""What a replay finds. Paths are canonical (see `paths`), and a moment is a position in the order of events."""

import re
from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from operator import attrgetter, itemgetter
from typing import Literal

from studio.model.session import Call, FileEdit, Span
from studio.trace.events import Kind, Words
from studio.trace.replay.paths import folders_above, relative

Means = Literal["tool", "shell", "outside"]
"""`outside`: a call showed the file differing from what the log had left."""
_AGENTS_WORKTREE = re.compile(r"(.*?)/\.(?:\w+/)?worktrees/[^/]+(?=/)")


@dataclass(frozen=True, slots=True)
class Doubt:
    """Something whose effect the log does not show, or that we do not understand."""

    what: str
    span: Span
    moment: int
    may_run: bool = False
    may_edit: bool = True
    also_hides: frozenset[Kind] = frozenset()
    places: tuple[str, ...] | None = None
    """The files and folders that it is about; `None` for any."""
    suffixes: tuple[str, ...] = ()
    """If given, it is only about files whose names end so."""
    by_program: bool = False
    """The log shows the program starting, and only its effect is unknown."""
    may_stray: bool = False
    """It is only presumed to keep to `places`, so a file that differs elsewhere is put down to it as well."""
    words: frozenset[str] | None = None
    """If given, a command that it hides is spelled with these."""
    call: Call | None = field(default=None, compare=False)


@dataclass(frozen=True, slots=True)
class Version:
    """A file at one moment."""

    text: str | None = None
    """`None` when it is not known, or the file is gone."""
    exists: bool = True
    assumed: bool = False
    """It rests on what the file was presumed to hold at the start, which the log never showed."""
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
    suspected: bool = False
    """Nothing shows a change: an unknown program was merely given the file."""


@dataclass(frozen=True, slots=True)
class Look:
    """A file was read."""

    path: str
    moment: int
    call: Call
    certain: bool = True


@dataclass(frozen=True, slots=True)
class Surprise:
    """Between two moments a file became other than what was presumed, or what the known edits had left."""

    path: str
    after: int
    before: float


@dataclass(slots=True, eq=False)
class Launch:
    """One program that a command line started."""

    moment: int
    call: Call
    words: Words
    certain: bool
    started_by: "Launch | None" = None
    """The wrapper or shell that started it."""
    succeeded: bool | None = None
    fed_by: "Launch | None" = None
    """The stage before it in a pipe."""
    missing: bool = False
    """The shell said that there is no such program."""


@dataclass(slots=True, eq=False)
class Execution:
    """One start of a program that could run a script or tests."""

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
    runner: str | None = None
    """The test runner that it is."""
    launch: Launch | None = None
    saved: bool = False
    """Its standard output went to a file."""
    reworded: bool = False
    """A filter may have changed what its lines say."""


@dataclass(slots=True)
class CommandOutput:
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
    """What files of these names are presumed to have held before the session, wherever they lie."""
    changes: list[Change] = field(default_factory=list)
    executions: list[Execution] = field(default_factory=list)
    outputs: list[CommandOutput] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    """Those that are not confined to some files."""
    history: dict[str, list[tuple[int, Version]]] = field(default_factory=dict)
    edit_doubts: list[Doubt] = field(default_factory=list)
    """Those of `doubts` that may have changed any file."""
    local_doubts: list[Doubt] = field(default_factory=list)
    """Those that are confined to some files or folders."""
    launches: list[Launch] = field(default_factory=list)
    looks: list[Look] = field(default_factory=list)
    steps: list[int] = field(default_factory=list)
    """The moments at which a message, a call or a program began."""
    event_moments: list[int] = field(default_factory=list)
    """One for each event of the session. The moment before each is free for the request that led to it."""
    template: Mapping[str, str] = field(default_factory=dict)
    """What the files at these paths are presumed to have held before the session."""
    project: str = ""
    """The folder that holds the student's project."""
    project_guessed: bool = False
    end: int = 0
    """The last moment."""
    surprises: list[Surprise] = field(default_factory=list)
    last_seen: dict[str, int] = field(default_factory=dict)
    """When the log last showed each file whole."""
    worktrees: dict[str, str] = field(default_factory=dict)
    """Each with the folder of which it is a second checkout."""
    changes_by_path: dict[str, list[Change]] = field(default_factory=dict)
    doubts_by_place: dict[str, list[Doubt]] = field(default_factory=dict)

    def worktree_of(self, path: str) -> tuple[str, str] | None:
        """The second checkout that holds a path, and the first."""
        for folder in folders_above(path) if self.worktrees else ():
            if folder in self.worktrees:
                return folder, self.worktrees[folder]
        found = _AGENTS_WORKTREE.match(path) if "worktrees/" in path else None
        return (found[0], found[1]) if found and not f"{self.root}/".startswith(f"{found[0]}/") else None

    def is_worktree(self, folder: str) -> bool:
        """Or the folder in which an agent keeps them."""
        found = self.worktree_of(f"{folder}/*/")
        return found is not None and found[0] in (folder, f"{folder}/*")

    def in_first_checkout(self, path: str) -> str:
        found = self.worktree_of(f"{path}/")
        return found[1] + path[len(found[0]) :] if found else path

    def name_of(self, path: str) -> str:
        """As the project calls it. Work in a worktree is work on the project."""
        return relative(self.in_first_checkout(path), self.project)

    def named_starter(self, path: str) -> str | None:
        lowered = f"/{path}".lower()
        return next((text for name, text in self.starters.items() if lowered.endswith(f"/{name.lower()}")), None)

    def starter_of(self, path: str) -> str | None:
        given = self.template.get(self.in_first_checkout(path)) if self.template else None
        return self.named_starter(path) if given is None else given

    def version(self, path: str, moment: int | None = None) -> Version:
        """The file as it stood at `moment`, or at the end."""
        states = self.history.get(path, [])
        count = len(states) if moment is None else bisect_right(states, moment, key=itemgetter(0))
        since, version = states[count - 1] if count else (0, Version(self.starter_of(path), assumed=True))
        if version.doubt:
            return version
        places = (path, *folders_above(path)) if self.doubts_by_place else ()
        for doubts in (self.edit_doubts, *(self.doubts_by_place.get(place, ()) for place in places)):
            later = bisect_right(doubts, since, key=attrgetter("moment"))
            if later < len(doubts) and (moment is None or doubts[later].moment <= moment):
                return replace(version, doubt=doubts[later])
        return version

    def changes_to(self, *paths: str) -> list[Change]:
        found = [change for path in dict.fromkeys(paths) for change in self.changes_by_path.get(path, ())]
        return sorted(found, key=attrgetter("moment"))

    def step_of(self, moment: int) -> int:
        """The moment at which the step that holds this one began."""
        return self.steps[bisect_right(self.steps, moment) - 1]
