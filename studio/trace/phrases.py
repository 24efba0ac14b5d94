"""Events and selectors in words."""

from itertools import takewhile

from studio.base.text import clip, listed, one_line
from studio.trace import events as kinds
from studio.trace.citing import as_typed
from studio.trace.events import CommandRun, Commit, Edit, Event, Gap, Read, TestRun, ToolCall
from studio.trace.selectors import Selector
from studio.trace.spelling import is_spelling_of

_WIDTH = 60
# What each kind is called, and what the student did when one occurs.
_NAMES: dict[type[Event], tuple[str, str]] = {
    kinds.Prompt: ("prompt", "gave a prompt"),
    kinds.ToolCall: ("tool call", "made a tool call"),
    kinds.ModelRequest: ("request", "sent a request"),
    kinds.Denial: ("refused call", "had a call refused"),
    kinds.Interruption: ("interruption", "interrupted the agent"),
    kinds.Plan: ("plan", "had the agent plan"),
    kinds.SubagentStart: ("subagent", "started a subagent"),
    kinds.Commit: ("commit", "made commit"),
}
_RUNS = {"pass": "passing run", "fail": "failing run"}
_ENDINGS = {
    "pass": "the tests passed",
    "fail": "a test failed",
    "none": "no test ran",
    "broken": "it failed without naming a failed test",
    "missing": "the runner was not found",
    None: "the log does not show how it ended",
}


def command_text(command: CommandRun) -> str:
    words = " ".join("…" if word is None else f"'{word}'" if " " in word else word for word in command.words)
    return f"{command_text(command.fed_by)} | {words}" if command.fed_by else words


def tool_text(call: ToolCall) -> str:
    return f"{call.name} ({clip(', '.join(call.inner), _WIDTH)})" if call.inner else call.name


def ending(run: TestRun) -> str:
    return _ENDINGS[run.outcome]


def sought(selector: Selector, many: bool = False) -> str:
    """A noun without its article: "edit of src/**", or "edits of src/**"."""
    s = "s" * many
    parts = [f"{_NAMES[kinds.KINDS[kind]][0]}{s}" for kind in selector.event]
    parts += [f"{_RUNS.get(outcome, 'test run')}{s}" for outcome in selector.tests]
    for values, phrase, form in (
        (selector.runs, f"run{s} of", "`{}`"),
        (selector.edits, f"edit{s} of", "{}"),
        (selector.reads, f"read{s} of", "{}"),
        (selector.tool, f"call{s} of", "{}"),
        (selector.prompt, f"prompt{s} with", '"{}"'),
        (selector.message, f"commit{s} with", '"{}"'),
    ):
        parts += [f"{phrase} {listed(map(form.format, values), 'or')}"] if values else []
    return listed(parts, "or")


def is_commit(event: Event) -> bool:
    return isinstance(event, CommandRun) and bool(event.words) and bool(is_spelling_of(("git", "commit"), event.words))


class Phrases:
    """A place is a bare line where there is one log, and names its file where there are several."""

    def __init__(self, several_files: bool) -> None:
        self._several_files = several_files

    @staticmethod
    def of(trace: kinds.Trace) -> "Phrases":
        return Phrases(sum(len(session.lines) for session in trace.sessions) > 1)

    def place(self, event: Event) -> str:
        span = event.span
        if isinstance(event, Commit):
            return f'{span.file} ("{clip(event.text.strip().partition(chr(10))[0], _WIDTH)}")'
        if not span.line:
            return f"in commit {span.file}"
        return f"at {span.file.rpartition('/')[2]}:{span.line}" if self._several_files else f"at line {span.line}"

    def _words(self, event: Event) -> tuple[str, str]:
        if is_commit(event):
            return "the commit", "committed"
        if isinstance(event, CommandRun):
            shown = f"`{clip(one_line(command_text(event)), _WIDTH)}`"
            if typed := as_typed(event):
                known = takewhile(lambda word: word and word in typed, event.words)
                start = " ".join([*filter(None, known), "…"])
                shown = f"`{clip(one_line(start), _WIDTH)}` in `{clip(one_line(typed), _WIDTH)}`"
            return shown, f"ran {shown}"
        if isinstance(event, TestRun):
            name = _RUNS.get(event.outcome or "", "test run")
            return f"the {name}", f"had a {name}"
        if isinstance(event, Edit):
            return f"the edit of {event.path}", f"edited {event.path}"
        if isinstance(event, Read):
            return f"the read of {event.path}", f"read {event.path}"
        if isinstance(event, ToolCall):
            return f"the call of {tool_text(event)}", f"called {tool_text(event)}"
        if isinstance(event, Gap):
            return "what may be hidden", "may have done so"
        name, action = _NAMES[type(event)]
        return name if isinstance(event, Commit) else f"the {name}", action

    def noun(self, event: Event) -> str:
        """Such as "the edit of src/a.py at line 47"."""
        return f"{self._words(event)[0]} {self.place(event)}"

    def action(self, event: Event) -> str:
        """Such as "You edited src/a.py at line 47"."""
        return f"You {self._words(event)[1]} {self.place(event)}"

    def doubt(self, event: Event) -> str:
        """A sentence on why this leaves a question open."""
        if isinstance(event, Gap):
            where = "" if event.anywhere or not event.span.line else f" ({self.place(event).removeprefix('at ')})"
            return f"The answer could be hidden by {event.text}{where}."
        if not event.certain and not event.span.line:
            return f"It turns on commit {event.span.file}, which may be staff's: the rubric has no `staff_authors`."
        if not event.certain:
            return f"It is not clear whether {self.noun(event)} really happened."
        if isinstance(event, TestRun):
            return f"It turns on {self.noun(event)}, but {ending(event)}."
        if isinstance(event, kinds.Prompt | Commit) and event.text:
            return f"That is only the start of a longer word in {self.noun(event)}."
        if isinstance(event, kinds.ModelRequest | kinds.SubagentStart):
            return f"It does not say how many tokens {self.noun(event)} used."
        return f"It turns on {self.noun(event)}, and the log does not show enough of that."
