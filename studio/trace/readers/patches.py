"""Edits from the two patch notations that agents use: `apply_patch` and unified diffs."""

import re
from collections.abc import Iterable

from studio.base.text import split_lines
from studio.model.session import FileEdit, Replacement

_PATCH_FILE = re.compile(r"^\*\*\* (Add|Update|Delete) File: (.*)\n?", re.MULTILINE)
_PATCH_MOVE = re.compile(r"^\*\*\* Move to: (.*)", re.MULTILINE)
_DIFF_FILE = re.compile(r"^--- (.*)\n\+\+\+ (.*)\n(?=@@)", re.MULTILINE)
_HUNK_HEADER = re.compile(r"@@ -\d{1,9}(?:,(\d{1,9}))? \+\d{1,9}(?:,(\d{1,9}))? @@")


def hunk_replacement(lines: Iterable[str]) -> Replacement:
    """One hunk, from lines that start with a space, `-` or `+`."""
    old, new = [], []
    for line in lines:
        if line[:1] in ("", " ", "-"):
            old.append(line[1:])
        if line[:1] in ("", " ", "+"):
            new.append(line[1:])
    # The last line end is left out where possible, because the file may not have one.
    end = "" if old and new else "\n"
    return Replacement("\n".join(old) + end * bool(old), "\n".join(new) + end * bool(new))


def diff_replacements(diff: str) -> list[Replacement]:
    """The hunks of one file's diff. Empty if one of them has no old line to place it by."""
    replacements = _replacements(diff)
    return replacements if all(replacement.old for replacement in replacements) else []


def _replacements(diff: str) -> list[Replacement]:
    hunks: list[list[str]] = []
    for line in split_lines(diff):
        if line.startswith("@@"):
            hunks.append([line])
        elif hunks:
            hunks[-1].append(line)
    found = (hunk_replacement(_hunk_body(hunk[0], hunk[1:])) for hunk in hunks)
    return [replacement for replacement in found if replacement.old != replacement.new]


def _hunk_body(header: str, lines: list[str]) -> list[str]:
    """Without the blank lines after it, which would pass for context."""
    counted = _HUNK_HEADER.match(header)
    old_lines = int(counted[1] or 1) if counted else 0
    surplus = sum(line[:1] in ("", " ", "-") for line in lines) - old_lines
    end = len(lines)
    while end and surplus > 0 and lines[end - 1][:1] not in (" ", "-", "+"):
        end -= 1
        surplus -= lines[end] == ""
    return lines[:end]


def parse_unified_diff(diff: str, applied: bool | None = None) -> list[FileEdit]:
    """One edit for each `---`/`+++` pair."""
    pieces = _DIFF_FILE.split(diff)
    edits = []
    for old_name, new_name, body in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
        old, new = old_name.partition("\t")[0].strip(), new_name.partition("\t")[0].strip()
        if old.startswith(("a/", "/dev/null")) and new.startswith(("b/", "/dev/null")):
            old, new = old.removeprefix("a/"), new.removeprefix("b/")
        if old == "/dev/null":
            edits.append(FileEdit(new, applied, after=_added(body), created=True))
        elif new == "/dev/null":
            edits.append(FileEdit(old, applied, deleted=True))
        else:
            edits.append(FileEdit(new, applied, diff_replacements(body)))
    return edits


def parse_patch(patch: str, applied: bool | None = None) -> list[FileEdit]:
    """The edits of a `*** Begin Patch` text, or failing that of a unified diff."""
    patch = patch.replace("\r\n", "\n")
    pieces = _PATCH_FILE.split(patch.partition("\n*** End Patch")[0])
    edits = []
    for verb, name, body in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
        edit = FileEdit(name.strip(), applied, created=verb == "Add", deleted=verb == "Delete")
        if verb == "Add":
            edit.after = _added(body)
        elif verb == "Update":
            edit.replacements = diff_replacements("@@\n" + body)
            edit.moved_to = moved[1].strip() if (moved := _PATCH_MOVE.match(body)) else None
        edits.append(edit)
    return edits or parse_unified_diff(patch, applied)


def _added(body: str) -> str:
    return "".join(line[1:] + "\n" for line in body.split("\n") if line.startswith("+"))
