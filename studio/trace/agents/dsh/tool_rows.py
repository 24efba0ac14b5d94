"""The rows of a dsh log that are about tools: calls, results, nested dispatches and jobs."""

import re

from studio.model.session import Call, Command, Result, Span, Unseen
from studio.trace.readers import endings, tools
from studio.trace.readers.builder import Builder
from studio.trace.readers.calls import commands, edits, mark_exit, mark_not_run, mark_outcome_unknown
from studio.trace.readers.values import (
    Json,
    mapping,
    mappings,
    optional,
    string,
    text_of,
)

_MAY_HAVE_RUN = re.compile("ABORTED$|UNKNOWN$|TIMEOUT")
_PLACEHOLDER = re.compile(r"\{\{\w+\}\}")
_SETTLED = re.compile(r"exit code: (-?\d{1,10})")
_OWN_ACCESS = re.compile(r"\b(?:require|import|process|subprocess|open)\s*[(.]|\bimport\s")


class ToolRows:
    def __init__(self, out: Builder) -> None:
        self.out = out
        self.cwd: str | None = None
        self.persistent = False
        self.exit_codes: dict[str, int] = {}
        self.last_spawner: Call | None = None

    def read_row(self, kind: str, data: Json, span: Span) -> None:
        if kind == "tool/call":
            call = self.out.call(string(data.get("name")), data.get("arguments"), span, optional(data.get("callId")))
            if call.name in ("subagent", "subagent_fork", "workflow", "run_code"):
                self.last_spawner = call
        elif kind == "tool/result":
            if answered := self.out.awaiting(answered_id(data), span):
                self._result(answered, data, span)
        elif kind.endswith("-dispatch") and (
            root := self.out.calls.get(string(data.get("rootCallId") or data.get("parentCallId")))
        ):
            nested = Call(name=string(data.get("name")), arguments=data.get("arguments"), span=span)
            nested.id = optional(data.get("subCallId"))
            self._result(nested, data, span)
            for command in commands(nested):
                command.span = span
            root.actions += nested.actions
            root.echoes.append(span)
            self.out.echo("result", root.id, span)
        else:
            self.out.unknown(kind, data, span)

    def _result(self, call: Call, data: Json, span: Span) -> None:
        body = mapping(data, "message") or data
        body = next((block for block in mappings(body.get("content")) if block.get("type") == "tool-result"), body)
        text, failed = text_of(body.get("content")), body.get("isError") is True
        if call.name == "run_code":  # its work is in the dispatch rows, unless it reaches for the system itself
            call.result = Result(text=text, span=span, is_error=failed)
            if _OWN_ACCESS.search(string(mapping(call.arguments).get("code"))):
                call.actions.append(Unseen("a `run_code` script that may use files or processes directly"))
            return
        self.out.answer(call, text, span, failed)
        code = string(mapping(data, "error").get("code"))
        if failed and (
            _MAY_HAVE_RUN.search(code) or (not code and (endings.was_interrupted(text) or "timed out" in text))
        ):
            mark_outcome_unknown(call)
        elif failed and (commands(call) or code.endswith(("DENIED", "DISPATCH", "NOT_STARTED"))):
            mark_not_run(call)
            call.denied = code.endswith("DENIED")
        for command in commands(call):
            self._place(command, real_text(mapping(data, "meta").get("cwd")))
            mark_exit(command, self.exit_codes.pop(string(call.id), None))
        for edit in edits(call):
            edit.path = tools.within(self.cwd, edit.path)
        if text.startswith("started subagent ") and not call.spawned:
            call.spawned = text.split()[2:3]

    def _place(self, command: Command, logged: str) -> None:
        if self.persistent:
            command.persistent_shell = True
        else:
            command.cwd = logged or (tools.within(self.cwd, command.cwd) if command.cwd else self.cwd)

    def settled(self, data: Json, span: Span) -> None:
        call_id = string(mapping(data, "toolCall").get("callId"))
        if not (found := _SETTLED.fullmatch(string(data.get("detail")))):
            return
        self.out.echo("result", call_id, span)
        if command := self.out.jobs.get(string(data.get("jobId"))):
            mark_exit(command, int(found[1]))
            command.truncated = True  # until a later call fetches what it printed
        else:
            self.exit_codes[call_id] = int(found[1])


def answered_id(data: Json) -> str | None:
    message = mapping(data, "message")
    return optional(mapping(message, "source").get("callId") or message.get("toolCallId") or data.get("callId"))


def real_text(value: object) -> str:
    """The vendor's test logs hold placeholders such as `{{system}}`, which show nothing."""
    return "" if _PLACEHOLDER.fullmatch(string(value)) else string(value)
