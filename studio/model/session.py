"""One agent's run, in the same shape whichever program wrote it.

`None` always means "the log does not say". A reader never fills a field with a guess.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal


@dataclass(frozen=True, slots=True)
class Span:
    """Physical lines of a file as handed in, counted from 1, both ends included."""

    file: str
    line: int
    end: int

    def overlaps(self, other: "Span") -> bool:
        return self.file == other.file and self.line <= other.end and other.line <= self.end


@dataclass(slots=True)
class Command:
    """A shell command that a call asked for."""

    text: str
    """Empty where the log shows a command's result but not the command."""
    outcome: Literal["finished", "not-run", "unknown"] = "unknown"
    """`not-run`: denied or rejected before it started. `unknown`: no result, interrupted or still running."""
    output: str = ""
    """What the command itself printed, without the agent program's wrapping."""
    exit_code: int | None = None
    cwd: str | None = None
    """Where it started: absolute, or relative to `Session.cwd`. `None` is the session's directory."""
    persistent_shell: bool = False
    """With no `cwd`, it starts where the last command's `cd` left off."""
    truncated: bool = False
    mixed: bool = False
    """The output may also hold text that a script printed around it."""
    implied: bool = False
    """The log says that it was done, but not in these words, so `text` cannot be quoted."""
    dialect: Literal["posix", "powershell"] = "posix"
    span: Span | None = None
    """Where the output is, when that is not the call's result."""


@dataclass(slots=True)
class Replacement:
    old: str
    new: str
    everywhere: bool = False


@dataclass(slots=True)
class FileEdit:
    """A change through an edit tool. With no `after` and no `replacements`, what changed is not shown."""

    path: str
    applied: bool | None = None
    replacements: list[Replacement] = field(default_factory=list)
    """In order. A diff gives one for each hunk, context lines included."""
    before: str | None = None
    after: str | None = None
    """The whole file, where the log holds it."""
    created: bool = False
    deleted: bool = False
    moved_to: str | None = None
    approximate: bool = False
    """The text was rebuilt from a wrapped screen or a hand copy, so its white space may be off."""


@dataclass(slots=True)
class FileRead:
    path: str
    content: str | None = None
    """The whole file without line numbers; `None` for a partial, failed or collapsed read."""


@dataclass(slots=True)
class Unseen:
    """Work that happened here but that the log hides or that we do not understand."""

    what: str
    """A noun phrase for a verdict's reason, such as "2 collapsed shell commands"."""
    may_run: bool = True
    may_edit: bool = True
    may_talk: bool = False
    """Whole turns may be missing, with their prompts, requests and calls: the log is cut, forked or damaged here."""
    paths: tuple[str, ...] | None = None
    """The only files that it can have edited, as the call names them; `None` for any."""
    in_view: bool = False
    """The call's name and arguments are all that it was asked to do, and only its effect is not known."""


Action = Command | FileEdit | FileRead | Unseen


@dataclass(slots=True, kw_only=True)
class Located:
    span: Span
    echoes: list[Span] = field(default_factory=list)
    """Other places where the log repeats the same thing. Citing one is as good as citing `span`."""


@dataclass(slots=True, kw_only=True)
class Result(Located):
    text: str
    """As the model received it."""
    is_error: bool | None = None


@dataclass(slots=True, kw_only=True)
class BaseEvent(Located):
    request: int | None = None
    """The main-loop request that produced it (agent text, calls) or that first sent it (other messages)."""
    id: str | None = None
    time: float | None = None
    """Seconds since the epoch."""
    subagent: str | None = None
    """Which subagent it belongs to; `None` for the main agent."""


Role = Literal["system", "developer", "human", "injected", "agent", "reasoning"]


@dataclass(slots=True, kw_only=True)
class Message(BaseEvent):
    role: Role
    text: str
    attached: tuple[str, ...] = ()
    """The files that a prompt names with `@`, where the log shows that the model was given them."""


@dataclass(slots=True, kw_only=True)
class Call(BaseEvent):
    """A tool call with its result. `actions` say what it did, in words that belong to no agent."""

    name: str
    arguments: Any = None
    """As the model sent them, parsed when they are JSON."""
    result: Result | None = None
    actions: list[Action] = field(default_factory=list)
    """Empty for a tool that touches neither files nor a shell."""
    by_human: bool = False
    """The person typed it (`!command`); it is a run, but not one of the agent's tool calls."""
    spawned: list[str] = field(default_factory=list)
    """Ids of the subagents that it started."""
    spawned_tokens: dict[str, int] = field(default_factory=dict)
    """What each of those used, where its own log says."""
    inner: dict[str, bool] = field(default_factory=dict)
    """For a script that calls other tools: their names, and for each whether it surely ran."""
    may_repeat: bool = False
    """It may be another call shown a second time, which could not be matched with it."""
    denied: bool = False
    """The student or the agent's settings refused it."""
    purpose: Literal["plan", "subagent"] | None = None
    """For a tool that keeps a plan or a to-do list, or that hands work to a subagent."""


