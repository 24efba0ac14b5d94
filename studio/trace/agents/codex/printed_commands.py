"""A command as Codex prints it in an export and in its Ctrl+T view: `$ command`, output, then `✓` or `✗ (N)`."""

import re
import shlex
import sys
from itertools import chain, repeat

from studio.base import limits
from studio.model.session import Call, Command, Result
from studio.trace.readers.endings import Ending, was_denied
from studio.trace.readers.text.blocks import TextBlock
from studio.trace.readers.text.screens import CUT_ROW, unwrap
from studio.trace.readers.text.shell_text import command_length, displays_text, looks_like_command
from studio.trace.readers.tools import end_command, shell_actions, unwrap_shell

REMEDY = (
    "This text hides some of what Codex did. Hand in the log itself: run `studio capture`, or copy the newest "
    "rollout-*.jsonl file in ~/.codex/sessions/. Or type /export in the session (`codex resume` reopens it) and "
    "save to a file, or press Ctrl+T and copy all that it shows."
)
FOOTER = re.compile(r"(?:✓|✗(?: \((-?\d{1,10})\))?) • [\d.a-z ]{1,20}$")
_STATUS = re.compile(r"status: (Completed|Failed|Declined|InProgress)(?: · exit (-?\d{1,10}))?\s*$")
_INDENT = "    "
_LONGEST_COMMAND = 2_000  # rows


def command_call(block: TextBlock, width: int | None = None) -> Call:
    """`width` is the screen's, if the rows were wrapped."""
    block = block.trimmed()
    length = _command_rows(block.rows, width or sys.maxsize)
    asked, rest = block.part(0, length), block.part(length)
    text = unwrap(asked.rows, chain([2], repeat(4)), width or sys.maxsize)
    return finished_call(asked, text, rest, _ending(rest.rows))


def finished_call(asked: TextBlock, text: str, rest: TextBlock, ending: Ending) -> Call:
    command = _command(text)
    end_command(command, ending)
    command.truncated |= any(map(CUT_ROW.match, rest.rows))
    result = Result(span=rest.span, text=rest.text) if rest.text else None
    call = Call(span=asked.span, name="shell", arguments=text, result=result, actions=shell_actions(command))
    call.denied = ending.outcome == "not-run"
    return call


def _command_rows(rows: list[str], width: int) -> int:
    """A command goes on in indented rows, but output can be indented too."""
    indented = next(
        (index for index, row in enumerate(rows) if index and row.strip() and not row.startswith(_INDENT)), len(rows)
    )
    length = last = 0
    while length < indented:
        row = rows[length]
        fits_above = row.strip() and len(rows[length - 1].rstrip()) + 1 + len(row.split()[0]) <= width
        if length and fits_above and not looks_like_command(row) and displays_text(rows[last].removeprefix("$ ")):
            break
        if row.strip():
            last = length
        length += command_length(rows[length : min(indented, length + _LONGEST_COMMAND)])
    return length


def _command(text: str) -> Command:
    try:
        argv = shlex.split(text) if text.startswith(("/", '"')) and len(text) <= limits.SHELL_COMMAND_BYTES else []
    except ValueError:
        argv = []
    script, powershell = unwrap_shell(argv)
    if len(argv) > 2 and script == argv[-1]:
        return Command(script, dialect="powershell" if powershell else "posix")
    return Command(text)


def _ending(rows: list[str]) -> Ending:
    if rows and (footer := FOOTER.match(rows[-1].rstrip())):
        code = 0 if rows[-1].startswith("✓") else int(footer[1]) if footer[1] else None
        output = "\n".join(row.rstrip() for row in rows[:-1])
        return Ending("", outcome="not-run") if code and was_denied(output) else Ending(output, code)
    # A session that was resumed is exported with the status first, and the output indented under it.
    if rows and (status := _STATUS.match(rows[0])):
        output = "\n".join(row.removeprefix("  ") for row in rows[1:])
        if status[1] == "Declined":
            return Ending("", outcome="not-run")
        return Ending(output, int(status[2])) if status[2] else Ending(output, outcome="unknown")
    return Ending("\n".join(rows), outcome="unknown")
