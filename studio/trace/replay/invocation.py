"""One simple command as its handler sees it, and the output that the handler gives back."""

import posixpath
import re
from collections.abc import Callable, Container
from dataclasses import dataclass, field

from studio.base import limits
from studio.base.text import clip, one_line
from studio.model.session import Call, Command
from studio.trace.replay.model import Execution, Version
from studio.trace.replay.paths import resolve
from studio.trace.replay.workspace import Workspace

Argument = str | None
"""`None` for one whose value we cannot know."""

NOT_UNDERSTOOD = "has an effect that is not understood"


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
    exited: bool = False
    depth: int = 0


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

    def write(self, path: str | None, version: Version, certain: bool = True) -> None:
        if path is None:
            self.not_understood()
        elif not path.startswith("/dev/"):
            self.workspace.write(path, version, self.context.call, "shell", certain and self.context.certain)

    def described(self) -> str:
        return f"the command `{clip(one_line(self.context.command.text), 80)}`, whose effect is not understood"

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
        )
        self.workspace.timeline.executions.append(execution)
        return execution

    def not_understood(self) -> Stream:
        """For a command that could have run or changed anything."""
        execution = self.start(irregular=NOT_UNDERSTOOD)
        self.workspace.doubt(self.described(), self.context.call.span)
        return Stream(None, None, (execution,))


Handler = Callable[[Invocation], Stream]
