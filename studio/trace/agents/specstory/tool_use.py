"""One `<tool-use>` element. SpecStory lays out each agent's calls differently, and shows only some arguments."""

import html
import re

from studio.model.session import Call, FileEdit, FileRead, Span
from studio.trace.readers import tools
from studio.trace.readers.builder import Builder
from studio.trace.readers.calls import commands, edits
from studio.trace.readers.text.blocks import FENCE, TextBlock
from studio.trace.readers.values import Json

OPENING = re.compile(r'<tool-use [^>]{0,200}?data-tool-name="([^"]{0,200})"')
CLOSING = "</tool-use>"

_SUMMARY = re.compile(r"<summary>[^*]{0,40}\*\*.{0,200}?\*\*(?: `(.*)`| • [\w ]{1,30}: (.*))?.*</summary>")
_INLINE = re.compile(r" ?`(.+)`\s*$")
_NAMED = re.compile(r"(?:- )?(\w{1,30}): `(.*)`$")
_LEADING_PATH = re.compile(r" ?(?:\w+ file: )?`([^`]+)`")
_RESULT_LABEL = re.compile(r"(?:\*\*)?(?:Result|Output|Error):(?:\*\*)?(?: (.+))?$")
_PATCHED = re.compile(r"\*\*(Add|Update|Modify|Delete): `(.+)`\*\*$")
_EDITED = re.compile(
    r"(?:The file (.{1,500}?) has been (?:updated|overwritten)"
    r"|File created successfully at: (.{1,500}?)(?: \(file state|$)"
    r"|Applied \d+ edits? to (.{1,500}):$)",
    re.MULTILINE,
)
_REFUSALS = ("<tool_use_error>", "File has been unexpectedly", "File has not been read", "String to replace not found")
_LISTED = re.compile(r"^([AMD]) (.+)$", re.MULTILINE)
_VECTOR = re.compile(r"\[\S*sh -l?c (.*)\]")
_CWD_RESET = re.compile(r"^Shell cwd was reset to (.+)$", re.MULTILINE)


def is_blank(element: TextBlock) -> bool:
    return len(element.rows) <= 4 and not element.part(2, -1).text and element.part(1).head.endswith("**</summary>")


def read_call(out: Builder, element: TextBlock, *, silence_is_output: bool) -> None:
    """`silence_is_output`: a call that shows no result had an empty one."""
    opening = OPENING.match(element.head)
    name = opening[1] if opening else ""
    top = next((index for index, row in enumerate(element.rows[:3]) if "</summary>" in row), 0)
    summary = _SUMMARY.search(element.rows[top])
    subject = (summary[1] or html.unescape(summary[2] or "")) if summary else ""
    closed = element.rows[-1].rstrip().endswith(CLOSING)
    inside = element.part(top + 1, max(top + 1, len(element.rows) - closed)).trimmed(also=("</details>",))
    kind = tools.kind_of(name)
    asked, answer = _split(inside, kind, subject)
    last = asked.span.end if asked.text else element.first + top
    call = out.call(name, _arguments(asked, kind, subject), Span(element.file, element.first, last))
    if closed and (answer.text or silence_is_output):
        text = html.unescape(_unwrapped(answer)) if out.session.agent == "Cursor" else _unwrapped(answer)
        out.answer(call, text, answer.span if answer.text else element.span, _failed(answer))
        _refine(out, call, kind)


def _closing(block: TextBlock, opened: int) -> int:
    mark = block.rows[opened].strip()
    ticks = mark[: len(mark) - len(mark.lstrip("`~"))]
    return block.find(lambda row: row.rstrip() == ticks, opened + 1)


def _split(inside: TextBlock, kind: str | None, subject: str) -> tuple[TextBlock, TextBlock]:
    """What was asked for, and the result. A result's fence may hold others, so it runs to the end."""
    index, rows = 0, inside.rows
    has_text = kind in ("shell", "powershell") and not subject  # the first fence may then be the command
    while index < len(rows):
        row = rows[index]
        if _RESULT_LABEL.match(row):
            break
        if fence := FENCE.match(row):
            end = _closing(inside, index)
            if kind in ("edit", "patch"):
                end = _end_of_content(inside, index)
                is_argument = fence[2].strip() == "diff" or (end < len(rows) - 1 and not _EDITED.match(rows[index + 1]))
            else:
                is_argument = fence[2].strip() in ("bash", "powershell", "sh") and (has_text or index < 2)
                is_argument = is_argument and kind in ("shell", "powershell")
            if not is_argument:
                break
            index, has_text = end, False
        elif _INLINE.match(row):
            has_text = False
        index += 1
    return inside.part(0, index), inside.part(index).trimmed()


