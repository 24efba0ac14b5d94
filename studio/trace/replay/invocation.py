"""One simple command as its handler sees it, and the output that the handler gives back."""

import posixpath
import re
from collections.abc import Callable, Container, Iterable
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase

from studio.base import limits
from studio.base.text import clip, one_line
from studio.model.session import Call, Command
from studio.trace.replay.mentions import spelled_in
from studio.trace.replay.model import Doubt, Execution, Launch, Version
from studio.trace.replay.paths import resolve
from studio.trace.replay.workspace import Workspace

Argument = str | None
"""`None` for one whose value we cannot know."""

NOT_UNDERSTOOD = "has an effect that is not understood"
GLOB = re.compile(r"\*+")


@dataclass(slots=True)
class Stream:
    """What a command printed, as far as can be told without running it, and whether it succeeded."""

    text: str | None = None
    succeeded: bool | None = True
    executions: tuple[Execution, ...] = ()
    literals: tuple[str, ...] = ()
    foreign: bool = False
    assumed: bool = False

    def then(self, other: "Stream") -> "Stream":
        text = None if self.text is None or other.text is None else self.text + other.text
        return Stream(
            text if len(text or "") <= limits.SOURCE_BYTES else None,
            other.succeeded,
            self.executions + other.executions,
            self.literals + other.literals,
            self.foreign or other.foreign,
            self.assumed or other.assumed,
        )

    @staticmethod
    def of(version: Version) -> "Stream":
        text = version.known
        unexplained = text is None and not version.output_of
        shown = (text,) if text and not version.output_of else ()
        return Stream(text, True, version.output_of, shown, unexplained, version.assumed)


@dataclass(slots=True)
class Context:
    """The state of a shell, part way through one tool call."""

    workspace: Workspace
    call: Call
    command: Command
    cwd: str | None
    variables: dict[str, Argument] = field(default_factory=dict)
    earlier_directories: list[str | None] = field(default_factory=list)
    at_exit: list["Invocation"] = field(default_factory=list)
    """The `trap` commands that wait for the shell to end."""
    certain: bool = True
    ends_well: bool = False
    """The script or pipeline at hand is known to have succeeded."""
    stops_on_error: bool = False
    """As after `set -e`."""
    pipes_fail: bool = False
    """As after `set -o pipefail`."""
    exited: bool = False
    may_have_exited: bool = False
    may_have_jumped: bool = False
    """A `break`, `continue` or `return` may have skipped the rest of the loop or function."""
    depth: int = 0
    launch: Launch | None = None
    """The program at hand."""
    in_script: bool = False
    """The commands come from a file or from code, and were not typed in the call."""


