"""One call of a Copilot chat, from what the model asked for, from what the panel showed, or from both."""

import re
from typing import Any

from studio.model.session import Call, Command, Result, Span
from studio.trace.agents.vscode.stored import StoredChat
from studio.trace.readers import tools
from studio.trace.readers.builder import Builder
from studio.trace.readers.calls import commands, edits, mark_denied, mark_not_run
from studio.trace.readers.endings import CODE, Ending, split_last
from studio.trace.readers.values import (
    Json,
    first_string,
    integer,
    mapping,
    mappings,
    optional,
    parsed,
    string,
    uri_path,
)

_DENIED, _SKIPPED = 0, 5
_EXIT = re.compile(rf"Command exited with code {CODE}")
_REWRITTEN = re.compile(r"Note: The (?:tool simplified|user manually edited) the command to `.*?instead:\n?", re.DOTALL)
_UNFINISHED = re.compile(
    r"Command is running in terminal|Note: (?:Command timed out|This terminal execution was moved)"
)
_SKIP_TO = re.compile(r"\x1b\[(\d{0,3})C")
_LINK = re.compile(r"\[\]\(([^)\s]{1,2000})\)")
_REFUSED = "The user chose to skip the tool call"


def is_of_subagent(item: Json) -> bool:
    return bool(item.get("subAgentInvocationId") or item.get("fromSubAgent"))


def path_of(uri: Json) -> str:
    path = first_string(uri, "path", "fsPath") or ""
    return path[1:] if re.match("/[A-Za-z]:", path) else path


def _likeness(name: str, command: str | None) -> object:
    kind = tools.kind_of(name)
    return (kind, (command or "").strip()) if kind == "shell" else kind or tools.plain_name(name)


def was_sent_as(asked: Json) -> object:
    """Equal to `shown_as` for the same call."""
    return _likeness(string(asked.get("name")), optional(mapping(parsed(asked.get("arguments"))).get("command")))


def shown_as(item: Json) -> object:
    return _likeness(string(item.get("toolId")), _asked_command(mapping(item, "toolSpecificData")))


def _asked_command(terminal: Json) -> str | None:
    return first_string(mapping(terminal, "commandLine"), "original") or optional(terminal.get("command"))


def _rendered(value: Any) -> str:
    """A result is text, or a tree of pieces of text."""
    if isinstance(value, list):
        return "".join(map(_rendered, value))
    if not isinstance(value, dict):
        return string(value)
    inner = next((value[key] for key in ("text", "children", "node", "value", "content") if key in value), None)
    return ("\n" if value.get("lineBreakBefore") is True else "") + _rendered(inner)


def _screen_text(text: str) -> str:
    """The terminal writes a run of spaces as a move of the cursor."""
    return _SKIP_TO.sub(lambda found: " " * int(found[1] or 1), text)


def _shown_arguments(item: Json) -> Any:
    if (command := _asked_command(mapping(item, "toolSpecificData"))) is not None:
        return {"command": command}
    if given := mapping(parsed(mapping(item, "resultDetails").get("input"))):
        return given
    message = item.get("invocationMessage")
    link = _LINK.search(string(mapping(message).get("value") or message))
    is_read = tools.kind_of(string(item.get("toolId"))) == "read"
    return {"path": uri_path(link[1])} if link and is_read else {}


class ToolCalls:
    def __init__(self, out: Builder, chat: StoredChat, results: Json) -> None:
        self.out, self.chat, self.results = out, chat, results

    def add(self, asked: Json, item: Json) -> Call:
        name = string(asked.get("name") or item.get("toolId"))
        arguments = asked.get("arguments") if asked else _shown_arguments(item)
        spans = [self.chat.span_of(each) for each in (item, asked) if each]
        call_id = optional(item.get("toolCallId") or asked.get("id"))
        call = self.out.call(name, arguments, spans[0] if spans else self.out.source.span(1), call_id)
        call.echoes += spans[1:]
        result, details = mapping(self.results.get(string(asked.get("id")))), mapping(item, "resultDetails")
        if result:
            call.result = Result(text=_rendered(result), span=self.chat.span_of(result))
        elif "output" in details:
            failed = details.get("isError") is True
            call.result = Result(text=_rendered(details["output"]), span=self.chat.span_of(details), is_error=failed)
        self.interpret(call, item)
        confirmed = item.get("isConfirmed")
        refused = confirmed is False or integer(mapping(confirmed).get("type")) in (_DENIED, _SKIPPED)
        if refused or (call.result and call.result.text.startswith(_REFUSED)):
            self.out.never_started(call)
            mark_denied(call)
        return call

    def interpret(self, call: Call, item: Json) -> None:
        text, failed = (call.result.text, call.result.is_error) if call.result else (None, None)
        given = mapping(call.arguments)
        if changes := mappings(given.get("replacements")):
            # Its result does not say which of them failed.
            call.actions = [edit for change in changes for edit in tools.actions_for(call.name, change, text, failed)]
            for edit in edits(call) if re.search(r"(?i)fail|could not|error", (text or "")[:300]) else ():
                edit.applied = None
            return
        call.actions = tools.actions_for(call.name, call.arguments, text, failed)
        if call.result is None and item.get("isComplete") is True and not commands(call):
            call.result = Result(text="", span=call.span)
        for command in commands(call):
            self.terminal(call, command, mapping(item, "toolSpecificData"))
            if "alternativeRecommendation" in mapping(item, "toolSpecificData"):
                mark_not_run(call)

    def terminal(self, call: Call, command: Command, terminal: Json) -> None:
        line, shown = mapping(terminal, "commandLine"), mapping(terminal, "terminalCommandOutput")
        edited = string(line.get("toolEdited"))
        # The tool also drops a needless `cd` and wraps a command in its sandbox, which the original shows better.
        same_program = edited.split()[:1] == command.text.split()[:1]
        command.text = string(line.get("userEdited")) or (edited.strip() if same_program else command.text)
        command.cwd, command.persistent_shell = path_of(mapping(terminal, "cwd")) or command.cwd, True
        if terminal.get("language") in ("pwsh", "powershell"):
            command.dialect = "powershell"
        code = integer(mapping(terminal, "terminalCommandState").get("exitCode"))
        text = self.output(call, shown)
        rest, stated = split_last(text or "", _EXIT)
        code = int(stated[1]) if code is None and stated else code
        in_background = mapping(call.arguments).get("isBackground") is True or terminal.get("isBackground") is True
        running = text is None or in_background or _UNFINISHED.match(rest) or (call.result and call.result.is_error)
        tools.end_command(command, Ending(rest, code, "unknown" if running and code is None else "finished"))
        command.truncated |= text is None or shown.get("truncated") is True
        if call.result is None and code is not None:
            call.result = Result(text="", span=self.chat.span_of(terminal))

    def output(self, call: Call, shown: Json) -> str | None:
        """What the model was sent, or else what the panel kept. Either may be cited."""
        places: list[Span] = [self.chat.span_of(shown)] if "text" in shown else []
        if call.result and call.result.text.strip() and not _UNFINISHED.match(call.result.text):
            call.result.echoes += places
            text = call.result.text
            return text[note.end() :] if (note := _REWRITTEN.match(text)) else text
        if places:
            call.result = Result(text=_screen_text(string(shown["text"])), span=places[0])
            return call.result.text
        return None
