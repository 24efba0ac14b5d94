"""Aider's .aider.chat.history.md: every run in one file, with commands and edits but no command's output."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Literal

from studio.model.session import Call, Command, FileEdit, Replacement, Result, Session, Span
from studio.trace.readers.builder import Builder
from studio.trace.readers.calls import commands, mark_denied, notice_powershell
from studio.trace.readers.source import Source
from studio.trace.readers.text.blocks import FENCE, TextBlock, body_of
from studio.trace.readers.text.recognition import log_start

NAME = "Aider chat histories (no command output)"
_REMEDY = (
    "Aider's history leaves out what commands printed, so it cannot show that anything passed or failed. Hand it in, "
    "and also copy each command and its output from your terminal into evidence/session.txt."
)

_Speaker = Literal["start", "person", "program", "model"]
_START = re.compile(r"# aider chat started at (\d{4}-\d\d-\d\d)")
_SLASH = re.compile(r"(!|/[\w-]+)\s*(.*)", re.DOTALL)
_ASKING = ("/ask", "/code", "/architect", "/context", "/help", "/ok")
_QUIET = re.compile(r"/(?:add|drop|clear|reset|exit|quit|ls|map|diff|tokens|settings|copy|read|web|paste|.*mode)")
_VERSION = re.compile(r"Aider v(\S+)")
_MODEL = re.compile(r"(?:Main model|Models?): (\S+)")
_ASKED_TO_RUN = re.compile(r"Run shell commands?\? .*?(\w)$")
_COMMIT = re.compile(r"Commit [0-9a-f]{7,40} ")
_PUT_BACK = re.compile(r"Removed: [0-9a-f]{7}|Commit `[0-9a-f]{7,40}` was reset")
_EDIT_FAILED = ("The LLM did not conform to the edit format", "SEARCH/REPLACE block")
_ANSWERED = re.compile(r"Applied edit to |Skipping edits to |Add file to the chat\?|\^C KeyboardInterrupt")
_SEARCH, _DIVIDER, _REPLACE = (re.compile(each) for each in (r"<{5,9} SEARCH", r"={5,9}\s*$", r">{5,9} REPLACE"))


def _start(source: Source) -> int | None:
    return log_start(source, lambda row: _START.match(row) or row.startswith("> Aider v"))


def recognises(source: Source) -> bool:
    return _start(source) is not None


def _speakers(rows: list[str], ending: str) -> Iterator[_Speaker]:
    """`ending` tells Aider's own lines from the model's headings and quotations. Without it, only their place does."""
    who: _Speaker = "start"
    answering = False
    for row in rows:
        above, mark = who, row.partition(" ")[0]
        if mark == "####" and row.endswith(ending):
            who = "person" if ending or above == "person" or not answering or row[5:6] in ("/", "!") else "model"
        elif mark == ">" and (row.endswith(ending) or above == "program"):
            who = "program"
        else:
            who = "start" if _START.match(row) else "model"
        answering = answering if who == "model" else who == "person" and row[5:6] not in ("/", "!")
        yield who


def _parts(body: TextBlock, ending: str) -> Iterator[tuple[_Speaker, TextBlock]]:
    start = 0
    for who, run in groupby(_speakers(body.rows, ending)):
        stop = start + len(list(run))
        yield who, body.part(start, stop)
        start = stop


def read(source: Source) -> Session:
    history = _History(source)
    out, session = history.out, history.out.session
    # Aider has no tool calls: it finds edits and commands in the model's text. It can run tests without a word.
    session.requests, session.calls_countable, session.leaves_out = None, False, ("tests", "read")
    body = body_of(source, _start(source) or 0)
    # Aider ends its lines with two spaces. Where an editor has trimmed them, a heading looks like a prompt.
    session.prompts_shown = any(row.startswith("> ") and row.endswith("  ") for row in body.rows)
    for who, part in _parts(body, "  " if session.prompts_shown else ""):
        if who == "start":
            history.answer = None
            session.id = session.id or " ".join(part.head.split()[5:])
            session.date = session.id[:10]
        elif who == "person":
            history.typed("\n".join(row[5:].rstrip() for row in part.rows).strip(), part.span)
        elif who == "program":
            history.notices(part)
        elif part.text and history.asked:
            history.answer = part
            out.message("agent", part.text, part.span)
    session.remedy = _REMEDY
    notice_powershell(out.finish())
    return session


class _History:
    def __init__(self, source: Source) -> None:
        self.out = Builder(source, "aider", "Aider")
        self.asked = False
        """Until then, unmarked text is the rest of one of the program's messages."""
        self.answer: TextBlock | None = None

    def typed(self, text: str, span: Span) -> None:
        slash = _SLASH.fullmatch(text)
        name, rest = (slash[1], slash[2]) if slash else ("", text)
        self.answer, self.asked = None, self.asked or name in ("", *_ASKING)
        if name in ("!", "/run", "/test", "/git") and rest:
            _ran(self.out.typed_command(f"git {rest}" if name == "/git" else rest, span))
        elif name in ("", *_ASKING) and rest not in ("", "<blank>"):
            self.out.message("human", text, span)
        elif name in ("", "/commit", "/undo", *_ASKING) or _QUIET.match(name):
            self.out.message("injected", text, span)
        elif name in ("/test", "/lint", "/load") or rest:
            self.out.unseen(f"what `{name}` ran", span)

    def notices(self, part: TextBlock) -> None:
        out, session = self.out, self.out.session
        lines = [row[1:].strip() for row in part.rows]
        if any(sign in line for line in lines for sign in _EDIT_FAILED):
            self.answer = None
        blocks = _edit_blocks(self.answer.rows) if self.answer else {}
        agreed = False
        for number, line in enumerate(lines, part.first):
            span = out.source.span(number)
            if version := _VERSION.match(line):
                session.agent_version = session.agent_version or version[1]
                out.message("injected", line, span)
            elif model := _MODEL.match(line):
                session.model = session.model or model[1]
            elif line.startswith("Applied edit to "):
                self.edit(line.removeprefix("Applied edit to "), blocks, span)
            elif line.startswith("Running "):
                agreed = False
                _ran(self.command(line.removeprefix("Running "), span))
            elif asked := _ASKED_TO_RUN.match(line):
                offered = lines[number - part.first - 1] if number > part.first else "(several commands)"
                if not (agreed := asked[1] in "ya"):
                    mark_denied(self.command(offered, span))
            elif _COMMIT.match(line):
                call = out.call("commit", None, span)
                call.result, call.actions = (
                    Result(text=line, span=span),
                    [Command("git commit", "finished", line, 0, implied=True)],
                )
            elif _PUT_BACK.match(line):
                out.files_put_back("an undo, which put files back", span)
            elif line == "^C KeyboardInterrupt":
                out.interruption(span)
        if agreed:
            out.unseen("a command that was agreed to and is not shown", part.span)
        if blocks and not _ANSWERED.search(part.text):
            out.unseen("an edit that is neither confirmed nor refused", part.span)
        self.answer = None

    def command(self, text: str, span: Span) -> Call:
        call = self.out.call("shell", {"command": text}, span)
        call.actions = [Command(text)]
        return call

    def edit(self, path: str, blocks: dict[str, list[Replacement]], span: Span) -> None:
        changes = blocks.get(path.replace("\\", "/"), [])
        call = self.out.call("edit", {"path": path}, self.answer.span if self.answer and changes else span)
        call.result = Result(text=f"Applied edit to {path}", span=span)
        # Aider also applies a block whose white space is off.
        call.actions = [FileEdit(path, True, changes if all(each.old for each in changes) else [], approximate=True)]


def _ran(call: Call) -> None:
    call.result = Result(text="", span=call.span)
    for command in commands(call):
        command.outcome, command.truncated = "finished", True


def _edit_blocks(rows: list[str]) -> dict[str, list[Replacement]]:
    """The SEARCH/REPLACE blocks of an answer, by file. A block with no name above it is for the last file named."""
    blocks: dict[str, list[Replacement]] = {}
    path = named = ""
    sides: list[list[str]] = []
    for row in rows:
        if _SEARCH.match(row):
            path, named, sides = named or path, "", [[]]
        elif len(sides) == 1 and _DIVIDER.match(row):
            sides.append([])
        elif len(sides) == 2 and _REPLACE.match(row):
            blocks.setdefault(path, []).append(Replacement("\n".join(sides[0]), "\n".join(sides[1])))
            sides = []
        elif sides:
            sides[-1].append(row)
        elif row.strip() and not FENCE.match(row):
            named = "" if " " in (name := row.strip("`*#: ")) else name.replace("\\", "/")
    return blocks