@dataclass(slots=True, kw_only=True)
class Note(BaseEvent):
    """A record that is neither a message nor a call."""

    kind: Literal["compaction", "feedback", "turn-end", "interruption", "rewind", "plan", "gap", "unknown"]
    """`rewind`: turns were taken back, though what ran in them still ran. `gap`: work hidden outside any one call.
    `unknown`: a record that we do not understand."""
    text: str
    unseen: Unseen | None = None
    """Set when what is hidden or not understood could have run a command or changed a file."""
    rating: Literal["positive", "negative"] | None = None


Event = Message | Call | Note


@dataclass(slots=True)
class SentMessage:
    role: str
    text: str
    call_id: str | None = None


@dataclass(slots=True)
class Request:
    """One request of the main loop to the model."""

    number: int
    span: Span
    failed: bool = False
    stop_reason: str | None = None
    sent: list[SentMessage] | None = None
    """The whole input, only in forms that record every request in full."""
    tools: list[str] | None = None
    settings: dict[str, Any] = field(default_factory=dict)
    tokens: int | None = None
    """Input, cached or not, and output."""


@dataclass(slots=True)
class Session:
    file: str
    format: str
    lines: dict[str, list[str]]
    """The physical lines of the log and of its subagents' files."""
    events: list[Event] = field(default_factory=list)
    """In the order they happened, subagents' events at the place where they ran."""
    requests: list[Request] | None = None
    """`None` where the form does not mark requests."""
    calls_countable: bool = True
    """False where the form hides some of the calls, or they are not understood."""
    agent: str | None = None
    agent_version: str | None = None
    model: str | None = None
    id: str | None = None
    parent_id: str | None = None
    """Set in a subagent's own file: the session that started it, or "" if the file does not say which."""
    forked_from: str | None = None
    """Set in a log that holds only what came after a fork: the session that holds the rest."""
    inherited_lines: int = 0
    """A forked subagent's file starts with this many lines that copy its parent."""
    started: float | None = None
    date: str | None = None
    cwd: str | None = None
    provenance: Literal["student", "practice", "teacher"] = "student"
    tools: list[str] | None = None
    """The tools offered to the model, where the log lists them."""
    tool_spans: list[Span] = field(default_factory=list)
    tool_names_only: bool = False
    """The list has names but no definitions."""
    damaged: bool = False
    """Some line of the log could not be read, so its totals may be too low."""
    prompts_shown: bool = True
    """False where the form leaves out what the student said."""
    leaves_out: tuple[Literal["tests", "read", "denial", "interruption"], ...] = ()
    """What can happen in this agent without leaving any sign in this form."""
    hand_copied: bool = False
    """A person copied it from a screen, so something absent may just have been left out."""
    hides_workdir: bool = False
    """A call can choose the directory that its command starts in, and the form leaves that out."""
    remedy: str | None = None
    """For a form that hides evidence: exactly which file or keys give a usable log."""
    warnings: list[str] = field(default_factory=list)

    def calls(self) -> Iterator[Call]:
        return (event for event in self.events if isinstance(event, Call))

    def messages(self, *roles: Role) -> Iterator[Message]:
        """The main loop's messages in these roles."""
        return (
            event
            for event in self.events
            if isinstance(event, Message) and event.role in roles and event.subagent is None
        )

    @property
    def request_count(self) -> int | None:
        return None if self.requests is None else len(self.requests)

    @property
    def keeps_white_space(self) -> bool:
        """The forms that mark no requests are mostly screens and exports, which wrap and trim."""
        return self.requests is not None

    @property
    def tool_call_count(self) -> int | None:
        if not self.calls_countable or any(call.may_repeat for call in self.calls()):
            return None
        return sum(call.subagent is None and not call.by_human for call in self.calls())

    @property
    def system_prompt_visible(self) -> bool:
        return any(message.text for message in self.messages("system", "developer"))

    @property
    def tool_list_visible(self) -> bool:
        return self.tools is not None and not self.tool_names_only
