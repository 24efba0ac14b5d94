"""The Markdown that OpenCode's `/export` saves. Its fences are never lengthened, so output can look like structure."""

import re

from studio.model.session import Call, Event, Message, Result, Session, Unseen
from studio.trace.agents.opencode import wording
from studio.trace.readers.builder import Builder
from studio.trace.readers.calls import notice_powershell
from studio.trace.readers.source import Source
from studio.trace.readers.text.blocks import FENCE, TextBlock, body_of, message, with_remedy
from studio.trace.readers.text.recognition import log_start
from studio.trace.readers.text.shares import header_field, local_date
from studio.trace.readers.tools import actions_for
from studio.trace.readers.values import parsed, string

NAME = "OpenCode Markdown exports"
_REMEDY = (
    'This export hides some of what OpenCode did. Type /export again with "Include tool details" ticked, or run '
    "`opencode session list`, then `opencode export ses_... > session.json`."
)

_HEADING = re.compile(r"## (?:User|Assistant(?: \((.{1,200})\))?)\s*$")
_TOOL = re.compile(r"(?:\*\*)?Tool: ([\w.-]{1,100})(?:\*\*)?\s*$")
_TYPED = "The following tool was executed by the user"
_MOST_FENCES_IN_OUTPUT = 200


def _start(source: Source) -> int | None:
    if "**Created:**" not in source.head:
        return None
    return log_start(source, lambda row: row.startswith("**Session ID:** ses_"))


def recognises(source: Source) -> bool:
    return _start(source) is not None and "\n## User" in source.head


def read(source: Source) -> Session:
    out = Builder(source, "opencode-markdown", "OpenCode")
    out.session.id = header_field(source.head, "Session ID")
    out.session.date = local_date(header_field(source.head, "Created"))
    document = _Document(body_of(source, _start(source) or 0))
    unprompted = False
    while heading := document.next_heading():
        first, is_user = document.position - 1, heading[0].startswith("## User")
        events = document.section(is_user=is_user)
        section = document.body.part(first, document.position).trimmed(also=("---",))
        if not is_user:
            _add_step(out, section, events, (heading[1] or "").split(" · "), unprompted=unprompted)
        unprompted = is_user and section.part(1).text in ("", _TYPED)
        if is_user and not unprompted:
            out.message("human", section.part(1).text, section.span)
    notice_powershell(out.session)
    return with_remedy(out.finish(), _REMEDY)


def _add_step(out: Builder, section: TextBlock, events: list[Event], about: list[str], *, unprompted: bool) -> None:
    """A `!command` is exported as an empty prompt and a step with one shell call."""
    if about[0] == "Compaction":
        out.compaction(section.part(1).text, section.span)
        return
    if unprompted and len(events) == 1 and isinstance(typed := events[0], Call) and typed.name == "bash":
        typed.by_human = True
    else:
        out.session.model = out.session.model or next(iter(about[1:]), None)
        number = out.request(section.span).number
        for event in events:
            event.request = number
    out.session.events += events


class _Document:
    """Read from top to bottom, because what a row means depends on whether a tool's output is open."""

    def __init__(self, body: TextBlock) -> None:
        self.body = body
        self.rows = [row.rstrip() for row in body.rows]
        self.position = 0

    def _row(self, index: int) -> str:
        return self.rows[index] if 0 <= index < len(self.rows) else ""

    def _heading(self, index: int) -> re.Match[str] | None:
        return _HEADING.match(self._row(index)) if self._row(index - 2) == "---" else None

    def next_heading(self) -> re.Match[str] | None:
        while self.position < len(self.rows):
            self.position += 1
            if heading := self._heading(self.position - 1):
                return heading
        return None

    def section(self, *, is_user: bool) -> list[Event]:
        events: list[Event] = []
        text_start, quoting, in_doubt = self.position, False, False
        while self.position < len(self.rows) and not self._heading(self.position):
            row = self.rows[self.position]
            if is_user or not (tool := _TOOL.match(row)) or not (row.startswith("**") or quoting):
                quoting ^= bool(FENCE.match(row))
                self.position += 1
                continue
            events += self._said(text_start)
            call, clear_end = self._call(tool[1])
            if quoting or in_doubt:
                call.result, call.actions = None, [Unseen("a tool call that may be only quoted text")]
            in_doubt |= not clear_end
            events.append(call)
            text_start = self.position
        return events + self._said(text_start)

    def _said(self, start: int) -> list[Message]:
        block = self.body.part(start, self.position).trimmed(also=("---",))
        is_thought = block.head == "_Thinking:_" and self._row(self.position).startswith("**Tool")
        return [message("reasoning" if is_thought else "agent", block)] if block.rows else []

    def _call(self, name: str) -> tuple[Call, bool]:
        """The call, and whether it is certain where its output ends."""
        start = self.position
        self.position += 1
        given = None
        if self._opens("**Input:**"):
            given = self._take(self.body.find(lambda row: row.startswith("```"), self.position))
        call = Call(
            span=self.body.part(start, self.position).span, name=name, arguments=parsed(given.text) if given else None
        )
        failed, clear_end = self._opens("**Error:**"), True
        if failed or self._opens("**Output:**"):
            label, (end, clear_end) = self.position - 2, self._output_end()
            text = "\n".join(self._take(end).rows)
            call.result = Result(span=self.body.part(label, self.position).span, text=text, is_error=failed)
        arguments = call.arguments if isinstance(call.arguments, dict) else {}
        call.actions = actions_for(name, arguments, call.result.text if call.result else None, failed, wording.ending)
        return call, clear_end and "**Tool" not in string(arguments.get("command"))

    def _opens(self, label: str) -> bool:
        """Steps past `label` and its fence, if they come next."""
        index = self.position + (not self._row(self.position))
        if self._row(index) != label or not self._row(index + 1).startswith("```"):
            return False
        self.position = index + 2
        return True

    def _take(self, fence: int) -> TextBlock:
        content = self.body.part(self.position, fence)
        self.position = min(fence + 1, len(self.rows))
        return content

    def _output_end(self) -> tuple[int, bool]:
        """The first fence that closes no inner one and is followed by the document's own structure."""
        inner, first_bare, index = False, None, self.position - 1
        for _ in range(_MOST_FENCES_IN_OUTPUT):
            index = self.body.find(lambda row: row.startswith("```"), index + 1)
            if index == len(self.rows):
                break
            bare = self.rows[index] == "```"
            if bare and not inner and self._structure_follows(index):
                return index, True
            if bare and first_bare is None and not self._row(index + 1):
                first_bare = index
            inner = not (inner and bare)
        return index if first_bare is None else first_bare, False

    def _structure_follows(self, fence: int) -> bool:
        following = self._row(fence + 2)
        if following == "---":
            return fence + 4 >= len(self.rows) or bool(self._heading(fence + 4))
        return fence + 2 >= len(self.rows) or following.startswith("**Tool: ")
