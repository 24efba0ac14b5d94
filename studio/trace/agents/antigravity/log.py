"""Antigravity's transcript_full.jsonl and transcript.jsonl. A result names no call: it is a step that follows one."""

import json
import re
import sys
from collections import deque
from collections.abc import Iterator
from typing import Any

from studio.model.session import Call, FileRead, Session, Span, Unseen
from studio.trace.agents.antigravity import wording
from studio.trace.readers import tools
from studio.trace.readers.builder import PICTURE, Builder
from studio.trace.readers.calls import commands, edits, mark_denied, mark_exit, notice_powershell
from studio.trace.readers.endings import between
from studio.trace.readers.patches import diff_replacements
from studio.trace.readers.source import JsonRow, Source
from studio.trace.readers.values import Json, integer, is_too_deep, mapping, mappings, seconds, string, strings

NAME = "Antigravity logs"

_KINDS_ANSWERED = {"RUN_COMMAND": "shell", "CODE_ACTION": "edit", "VIEW_FILE": "read"}
_NOTICES = (
    "SYSTEM_MESSAGE",
    "EPHEMERAL_MESSAGE",
    "CONVERSATION_HISTORY",
    "KNOWLEDGE_ARTIFACTS",
    "KNOWLEDGE_GENERATION",
)
_PLACES = ("Cwd", "TargetFile", "AbsolutePath", "DirectoryPath", "SearchPath")
_MODEL = re.compile(r"`Model Selection` from .{1,80}? to (.{1,80}?)\.(?:\s|$)")
_JOB_ENDED = re.compile(r'Task id "(\S{1,200})" finished with result:\n')
_TYPED = re.compile(r"\nCommand: (.*?)\nCWD: ([^\n]*)\n", re.DOTALL)


def recognises(source: Source) -> bool:
    return any(
        row.keys() >= {"step_index", "source"} or row.get("type") == "PLANNER_RESPONSE" for row in source.opening
    )


def places_in(row: Json) -> list[str]:
    return strings([_arguments(asked).get(key) for asked in mappings(row.get("tool_calls")) for key in _PLACES])


def _arguments(asked: Json) -> Json:
    """transcript.jsonl writes each value as JSON once more. Every call there has a quoted text among its values."""
    given = mapping(asked, "args")
    if not all(isinstance(value, str) for value in given.values()):
        return given
    encoded = any(given.get(key, "").startswith('"') for key in ("toolAction", "toolSummary", *_PLACES))
    if not encoded and not all(value.startswith('"') and _decoded(value) is not None for value in given.values()):
        return given
    # A long value is cut, and then it is better not known.
    return {key: plain for key, value in given.items() if (plain := _decoded(value)) is not None}


def _decoded(value: str) -> Any:
    try:
        return None if is_too_deep(value) else json.loads(value, strict=False)
    except ValueError:
        return None


def _step(row: JsonRow) -> int:
    step = integer(row.value.get("step_index"))
    return sys.maxsize if step is None else step


def _stretches(rows: list[JsonRow]) -> Iterator[list[JsonRow]]:
    """Rows are written as they finish, so each stretch is sorted. A new one starts where the person went back."""
    stretch: list[JsonRow] = []
    last_prompt = -1
    for row in rows:
        if row.value.get("type") == "USER_INPUT" and "step_index" in row.value:
            if _step(row) <= last_prompt:
                yield sorted(stretch, key=_step)
                stretch = []
            last_prompt = _step(row)
        stretch.append(row)
    yield sorted(stretch, key=_step)


def read(source: Source) -> Session:
    steps = _Steps(source)
    for number, stretch in enumerate(_stretches(source.rows)):
        if number:
            steps.out.note("rewind", "The person went back to an earlier step. What ran still ran.", stretch[0].span)
            steps.out.files_put_back("a rewind, which may have put files back", stretch[0].span)
        elif stretch and 1 < _step(stretch[0]) < sys.maxsize:
            steps.out.lost_start()
        for span, row in stretch:
            steps.read(row, span)
    session = steps.out.finish()
    session.leaves_out = ("denial", "interruption")  # the step is simply not written
    notice_powershell(session)
    return session


