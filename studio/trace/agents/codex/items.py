"""Codex's own account of a command or a patch, which rollouts and `exec --json` both give."""

import re
import shlex
from urllib.parse import unquote

from studio.model.session import Action, Command, FileEdit
from studio.trace.readers import tools
from studio.trace.readers.endings import Ending
from studio.trace.readers.patches import diff_replacements
from studio.trace.readers.values import Json, first_string, integer, mapping, mappings, optional, string, strings

_PLAINLY_QUOTED = re.compile(r"(?:[\w/]{0,40}/)?(?:ba|z)?sh -l?c '([^']*)'")
_LONGEST_UNQUOTED = 20_000
_APPLIED = {"completed": True, "failed": False, "declined": False}


def command_of(item: Json) -> Command:
    line = item.get("command")
    text, powershell = _unquoted(line) if isinstance(line, str) else tools.unwrap_shell(strings(line))
    command = Command(text, cwd=_path(optional(item.get("cwd"))), dialect="powershell" if powershell else "posix")
    streams = string(item.get("stdout")) + string(item.get("stderr"))
    output = string(item.get("aggregated_output")) or streams or string(item.get("formatted_output"))
    code = integer(item.get("exit_code"))
    if item.get("status") == "declined":
        tools.end_command(command, Ending("", outcome="not-run"))
    else:
        # -1 stands for a command that was stopped or never started.
        tools.end_command(command, Ending(output, outcome="unknown") if code in (None, -1) else Ending(output, code))
    return command


def _unquoted(line: str) -> tuple[str, bool]:
    """`bash -lc 'script'` in one string."""
    if plain := _PLAINLY_QUOTED.fullmatch(line):  # nearly all are, and shlex is slow
        return plain[1], False
    try:
        argv = shlex.split(line) if len(line) <= _LONGEST_UNQUOTED else []
    except ValueError:
        return line, False
    script, powershell = tools.unwrap_shell(argv)
    return (script, powershell) if len(argv) > 2 and script == argv[-1] else (line, False)


def _path(place: str | None) -> str | None:
    if place is None or not place.startswith("file://"):
        return place
    return re.sub(r"^/(?=[A-Za-z]:)", "", unquote(place.removeprefix("file://")))


def edits_of(item: Json) -> list[Action]:
    success = item.get("success")
    applied = success if isinstance(success, bool) else _APPLIED.get(string(item.get("status")))
    changes = [(string(change.get("path")), change) for change in mappings(item.get("changes"))]
    changes += [(path, mapping(change)) for path, change in mapping(item, "changes").items()]
    return [_edit(_path(path) or "", change, applied) for path, change in changes]


def _edit(path: str, change: Json, applied: bool | None) -> FileEdit:
    kind = first_string(change, "type", "kind")
    if kind is None and change:  # early versions: {"update": {...}}
        kind = next(iter(change))
        change = mapping(change, kind)
    return FileEdit(
        path,
        applied,
        diff_replacements(string(change.get("unified_diff"))),
        after=optional(change.get("content")) if kind == "add" else None,
        created=kind == "add",
        deleted=kind == "delete",
        moved_to=optional(change.get("move_path")),
    )
