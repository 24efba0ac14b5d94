"""The dissection table, with what the log shows filled in. A student's citations are graded, so each is exact."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from studio.base.text import one_line, printable, strip_escapes
from studio.model.session import Action, Call, Command, Event, FileEdit, FileRead, Message, Note, Session, Span
from studio.viewer.cards import outcome_of
from studio.viewer.marks import Marks
from studio.viewer.steps import Step, is_agent_call, is_said, steps_of
from studio.viewer.wording import command_outcome, edit_diff, place

_QUOTATION_WIDTH = 110
_MOST_SOURCES = 4
_MARKUP = re.compile(r"[\\`*<>\[\]&~$]|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])")
# A quotation ends where it would stop being the log's own text, or could not be put in a table cell.
_UNQUOTABLE = re.compile(r"\[REDACTED|\\\||\t")
_COLOUR = re.compile(r"\x1b\[[0-9;]{0,30}m")
_SOURCES = {"human": "my message", "system": "the system message", "developer": "a developer message"}
_LISTING = re.compile(r"\s{0,12}\d{1,9}(?:\t|→|: |\| )|<(?:path|type)>.*|</?\w{1,40}>")


def table_rows(session: Session, marks: Marks, columns: Sequence[str]) -> Iterator[str]:
    """The first five columns are filled in. The rest are the student's work."""
    yield _row([_plain(name) for name in columns])
    yield "|" + "---|" * len(columns)
    for cells in _Table(session, marks).rows():
        yield _row([*cells, *[""] * len(columns)][: len(columns)])


def _row(cells: list[str]) -> str:
    return "|" + "|".join(f" {cell} ".replace("|", "\\|") if cell else " " for cell in cells) + "|"


