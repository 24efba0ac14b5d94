"""Makes calls from a run of tool labels in a hand copy: which tool, with what, and which result is its own."""

import re
from dataclasses import replace
from textwrap import dedent

from studio.model.session import Action, Call, Command, Event, FileEdit, FileRead, Note, Replacement, Result, Unseen
from studio.trace.agents.hand_copy.labels import Label, LabelledBlock
from studio.trace.agents.hand_copy.results import ResultBlock, answer_of, is_status
from studio.trace.readers.patches import diff_replacements, parse_patch
from studio.trace.readers.text.blocks import FENCE, TextBlock, gap
from studio.trace.readers.text.shell_text import (
    PROMPT,
    command_length,
    displays_text,
    is_paraphrase,
    looks_like_command,
    unattributed_work,
)
from studio.trace.readers.tools import actions_for, end_command, shell_actions, was_applied
from studio.trace.readers.values import Json, first_string, mapping, parsed, string

_ID = re.compile(
    r"(?i)\bid[=: ]{1,2}([\w-]{1,80})|\b((?:call|toolu|tool|tc|fc|c|t)[_-]?(?=\w{0,80}\d)\w{1,80})"
    r"|^[#(\[]{0,2}(\d{1,4})(?![\d:])"
)
_LEADING_ID = re.compile(r"(?i)[(\[]?(?:id[=: ]{1,2}[\w-]{1,80}|(?:call|toolu)_\w{1,80})[)\]]?[:,]?(?: |$)")
_TRAILING_ID = re.compile(r"(?i)(?: [(\[]?id[=: ]{1,2}[\w-]{1,80}| [(\[](?:call|toolu)_\w{1,80})[)\]]?:?(?= |$)")
_FURTHEST_CALL = 200  # events between a call and a result that names it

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
_CHANGE_ROW = re.compile(r"^\s{0,12}(?:\d{1,6} )?(?:[+@-]|\*\*\*|\.\.\.|…|\()", re.MULTILINE)
_NUMBERED_CHANGE = re.compile(r"\s{0,12}\d{1,6} (?=[ +-])")


def tool_events(run: list[LabelledBlock], earlier: list[Event]) -> list[Event]:
    """`run` has no message inside it. A result with an id may answer a call among the `earlier` events."""
    run = _settled(run)
    events: list[Event] = []
    position = 0
    while position < len(run):
        answers_at = _next(run, position, result=True)
        end = _next(run, answers_at, result=False)
        asked, answers = run[position:answers_at], run[answers_at:end]
        made = [event for entry in asked for event in _calls(entry, answered=bool(answers) and entry is asked[-1])]
        events += made
        known = [*earlier[-_FURTHEST_CALL:], *events[-_FURTHEST_CALL:]]
        events += _pair(_unanswered(made or earlier[-2:]), answers, _unanswered(known))
        position = end
    return events


def typed_command(entry: LabelledBlock) -> list[Event]:
    """`User: !command`, with its output under it."""
    body = entry.body.trimmed()
    events = _terminal(TextBlock(body.file, body.first, ["$ " + body.rows[0][1:].strip(), *body.rows[1:]]), "shell")
    for event in events:
        if isinstance(event, Call):
            event.by_human = True
    return events


def _next(run: list[LabelledBlock], start: int, *, result: bool) -> int:
    return next((index for index in range(start, len(run)) if (run[index].label.kind == "result") == result), len(run))


def _unanswered(events: list[Event]) -> list[Call]:
    return [event for event in events if isinstance(event, Call) and event.result is None]


def _settled(run: list[LabelledBlock]) -> list[LabelledBlock]:
    """Every entry as a whole `call` or a whole `result`."""
    settled: list[LabelledBlock] = []
    for entry in map(_with_id_in_note, run):
        last = settled[-1] if settled else None
        if last and (_details_of(last, entry) or _second_stream(last, entry)):
            block = replace(last.block, rows=[*last.block.rows, *entry.body.rows])
            settled[-1] = _noting(replace(last, block=block), entry.label.note)
            continue
        asked = last.block.trimmed() if last and last.label.kind == "call" else None
        if entry.label.kind != "result" and (not last or not asked or _asks(entry) or _holds_output(last)):
            settled.append(replace(entry, label=replace(entry.label, kind="call")))
            continue
        if last and asked and len(asked.rows) > 1 and is_status(asked.rows[-1]):
            # `Exit code: 1` between a command and its `Output:`.
            settled[-1], entry = replace(last, block=asked.part(0, -1)), _noting(entry, asked.rows[-1])
        settled.append(replace(entry, label=replace(entry.label, kind="result")))
    return settled


