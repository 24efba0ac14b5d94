"""One tool call on Claude Code's screen: `● Name(argument)`, then its result under `⎿`."""

import re
from itertools import chain, repeat
from textwrap import dedent

from studio.model.session import Action, Call, Command, FileEdit, FileRead, Result, Span, Unseen
from studio.trace.agents.claude_code import wording
from studio.trace.readers import endings
from studio.trace.readers.text.blocks import TextBlock
from studio.trace.readers.text.screens import CUT_ROW, numbered_edit, unwrap
from studio.trace.readers.tools import actions_for, end_command

RESULT = re.compile(r" {0,2}⎿ {0,2}")
_CALL = re.compile(
    r"([A-Z]\w{1,40}(?: [A-Z]\w{1,20}){0,2}|[\w:.-]{1,60} - .{1,80}?\(MCP\)|[a-z]+-[a-z-]{1,40})\((.*)\)(.{0,60})",
    re.DOTALL,
)
_SHELLS = ("Bash", "PowerShell")
_EDITS = ("Update", "Edit", "MultiEdit", "Write", "Create")
_REFUSED = re.compile(r"Interrupted\b.{0,4}What should|Interrupted by user|User rejected|No \(tell Claude|Denied by")
_ASIDE = re.compile(
    r"Shell cwd was reset|\(timeout |Allowed by |Tip: |(?:Running )?(?:Pre|Post)ToolUse|Found \d+ new diagnostic"
)
_UNFINISHED = re.compile(r"Running(?:…| in the background)|Waiting…|(?:Error: )?Command timed out")
_EMPTY = ("(No output)", "(No content)", "(Bash completed with no output)")
_ADDED = re.compile(r"(?i)added (\d{1,9}) line|(\d{1,9}) addition")
_REMOVED = re.compile(r"(?i)removed (\d{1,9}) line|(\d{1,9}) removal")
_WROTE = re.compile(r"Wrote (\d{1,9}) lines?")
_LISTED = re.compile(r" {0,24}(\d{1,9})(?: (.*)|$)")


def split_results(block: TextBlock) -> tuple[TextBlock, list[TextBlock]]:
    """What stands above the first `⎿`, and a block for each `⎿`."""
    starts = [index for index, row in enumerate(block.rows) if "⎿" in row and RESULT.match(row)]
    return block.part(0, starts[0] if starts else None).trimmed(), [part.trimmed() for part in block.cut_at(starts)]


def result_text(part: TextBlock, width: int) -> str:
    """Output is joined again only where a wrap is certain, since a full row is often a whole line."""
    margin = found.end() if (found := RESULT.match(part.rows[0])) else 0
    texts = [(row[margin:] if row[:margin].isspace() else row).rstrip() for row in part.rows[1:]]
    # Most rows are short and unpadded, and need no closer look.
    pieces = [
        (_joint(above, text, width) if above[-1:] == " " or len(above) >= width - 1 else "\n") + text
        for above, text in zip(part.rows, texts, strict=False)
    ]
    return part.rows[0][margin:].rstrip() + "".join(pieces)


def _joint(above: str, text: str, width: int) -> str:
    at_a_space = above.endswith(" ") and not above.endswith("  ")
    in_a_path = len(above) >= width - 1 and above.count('"') == 1
    if (at_a_space or in_a_path) and (word := text.partition(" ")[0]) and len(above) + len(word) >= width - 1:
        return " " if at_a_space else ""
    return "\n"


def result_texts(parts: list[TextBlock], width: int) -> list[str]:
    return [result_text(part, width) for part in parts]


def result_of(parts: list[TextBlock], texts: list[str]) -> Result | None:
    if not parts:
        return None
    return Result(span=Span(parts[0].file, parts[0].first, parts[-1].span.end), text="\n".join(texts))


def read_call(title: TextBlock, parts: list[TextBlock], width: int) -> Call | None:
    """`None` if the bullet is the agent's own words."""
    found = _CALL.fullmatch(unwrap(title.rows, chain([2], repeat(6)), width))
    if not found or not (parts or (found[1] in (*_SHELLS, *_EDITS, "Read") and not found[3])):
        return None
    name, argument, texts = found[1], found[2], result_texts(parts, width)
    call = Call(span=title.span, name=name, arguments=argument, result=result_of(parts, texts))
    if name in _SHELLS:
        call.actions = [shell_action(argument, texts, powershell=name == "PowerShell")]
    elif name in _EDITS:
        call.actions = [_edit(argument.replace("\n", ""), parts, width)]
    elif name == "Read":
        call.actions = [FileRead(argument.partition(" · ")[0])]
    elif not (call.result and _REFUSED.match(call.result.text) and len(parts) == 1):
        call.actions = actions_for(name, {}, call.result.text if call.result else None)
    call.denied = any(map(_REFUSED.match, texts)) and len(parts) == 1
    return call


def shell_action(text: str, results: list[str], *, powershell: bool = False) -> Action:
    command = Command(text, persistent_shell=True, dialect="powershell" if powershell else "posix")
    said = [result for result in results if not _ASIDE.match(result)]
    if len(said) == 1 and _REFUSED.match(said[0]):
        command.outcome = "not-run"
        return command
    if text.endswith("…"):
        return Unseen("a shell command that the screen cuts short")
    output = "\n".join(result for result in said if result not in _EMPTY)
    if not said or any(_UNFINISHED.match(result) or _REFUSED.match(result) for result in said):
        command.output = output
    elif output.startswith("Error: ") and not output.startswith("Error: Exit code") and not endings.was_denied(output):
        # Versions before 2.0 print no exit status.
        command.output, command.outcome = output.removeprefix("Error: "), "finished"
    else:
        end_command(command, wording.ending(output, output.startswith("Error: ")))
    command.truncated |= " +" in output and any(map(CUT_ROW.match, output.split("\n")))
    return command


def _count(counted: re.Pattern[str], summary: str) -> int:
    return int(found[1] or found[2]) if (found := counted.search(summary)) else 0


def _edit(path: str, parts: list[TextBlock], width: int) -> FileEdit:
    if not parts:
        return FileEdit(path)
    rows = parts[0].rows
    listing = parts[0].find(_LISTED.match, 1)
    summary = " ".join(result_text(parts[0].part(0, listing), width)[:600].split())
    if _REFUSED.match(summary) or summary.startswith(("Error", "Couldn't", "File ")):
        return FileEdit(path, applied=False)
    if wrote := _WROTE.match(summary):
        return FileEdit(path, applied=True, after=_written(rows[1:], int(wrote[1])), approximate=True)
    added, removed = _count(_ADDED, summary), _count(_REMOVED, summary)
    if not added and not removed:
        return FileEdit(path, applied=summary.startswith("Updated") or None)
    edit = numbered_edit(path, rows[listing:], added, removed)
    edit.approximate |= summary.startswith("Updated")  # that older layout pads the code on the left
    return edit


def _written(rows: list[str], count: int) -> str | None:
    """The file, if each of its lines has exactly one row."""
    if any(map(CUT_ROW.match, rows)) or len(rows) not in (count, count - 1):
        return None
    listed = [found for row in rows if (found := _LISTED.match(row))]
    if [int(found[1]) for found in listed] == list(range(1, len(rows) + 1)):
        lines = [(found[2] or "").rstrip() for found in listed]
    else:
        lines = [row.rstrip() for row in rows]
    return dedent("".join(f"{line}\n" for line in lines)) or None