def _plain(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", one_line(text))


def quotation(text: str) -> str:
    """The start of the first line, as a code span that holds nothing but the log's own characters."""
    whole = text.strip()
    line = _UNQUOTABLE.split(whole[:1000].partition("\n")[0], maxsplit=1)[0]
    line = "".join(takewhile(lambda character: printable(character) == character, line))
    if len(line) > _QUOTATION_WIDTH:
        line = line[:_QUOTATION_WIDTH].rpartition(" ")[0] or line[:_QUOTATION_WIDTH]
    if not (line := line.strip()):
        return ""
    ticks = "`" * (1 + max(map(len, re.findall("`+", line)), default=0))
    padded = f" {line} " if "`" in line or line.endswith("\\") else line
    return f"{ticks}{padded}{ticks}" + (" …" if line != whole else "")


class _Table:
    def __init__(self, session: Session, marks: Marks) -> None:
        self.session, self.marks = session, marks
        self.fresh: list[str] = []
        """What has come in since the model last acted."""

    def _place(self, span: Span) -> str:
        return _plain(place(span, self.session.file))

    def rows(self) -> Iterator[list[str]]:
        for step in steps_of(self.session):
            yield from self._step_rows(step)

    def _step_rows(self, step: Step) -> Iterator[list[str]]:
        has_calls = any(map(is_agent_call, step.events))
        context, replied = "", False
        for index, event in enumerate(step.events):
            following = step.events[index + 1 : index + 50]
            is_answer = is_said(event, "agent") and not (has_calls if step.request else any(map(_is_work, following)))
            if is_agent_call(event) or is_answer:
                context = context if replied and step.request else self._take_context()
                replied = True
                ending = step.ending if step.request else _unmarked_ending(event, following)
                yield self._reply_row(event, step, context, ending)
            elif isinstance(event, Call):
                who = "Typed by me" if event.by_human else "In a subagent"
                yield [self._location(event), who, _asked(event), self._returned(event), "Outside the main loop"]
            elif isinstance(event, Note) and event.kind == "gap":
                yield [
                    self._place(event.span),
                    self._take_context(),
                    f"Hidden: {_plain(event.text)}",
                    "Not shown",
                    "Not shown",
                ]
            self._remember(event)
        if step.request and not replied:
            yield [f"{step.title}, {self._place(step.request.span)}", self._context(), "None", "None", step.ending]

    def _reply_row(self, event: Event, step: Step, context: str, ending: str) -> list[str]:
        lead = f"{step.title}, " if step.request else ""
        if isinstance(event, Call):
            return [lead + self._location(event), context, _asked(event), self._returned(event), ending]
        return [lead + self._place(event.span), context, "None", "None (the agent's own message)", ending]

    def _remember(self, event: Event) -> None:
        if isinstance(event, Call) and event.result and event.subagent is None:
            self.fresh.append(f"the earlier result ({self._place(event.result.span)})")
        elif isinstance(event, Message) and event.subagent is None and event.role in _SOURCES:
            self.fresh.append(f"{_SOURCES[event.role]} ({self._place(event.span)})")

    def _context(self) -> str:
        sources = list(dict.fromkeys(self.fresh))[-_MOST_SOURCES:]
        text = ", ".join(sources) or "nothing new is shown"
        return text[0].upper() + text[1:]

    def _take_context(self) -> str:
        context, self.fresh = self._context(), []
        return context

    def _location(self, call: Call) -> str:
        printed = [action.span for action in call.actions if isinstance(action, Command) and action.span]
        spans = [call.span, *printed, *([call.result.span] if call.result else [])]
        return ", ".join(dict.fromkeys(map(self._place, spans)))

    def _returned(self, call: Call) -> str:
        commands = [action for action in call.actions if isinstance(action, Command)]
        if commands:
            telling = self.marks.telling.get(id(call), "")
            return "; ".join(
                _with_outcome(_telling_line(each.output, telling, last=bool(each.exit_code)), command_outcome(each))
                for each in commands
            )
        if not call.result:
            return "The log shows no result"
        return _with_outcome(_telling_line(call.result.text, "", last=False), outcome_of(call))


def _with_outcome(line: str, outcome: str) -> str:
    # Only the text between two colour codes is in the log as it is seen.
    quoted = quotation(max(_COLOUR.split(line), key=len))
    if quoted and outcome not in line:
        return f"{quoted} ({outcome})"
    return quoted or outcome.capitalize() or "Empty"


def _is_work(event: Event) -> bool:
    return is_agent_call(event) or (isinstance(event, Note) and event.kind == "gap")


def _unmarked_ending(event: Event, following: list[Event]) -> str:
    if not isinstance(event, Call):
        return "Stop: the agent answered and made no further call"
    goes_on = any(_is_work(each) or is_said(each, "agent") for each in following)
    return "Continue: the agent went on" if goes_on else "Stop: nothing more from the agent in this turn"


def _telling_line(text: str, telling: str, *, last: bool) -> str:
    """The line that gives the check's outcome, else an error's last line, else the first with content."""
    lines = [line for line in text.split("\n") if line.strip()]
    if telling and (found := next((line for line in lines if one_line(strip_escapes(line)) == telling), None)):
        return found
    for line in reversed(lines) if last else lines:
        listed = _LISTING.match(line)
        if content := line[listed.end() if listed else 0 :].strip():
            return content
    return ""


def _asked(call: Call) -> str:
    details = [detail for action in call.actions if (detail := _action(action, call))]
    return _plain(call.name) + (": " + "; ".join(details) if details else _first_argument(call))


def _first_argument(call: Call) -> str:
    values = call.arguments.values() if isinstance(call.arguments, dict) else [call.arguments]
    text = next((quoted for value in values if isinstance(value, str) and (quoted := quotation(value))), "")
    return f": {text}" if text else ""


def _action(action: Action, call: Call) -> str:
    if isinstance(action, Command):
        return "" if action.implied else quotation(action.text)
    if not isinstance(action, FileRead | FileEdit):
        return ""
    name = quotation(re.split(r"[/\\]", action.path)[-1])
    if isinstance(action, FileRead):
        return name
    if not re.search("(?i)edit|writ|replace|patch|update|create", call.name):
        name = f"edit {name}"
    added = (row[1:] for row in _asked_change(action).split("\n") if row.startswith("+") and row[1:].strip())
    line = next(added, "").strip()
    # A line that a screen wrapped was put together by us, so it is no quotation.
    recorded = isinstance(call.arguments, dict) or line in f"{call.arguments} {call.result and call.result.text}"
    return f"{name}, new text {new}" if recorded and (new := quotation(line)) else name


def _asked_change(edit: FileEdit) -> str:
    """From the call's own arguments where it has them: the whole file may come from elsewhere in the log."""
    return edit_diff(replace(edit, before=None, after=None) if edit.replacements else edit)
