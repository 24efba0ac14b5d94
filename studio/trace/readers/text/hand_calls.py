"""A tool call in a transcript copied by hand: which tool, with what, however it was written down."""

import re
from textwrap import dedent

from studio.model.session import Action, Call, Command, FileEdit, FileRead, Replacement, Result, Unseen
from studio.trace.readers.patches import diff_replacements, parse_patch
from studio.trace.readers.text.blocks import FENCE, Block
from studio.trace.readers.text.hand_results import Answer
from studio.trace.readers.text.shell_text import PROMPT, is_paraphrase, looks_like_command
from studio.trace.readers.tools import actions_for, end_command, shell_actions, was_applied
from studio.trace.readers.values import Json, first_string, mapping, parsed, string

_NAME = re.compile(r"[`*]{0,2}([A-Za-z][\w.-]{0,60}?)[`*]{0,2}(?:(?=\()|(?:\)?[:,]| ?[—–→]| -+>?)?(?: +|$))")
_SYNONYMS = {
    "ran": "shell",
    "running": "shell",
    "command": "shell",
    "cmd": "shell",
    "edited": "edit",
    "updated": "edit",
    "modify": "edit",
    "wrote": "write",
    "open": "read",
}
_FIELD = re.compile(
    r"(?i)\s{0,8}(?:- )?(name|tool|command|cmd|cwd|workdir|description|path|file|file_?path|(?:old"
    r"|new)(?:_?(?:string|str|text))?) ?[:=] ?(.*)"
)
_PATH = re.compile(r"(?:^|[\s(])[`'\"]?((?:[A-Z]:)?[\w./\\~-]{0,300}\w\.\w{1,8})[`'\"]?(?:[\s,:)]|$)")
_PROGRAM_NOT_TOOL = re.compile(r"cat |(?:bash|sh|zsh|patch) -\w")
_KEYWORD = re.compile(r"""[\s,]{0,20}(\w{1,30}) ?[=:] ?("(?:[^"\\]|\\.){0,5000}"|'[^']{0,5000}')""")
_NUMBERED_CHANGE = re.compile(r"\s{0,12}\d{1,6} (?=[ +-])")


def _tool_kind(name: str) -> type | None:
    """Asks the shared mapping what a tool of this name does."""
    probe = actions_for(name, {"command": "true", "path": "file"})
    return type(probe[0]) if probe and not isinstance(probe[0], Unseen) else None


def named_tool(text: str) -> tuple[str, str] | None:
    """The name of a shell, edit or read tool at the start of the text, and what follows it."""
    found = _NAME.match(text)
    if not found or _PROGRAM_NOT_TOOL.match(text):
        return None
    name = _SYNONYMS.get(found[1].lower(), found[1])
    return (name, text[found.end() :].removeprefix("command: ").strip()) if _tool_kind(name) else None


def call_of(asked: Block, name: str | None, rows: list[str]) -> Call:
    """`rows` are what was written after the tool's name, starting with the rest of the label's row."""
    first, below = _unquoted(rows[0]), [row.rstrip() for row in rows[1:] if not FENCE.match(row)]
    given = _structured("\n".join([rows[0], *below]).strip())
    if name is None:
        name = first_string(given, "name", "tool")
        given = mapping(parsed(given.get("arguments") or given.get("args") or given.get("input"))) or given
    if name is None:
        head = first or next((row for row in below if row.strip()), "")
        is_shell = PROMPT.match(head) or looks_like_command(head) or "command" in given or "cmd" in given
        found = _NAME.match(head.strip())
        name = "shell" if is_shell else found[1] if found else "tool"
    call = Call(span=asked.span, name=name)
    kind = _tool_kind(name)
    if kind is Command:
        call.arguments = given if "command" in given or "cmd" in given else _command_text(first, below)
    elif kind is FileEdit or kind is FileRead:
        path = _PATH.search((first or next(filter(None, below), ""))[:400])
        call.arguments = ({"path": path[1]} if path else {}) | given
        if kind is FileEdit and (text := "\n".join(below).strip("\n")) and not given.keys() - {"path", "file"}:
            call.arguments["patch"] = text
    else:
        call.arguments = given or "\n".join([first, *below]).strip().removeprefix(name).strip()
    call.actions = _actions(call, None)
    return call


def answer_call(call: Call, answer: Answer) -> None:
    call.result = Result(span=answer.block.span, text=answer.text)
    call.actions = _actions(call, answer)


def _unquoted(text: str) -> str:
    text = text.strip()
    for opening, closing in ("()", "``", '""', "''"):
        if (
            len(text) > 1
            and text[0] == opening
            and text[-1] == closing
            and (opening == "(" or opening not in text[1:-1])
        ):
            text = text[1:-1].strip()
    return text


def _structured(text: str) -> Json:
    """Arguments written as JSON, as `name="value"` pairs, or one to a row."""
    if value := mapping(parsed(_unquoted(text))):
        return value
    if value := _keywords(_unquoted(text)):
        return value
    fields = (_FIELD.match(row) for row in text.split("\n"))
    return {found[1].lower().replace("filepath", "path"): _unquoted(found[2]) for found in fields if found}


def _keywords(text: str) -> Json:
    given, position = {}, 0
    while found := _KEYWORD.match(text, position):
        given[found[1]] = mapping(parsed(f'{{"value": {found[2]}}}')).get("value", found[2][1:-1])
        position = found.end()
    return given if position == len(text) else {}


def _command_text(first: str, below: list[str]) -> str:
    """The label's row may hold the command, or only a description of it."""
    rows = dedent("\n".join(below)).strip("\n").split("\n")
    if first and (not rows[0] or PROMPT.match(first) or looks_like_command(first)):
        rows = [first, *filter(None, ["\n".join(rows)])]
    rows[0] = _unquoted(rows[0]) if rows[0].startswith("`") else rows[0]
    return "\n".join(row[found.end() :] if (found := PROMPT.match(row)) else row for row in rows)


def _actions(call: Call, answer: Answer | None) -> list[Action]:
    result = answer.text if answer else None
    actions = actions_for(call.name, call.arguments, result)
    if actions and isinstance(command := actions[0], Command):
        if not command.text.strip() or is_paraphrase(command.text):
            return [Unseen("a shell call whose command was not copied")]
        if answer:
            end_command(command, answer.ending)
            command.truncated |= answer.cut
        return shell_actions(command)
    if _tool_kind(call.name) is FileEdit:
        return _edits(actions, string(mapping(call.arguments).get("patch")), answer)
    return [FileRead(action.path) if isinstance(action, FileRead) else action for action in actions]


def _edits(actions: list[Action], change: str, answer: Answer | None) -> list[Action]:
    """The diff may stand under the call or under its result."""
    applied = (
        was_applied(answer.text, None) if answer and answer.ending.outcome != "not-run" else False if answer else None
    )
    shown = _hunks(answer.text) if answer and applied is not False else []
    edits = parse_patch(change) or [action for action in actions if isinstance(action, FileEdit)]
    for edit in edits:
        edit.applied, edit.approximate = applied or (True if shown else applied), True
        if not edit.replacements and edit.after is None and len(edits) == 1:
            edit.replacements = _hunks(change) or shown
    return [*edits] or actions


def _hunks(text: str) -> list[Replacement]:
    rows = [row[found.end() :] if (found := _NUMBERED_CHANGE.match(row)) else row for row in dedent(text).split("\n")]
    changes = [row for row in rows if row.startswith((" ", "-", "+", "@@")) and not row.startswith(("---", "+++"))]
    return diff_replacements("\n".join(["@@", *changes]))