def _noting(entry: LabelledBlock, note: str) -> LabelledBlock:
    return replace(entry, label=replace(entry.label, note=f"{entry.label.note} {note}".strip()))


def _holds_output(entry: LabelledBlock) -> bool:
    """`$ command` with its output under it needs no result."""
    rows = [row for row in entry.body.rows if row.strip() and not FENCE.match(row)]
    return bool(rows and PROMPT.match(rows[0])) and command_length(rows) < len(rows)


def _with_id_in_note(entry: LabelledBlock) -> LabelledBlock:
    label = entry.label
    found = _LEADING_ID.match(label.rest) or _TRAILING_ID.search(label.rest[:300])
    if not found:
        return entry
    rest = (label.rest[: found.start()] + label.rest[found.end() :]).strip()
    return _noting(replace(entry, label=replace(label, rest=rest)), found[0])


def _details_of(last: LabelledBlock, entry: LabelledBlock) -> bool:
    """`Command:` or `Input:` under a label that only names the tool."""
    return (
        entry.label.kind == "command"
        and last.label.kind == "call"
        and len(last.body.text.split()) <= 1
        and last.label.word != entry.label.word
    )


def _second_stream(last: LabelledBlock, entry: LabelledBlock) -> bool:
    """`stdout:`, `stderr:` or `Output:` under a result's label."""
    is_stream = entry.label.word in ("stdout", "stderr") or (
        entry.label.word == "output" and last.label.word != "output"
    )
    return last.label.kind == "result" and is_stream and not _id(entry.label)


def _asks(entry: LabelledBlock) -> bool:
    """Whether a bare `Tool:` is a call. It can be the role of a result too."""
    first = next((row.strip() for row in entry.body.rows if row.strip() and not FENCE.match(row)), "")
    tool = _named_tool(first)
    says_done = tool is not None and re.match(r"(?i)applied|ok\b|succe|failed|\d+ lines", tool[1])
    is_bare = entry.label.kind == "tool" and entry.label.says_tool
    return not is_bare or bool(
        PROMPT.match(first)
        or looks_like_command(first)
        or (tool and not says_done and not first.startswith(("Edited", "Updated", "Wrote")))
    )


def _id(label: Label) -> str | None:
    found = _ID.search(label.note)
    return found[found.lastindex or 0] if found else None


def _tool_and_body(entry: LabelledBlock) -> tuple[str | None, TextBlock]:
    """The tool's name, from the label's brackets, the label itself or the first words under it, and all the rest."""
    label, body = entry.label, entry.body
    body = body.part(0, body.trimmed(also=("---",)).span.end - body.first + 1)
    for word in (*re.findall(r"[A-Za-z][\w.]{1,60}", label.note), label.word):
        if tool := _named_tool(word):
            return tool[0], body
    top = min(body.find(str.strip), len(body.rows) - 1)
    if tool := _named_tool(body.rows[top].strip()):
        return tool[0], replace(body.part(top), rows=[tool[1], *body.rows[top + 1 :]])
    return None, body


def _calls(entry: LabelledBlock, *, answered: bool) -> list[Event]:
    name, body = _tool_and_body(entry)
    call = _call_of(entry.block.trimmed(also=("---",)), name, body.rows)
    events: list[Event] = [call]
    if not _command(call):
        events += unattributed_work(body.part(1), prose=True)
    elif isinstance(call.arguments, str) and (not answered or sum(bool(PROMPT.match(row)) for row in body.rows) > 1):
        events = _terminal(body, call.name) or events
    if isinstance(events[0], Call):
        events[0].id, events[0].span = _id(entry.label), replace(events[0].span, line=entry.block.first)
    return events


def _command(call: Call) -> Command | None:
    return next((action for action in call.actions if isinstance(action, Command)), None)


