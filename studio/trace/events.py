"""The trace: what happened in a log or a repository, as one ordered list of events.

Paths are relative to the project, with `/`. One that lies outside the project starts with `/` or `../`.
"""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from studio.model.session import Call, Session, Span

if TYPE_CHECKING:
    from studio.trace.replay.model import Change, Timeline

Kind = Literal[
    "command", "tests", "edit", "read", "prompt", "call", "request",
    "denial", "interruption", "plan", "subagent", "commit",
]  # fmt: skip
Words = tuple[str | None, ...]
"""A program and its arguments. `None` is a word whose value the log does not show."""
Outcome = Literal["pass", "fail", "none", "broken", "missing"]
"""`none`: it ran no test. `broken`: it failed without saying that a test did. `missing`: there was no such runner."""


@dataclass(kw_only=True, slots=True, eq=False)
class Event:
    step: int
    """Its place in the order. What one command, one patch or one commit does shares a step."""
    span: Span
    """Where to cite it. A commit has its short hash as the file, and 0 as the line."""
    text: str = ""
    """What to quote: the command, the prompt, the path, the runner's summary line."""
    certain: bool = True
    """False if it may not have happened: a condition may have skipped it, or its result is not shown."""
    call: Call | None = None
    time: float | None = None
    subagent: str | None = None

    @property
    def kind(self) -> Kind | Literal["gap"]:
        return _KIND_OF.get(type(self), "gap")


@dataclass(kw_only=True, slots=True, eq=False)
class CommandRun(Event):
    """One program that started. A call such as `a | b && bash -c c` gives one for each program in it."""

    words: Words
    succeeded: bool | None = None
    fed_by: "CommandRun | None" = None
    """The stage before it in a pipe."""


@dataclass(kw_only=True, slots=True, eq=False)
class TestRun(Event):
    """Its span is the result that shows the outcome."""

    __test__ = False

    runner: str
    outcome: Outcome | None
    """`None` where the log does not show how it ended."""


@dataclass(kw_only=True, slots=True, eq=False)
class Edit(Event):
    path: str
    change: "Change | None" = field(default=None, repr=False)
    """What the replay made of it. A commit's edit has none."""


@dataclass(kw_only=True, slots=True, eq=False)
class Read(Event):
    path: str


@dataclass(kw_only=True, slots=True, eq=False)
class Prompt(Event):
    """Anything that the student said."""


@dataclass(kw_only=True, slots=True, eq=False)
class ToolCall(Event):
    name: str
    inner: dict[str, bool] = field(default_factory=dict)
    """The tools that its script calls, and for each whether it surely ran."""


@dataclass(kw_only=True, slots=True, eq=False)
class ModelRequest(Event):
    tokens: int | None = None


@dataclass(kw_only=True, slots=True, eq=False)
class Denial(Event):
    """A call that the student or the agent's settings refused."""


@dataclass(kw_only=True, slots=True, eq=False)
class Interruption(Event):
    """The student stopped the agent."""


@dataclass(kw_only=True, slots=True, eq=False)
class Plan(Event):
    """The agent wrote or updated a plan or a to-do list."""


@dataclass(kw_only=True, slots=True, eq=False)
class SubagentStart(Event):
    """The agent handed work to another."""

    tokens: int | None = None


@dataclass(kw_only=True, slots=True, eq=False)
class Commit(Event):
    hash: str


@dataclass(kw_only=True, slots=True, eq=False)
class Gap(Event):
    """Any number of events of some kinds may be hidden here. Its text is a noun phrase that says why."""

    hides: frozenset[Kind]
    paths: frozenset[str] | None = None
    """The only files that a hidden edit or read can be of; `None` for any. One that ends in `/` is a folder."""
    suffixes: tuple[str, ...] = ()
    """If given, such a file's name ends in one of these, as for a formatter of one language."""
    words: frozenset[str] | None = None
    """If given, a hidden command is spelled with these: its text is in view, but was not understood."""
    anywhere: bool = False
    """What it hides may lie at any place in the trace, as with a form that leaves out every prompt."""


KINDS: dict[Kind, type[Event]] = {
    "command": CommandRun,
    "tests": TestRun,
    "edit": Edit,
    "read": Read,
    "prompt": Prompt,
    "call": ToolCall,
    "request": ModelRequest,
    "denial": Denial,
    "interruption": Interruption,
    "plan": Plan,
    "subagent": SubagentStart,
    "commit": Commit,
}
EVERYTHING = frozenset(KINDS)
_KIND_OF = {event_type: kind for kind, event_type in KINDS.items()}


@dataclass(slots=True)
class Trace:
    events: list[Event] = field(default_factory=list)
    """In the order of their steps."""
    sessions: list[Session] = field(default_factory=list)
    """The logs that it was read from."""
    other_orders: list[list[Event]] | None = field(default_factory=list)
    """Where the order of its parts is not known, the others that they may have had. `None` for too many to list."""
    timelines: list["Timeline"] = field(default_factory=list)
    """In the trace of one log: each file's versions and each command's output. Its moments are the events' steps."""

    @property
    def gaps(self) -> list[Gap]:
        return [event for event in self.events if isinstance(event, Gap)]