def _end_of_content(inside: TextBlock, opened: int) -> int:
    """A written file may hold fences. Its own is the one that the result, or the next file, follows."""
    rows, end = inside.rows, _closing(inside, opened)
    ticks = rows[end].rstrip() if end < len(rows) else ""
    for index in range(end, len(rows)):
        if rows[index].rstrip() == ticks:
            following = [row for row in rows[index + 1 : index + 6] if row.strip()] + ["", ""]
            is_result = FENCE.match(following[0]) and (_EDITED.match(following[1]) or _is_verdict(following[1]))
            if is_result or _RESULT_LABEL.match(following[0]) or _PATCHED.match(following[0]):
                return index
    return len(rows) - 1


def _is_verdict(row: str) -> bool:
    return row.startswith((*_REFUSALS, "The user ", "Exit code", "Success", "apply_patch", "Error", "{"))


def _unwrapped(answer: TextBlock) -> str:
    if label := _RESULT_LABEL.match(answer.head):
        answer = TextBlock(answer.file, answer.first, [label[1] or "", *answer.rows[1:]]).trimmed()
    fenced = len(answer.rows) > 1 and FENCE.match(answer.rows[0]) and FENCE.match(answer.rows[-1])
    return "\n".join(answer.rows[1:-1] if fenced else answer.rows)


def _failed(answer: TextBlock) -> bool | None:
    return True if answer.head.startswith("**Error:") or _unwrapped(answer).startswith(_REFUSALS) else None


def _arguments(asked: TextBlock, kind: str | None, subject: str) -> Json:
    opened = asked.find(FENCE.match)
    above, rows = asked.rows[:opened], asked.trimmed().rows
    given: Json = {found[1].lower(): found[2] for row in above if (found := _NAMED.match(row))}
    fenced = asked.part(opened).trimmed().rows
    if kind in ("shell", "powershell"):
        inline = next((found[1] for row in reversed(above) if (found := _INLINE.match(row))), None)
        command = "\n".join(fenced[1:-1]).replace("\\`\\`\\`", "```") or subject or inline or given.get("command")
        vector = _VECTOR.fullmatch(command or "")
        return given | {"command": vector[1] if vector else command} if command else {}
    if kind == "patch" and any(map(_PATCHED.match, rows)):
        lines = (_patch_line(row) for row in rows if row and not row.startswith("```"))
        return {"patch": "\n".join(["*** Begin Patch", *lines, "*** End Patch"])}
    leading = next((found[1] for row in above[:2] if (found := _LEADING_PATH.match(row))), None)
    if kind in ("edit", "read") and (path := given.get("path") or given.get("filepath") or subject or leading):
        given["path"] = path
    if kind == "edit" and fenced and "diff" not in fenced[0]:  # a diff here is only the new text, and may be cut
        given["content"] = "\n".join(fenced[1:-1]).replace("\\`\\`\\`", "```")
    return given


def _patch_line(row: str) -> str:
    found = _PATCHED.match(row)
    return f"*** {found[1].replace('Modify', 'Update')} File: {found[2]}" if found else row


def _refine(out: Builder, call: Call, kind: str | None) -> None:
    """Many edits name their file only in the result."""
    text = call.result.text if call.result else ""
    if kind == "edit" and not edits(call) and (named := _EDITED.match(text)):
        call.arguments["path"] = named[named.lastindex or 1]
        call.actions = tools.actions_for(call.name, call.arguments, text, False)
    elif kind == "patch" and not edits(call) and "Success. Updated the following files" in text:
        call.actions = [FileEdit(path, True, deleted=verb == "D") for verb, path in _LISTED.findall(text)]
    for edit in edits(call):
        edit.approximate = edit.after is not None  # a fence does not show how the text ended
    for action in call.actions:
        if isinstance(action, FileRead):
            action.content = None  # whether only a part was asked for is not shown
    if commands(call) and (reset := _CWD_RESET.search(text)):
        out.session.cwd = out.session.cwd or reset[1]