class _Steps:
    def __init__(self, source: Source) -> None:
        self.out = Builder(source, "antigravity", "Antigravity", wording.ending)
        self.waiting: deque[Call] = deque()
        self.answered: dict[int | None, Call] = {}
        """The latest response's calls, by the step of their results. A step that goes on running is written again."""

    def read(self, row: Json, span: Span) -> None:
        out, kind, text = self.out, string(row.get("type")), string(row.get("content"))
        out.time = seconds(row.get("created_at")) or out.time
        if kind == "USER_INPUT":
            self.prompt(text, span)
        elif kind == "PLANNER_RESPONSE":
            self.response(row, span)
        elif kind == "CHECKPOINT":
            out.compaction(text, span)
        elif kind in _NOTICES:
            self.notice(text, span)
        elif kind == "ERROR_MESSAGE":
            if self.waiting and "invalid tool call" in text:
                out.never_started(self.waiting.popleft())
            out.message("injected", text, span)
        elif kind == "RUN_COMMAND" and row.get("source") == "USER_EXPLICIT" and (typed := _TYPED.search(text)):
            call = out.typed_command(typed[1], span, wording.ending(text[typed.end() :], None))
            commands(call)[0].cwd = typed[2]
        elif row.get("source") == "USER_EXPLICIT" and kind == "VIEW_FILE":
            out.message("injected", text, span)
        elif row.get("source") == "USER_EXPLICIT" and kind == "CODE_ACTION":
            out.files_put_back("an edit that the person made by hand", span)
        elif row.get("source") != "USER_EXPLICIT" and (answered := self.call_for(row)):
            self.result(answered, row, span)
        elif kind in _KINDS_ANSWERED:
            out.gap("a tool result whose call is missing", span)
        elif kind == "GENERIC":
            out.message("injected", text, span)
        else:
            out.unknown(kind, row, span)

    def prompt(self, text: str, span: Span) -> None:
        asked = between(text, "USER_REQUEST")
        self.out.message("human", text if asked is None else asked.strip() or PICTURE, span)
        if model := _MODEL.search(between(text, "USER_SETTINGS_CHANGE") or ""):
            self.out.session.model = self.out.session.model or model[1]

    def response(self, row: Json, span: Span) -> None:
        self.out.request(span, failed=row.get("status") == "ERROR")
        self.out.message("reasoning", string(row.get("thinking")), span)
        self.out.message("agent", string(row.get("content")), span)
        asked = mappings(row.get("tool_calls"))
        self.waiting = deque(self.out.call(string(each.get("name")), _arguments(each), span) for each in asked)
        self.answered = {}

    def notice(self, text: str, span: Span) -> None:
        self.out.message("injected", text, span)
        if job := _JOB_ENDED.search(text[:1000]):
            report = text[job.end() :].rpartition("\nLog: ")[0] or text[job.end() :].removesuffix("</SYSTEM_MESSAGE>")
            self.out.poll({"task_id": job[1]}, wording.ending(report, None), span)

    def call_for(self, row: Json) -> Call | None:
        step, kind = integer(row.get("step_index")), _KINDS_ANSWERED.get(string(row.get("type")))
        if step is not None and step in self.answered:
            return self.answered[step]
        if row.get("source") == "SYSTEM":
            return None
        while self.waiting:
            call = self.waiting.popleft()
            if kind is None or tools.kind_of(call.name) in (kind, None):
                return self.answered.setdefault(step, call) if step is not None else call
        return None

    def result(self, call: Call, row: Json, span: Span) -> None:
        text, status = wording.without_times(string(row.get("content") or row.get("error"))), row.get("status")
        failed = status == "ERROR" or text.startswith("Encountered error in step execution")
        self.out.answer(call, text, span, True if failed else False if status == "DONE" else None)
        for command in commands(call):
            mark_exit(command, integer(row.get("exit_code")))
            command.truncated |= "content" in strings(row.get("truncated_fields"))
        for edit in edits(call):
            if "despite some inaccuracies" in text:  # it changed something near what was asked for
                edit.replacements = diff_replacements(text.partition("[diff_block_start]")[2].partition("[diff_")[0])
        for action in call.actions:
            if isinstance(action, FileRead):
                action.content = None  # the listing ends with a line that the file does not have
        if failed and wording.was_refused(text):
            mark_denied(call)
        elif row.get("type") == "CODE_ACTION" and not call.actions and not failed:
            call.actions = [Unseen(f"a `{call.name[:60]}` call that changed files", may_run=False)]