def _terminal(body: TextBlock, name: str) -> list[Event]:
    """Commands with their output straight under them, as a terminal shows them."""
    body = replace(body, rows=["" if FENCE.match(row) else row for row in body.rows])
    start = body.find(lambda row: PROMPT.match(row) or looks_like_command(row))
    start = start if start <= body.find(str.strip, 1) and start < len(body.rows) else body.find(str.strip)
    events: list[Event] = []
    while start < len(body.rows):
        below = start + command_length(body.rows, start)
        while below < len(body.rows) and not PROMPT.match(body.rows[start]) and looks_like_command(body.rows[below]):
            below += command_length(body.rows, below)
        end = body.find(PROMPT.match, below)
        asked = body.part(start, below)
        call = _call_of(asked, name, asked.rows)
        events.append(call)
        if body.part(below, end).text or end < len(body.rows):
            printed = TextBlock(body.file, body.first + below - 1, ["", *body.rows[below:end]])
            events += _answer(call, printed, printed)
        if end < len(body.rows) and displays_text(str(call.arguments)):
            return [*events, gap(body.part(end).span, "text that may be more commands, or the output of the last one")]
        start = end
    return events


def _pair(calls: list[Call], answers: list[LabelledBlock], known: list[Call]) -> list[Event]:
    """By id; otherwise in order, if the numbers agree. A guess could give one command another's output."""
    by_id = {call.id: call for call in known if call.id}
    named = {_id(entry.label) for entry in answers} & by_id.keys()
    calls = [call for call in calls if call.id not in named]
    unnamed = sum(_id(entry.label) not in named for entry in answers)
    if len(calls) > unnamed:
        calls = [call for call in calls if _command(call)]  # people leave out the results of reads and edits
    waiting = iter(calls if len(calls) <= unnamed else [])
    events: list[Event] = []
    for entry in answers:
        key = _id(entry.label)
        call = by_id.pop(key, None) if key and key in named else next(waiting, None)
        if call and key and call.id and key != call.id and not key.isdigit():
            call = None
        if call:
            events += _answer(call, entry.body, entry.block, entry.label.note)
        else:
            events.append(gap(entry.block.span, "a result that cannot be matched to a call"))
    return events


def _answer(call: Call, body: TextBlock, place: TextBlock, note: str = "") -> list[Note]:
    """Gives the call its result, and returns notes for whatever stands under the result but is not part of it."""
    command = _command(call)
    answer = answer_of(body, note, command.text if command else "")
    _answer_call(call, replace(answer, block=place.part(0, len(answer.block.rows))))
    if not answer.leftover.rows:
        return []
    return unattributed_work(answer.leftover) or [
        Note(span=answer.leftover.span, kind="unknown", text=answer.leftover.text)
    ]


def _tool_kind(name: str) -> type | None:
    """Asks the shared mapping what a tool of this name does."""
    probe = actions_for(name, {"command": "true", "path": "file"})
    return type(probe[0]) if probe and not isinstance(probe[0], Unseen) else None


def _named_tool(text: str) -> tuple[str, str] | None:
    """The name of a shell, edit or read tool at the start of the text, and what follows it."""
    found = _NAME.match(text)
    if not found or _PROGRAM_NOT_TOOL.match(text):
        return None
    name = _SYNONYMS.get(found[1].lower(), found[1])
    return (name, text[found.end() :].removeprefix("command: ").strip()) if _tool_kind(name) else None


def _call_of(asked: TextBlock, name: str | None, rows: list[str]) -> Call:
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
            is_content = name.lower().startswith(("write", "create")) and not _CHANGE_ROW.search(text)
            call.arguments |= {"content": dedent(text) + "\n"} if is_content else {"patch": text}
    else:
        call.arguments = given or "\n".join([first, *below]).strip().removeprefix(name).strip()
    call.actions = _actions(call, None)
    return call


def _answer_call(call: Call, answer: ResultBlock) -> None:
    call.result = Result(span=answer.block.span, text=answer.text)
    call.actions = _actions(call, answer)
    call.denied = answer.ending.outcome == "not-run"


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


def _actions(call: Call, answer: ResultBlock | None) -> list[Action]:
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


def _edits(actions: list[Action], change: str, answer: ResultBlock | None) -> list[Action]:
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