@dataclass(slots=True)
class Invocation:
    context: Context
    program: str
    """Without its directory or `.exe`."""
    arguments: list[Argument]
    environment: dict[str, Argument]
    stdin: Stream | None
    interpret: Callable[["Invocation", str, bool], Stream]
    """Replays a nested command line, as PowerShell if the flag is set."""
    dispatch: Callable[["Invocation"], Stream]
    """Replays another program, such as the module behind `python -m`."""

    @property
    def workspace(self) -> Workspace:
        return self.context.workspace

    def path(self, argument: Argument) -> str | None:
        return resolve(self.context.cwd, argument)

    def has(self, *options: str) -> bool:
        """`-i` is also found in `-pi` and `-i.bak`."""
        for argument in filter(None, self.arguments):
            cluster = re.match(r"-([A-Za-z0-9]+)", argument)
            letters = {f"-{letter}" for letter in cluster[1]} if cluster else set()
            if any(option in letters or option == argument.partition("=")[0] for option in options):
                return True
        return False

    def operands(self, valued: Container[str] = ()) -> list[Argument]:
        """The arguments that are neither options nor the values of the `valued` ones."""
        return [
            argument
            for argument, previous in zip(self.arguments, [None, *self.arguments], strict=False)
            if (argument is None or not argument.startswith("-")) and (previous or "") not in valued
        ]

    def complained(self) -> bool:
        """The program reported an error under its own name, as `sed: …` and `bash: cd: …` do."""
        output = self.context.command.output
        return f"{self.program}: " in output and bool(
            re.search(rf"(?m)^(?:\S{{1,80}}: ?(?:line \d+: )?)?{re.escape(self.program)}: ", output)
        )

    def found_no(self, program: Argument) -> bool:
        """The shell said that there is no such program."""
        output, name = self.context.command.output, re.escape((program or "")[:200])
        refusal = rf"(?m)(?:^|: ){name}: (?:command )?not found$|command not found: {name}$|'{name}' is not recognized"
        if "/" in name:
            refusal += rf"|sh:(?: line)?(?: ?\d+:)? (?:{name}: No such file|no such file or directory: {name}$)"
        complains = any(words in output for words in ("not found", "not recognized", "o such file"))
        return bool(name and complains and re.search(refusal, output))

    def write(self, path: str | None, version: Version, certain: bool = True) -> None:
        if path is None:
            self.may_change(None)
        elif GLOB.search(path):
            self.may_change([path])
        elif not path.startswith("/dev/"):
            self.workspace.write(path, version, self.context.call, "shell", certain and self.context.certain)

    def read(self, path: str | None, certain: bool = True) -> Version:
        if path is None or GLOB.search(path):
            self.may_read(None if path is None else [path])
        elif not path.startswith("/dev/") and not self.context.in_script:
            missing = f"{posixpath.basename(path)}: No such file" in self.context.command.output
            if not missing and (path not in self.workspace.files_in or path in self.workspace.originals):
                self.workspace.look(path, self.context.call, certain and self.context.certain)
        return self.workspace.get(path)

    def _doubt(self, places: Iterable[str] | None) -> Doubt:
        """A glob stands for its folder and its ending."""
        call, named = self.context.call, None if places is None else list(places)
        what = f"the command `{clip(one_line(self.context.command.text[:400]), 80)}`, whose effect is not understood"
        doubt = Doubt(what, call.span, 0, by_program=True, call=call)
        if named is None:
            return doubt
        folders = (posixpath.dirname(GLOB.split(place)[0]) if GLOB.search(place) else place for place in named)
        endings = [GLOB.split(place)[-1] if GLOB.search(place) else "" for place in named]
        return replace(doubt, places=tuple(folders), suffixes=tuple(endings) if all(endings) else ())

    def may_change(
        self, places: Iterable[str] | None, suffixes: tuple[str, ...] = (), layout_only: bool = False
    ) -> None:
        doubt = self._doubt(places)
        self.workspace.doubt(replace(doubt, suffixes=suffixes or doubt.suffixes), layout_only)

    def may_change_at_least(self, places: Iterable[str]) -> None:
        self.workspace.doubt(replace(self._doubt(places), may_stray=True))

    def may_read(self, places: Iterable[str] | None) -> None:
        if not self.context.in_script:
            named = ["/"] if places is None else list(places)
            copies = [copy for copy in self.workspace.originals if any(_may_name(each, copy) for each in named)]
            originals = [each for path in (*named, *copies) for each in self.workspace.originals_of(path)]
            for doubt in map(self._doubt, [named, originals] if originals else [named]):
                self.workspace.doubt(replace(doubt, may_edit=False, also_hides=frozenset({"read"})))

    def note_copies(self) -> None:
        """For a program that is given its sources and then their target, which may be a folder."""
        *sources, target = [self.path(operand) for operand in self.operands()] or [None]
        if target is None or None in sources or self.has("-t", "--target-directory"):
            self.may_read(None if None in sources else filter(None, [*sources, target]))
            return
        for source in map(str, sources):
            if GLOB.search(source):
                self.workspace.note_copy(posixpath.dirname(GLOB.split(source)[0]), target)
            else:
                self.workspace.note_copy(source, f"{target}/{posixpath.basename(source)}")
                if target not in self.workspace.files_in or not self.workspace.is_file(source):
                    self.workspace.note_copy(source, target)

    def start(self, script: Argument = None, irregular: str | None = None) -> Execution:
        name = posixpath.basename(script.replace("\\", "/")) if script else None
        context = self.context
        execution = Execution(
            self.workspace.tick(),
            context.call,
            context.command.text,
            self.path(script),
            name,
            context.certain,
            irregular,
            launch=context.launch,
        )
        self.workspace.timeline.executions.append(execution)
        return execution

    def runs_other_code(self) -> Stream:
        """For a program that could run the check or the tests, and print their output."""
        return Stream(None, None, (self.start(irregular=NOT_UNDERSTOOD),))

    def not_understood(self) -> Stream:
        """For a program that could have run or changed anything."""
        stream = self.runs_other_code()
        self.may_change(None)
        return stream

    def not_parsed(self, text: str | None = None) -> Stream:
        """For a command line, or this part of it, that cannot be taken apart, so that its programs are not known."""
        stream = self.runs_other_code()
        doubt, text = self._doubt(None), self.context.command.text if text is None else text
        self.workspace.doubt(doubt if self.context.in_script else spelled_in(doubt, text))
        return stream


def _may_name(place: str, path: str) -> bool:
    """`place` is a file, a folder or a glob."""
    return fnmatchcase(path, place) or path.startswith(f"{place}/")


Handler = Callable[[Invocation], Stream]
