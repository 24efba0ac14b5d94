"""The words that every view uses for places, calls and outcomes."""

import json
from difflib import unified_diff
from typing import Any

from studio.base.text import split_lines
from studio.model.session import Command, FileEdit, Replacement, Span

_MOST_LINES_COMPARED = 400


def place(span: Span, main_file: str) -> str:
    """As a student should cite it. Only a subagent's file needs naming."""
    lines = f"line {span.line}" if span.line == span.end else f"lines {span.line}-{span.end}"
    if span.file == main_file:
        return lines
    parts = span.file.split("/")
    namesake = parts[-1] == main_file.rpartition("/")[2]
    return f"{'/'.join(parts[-2:]) if namesake else parts[-1]} {lines}"


def command_outcome(command: Command) -> str:
    if command.outcome == "not-run":
        return "refused, so not run"
    if command.outcome == "unknown":
        words = "not seen to finish"
    else:
        words = "exit status not in the log" if command.exit_code is None else f"exit status {command.exit_code}"
    return f"{words}, output cut short" if command.truncated else words


def edit_outcome(edit: FileEdit) -> str:
    return {True: "edit applied", False: "edit not applied", None: "not known whether the edit was applied"}[
        edit.applied
    ]


def short_path(path: str, folder: str | None) -> str:
    """Relative to the session's directory, if it lies inside."""
    inside = folder and path.startswith((f"{folder}/", f"{folder}\\"))
    return "." if path == folder else path[len(folder or "") + 1 :] if inside else path


def edit_title(edit: FileEdit, folder: str | None) -> str:
    verb = "Delete" if edit.deleted else "Create" if edit.created else "Edit"
    return f"{verb} {short_path(edit.path, folder)}" + (f", moving it to {edit.moved_to}" if edit.moved_to else "")


def edit_diff(edit: FileEdit) -> str:
    """Rows that start with a space, `-`, `+` or `@@`. Empty where the log does not show the change."""
    if edit.after is not None and (edit.before is not None or not edit.replacements):
        return _diff(Replacement(edit.before or "", edit.after))
    return "\n@@\n".join(map(_diff, edit.replacements))


def _diff(change: Replacement) -> str:
    old, new = split_lines(change.old), split_lines(change.new)
    if len(old) + len(new) <= _MOST_LINES_COMPARED:
        rows = list(unified_diff(old, new, lineterm=""))[3:]
        return "\n".join("@@" if row.startswith("@@") else row for row in rows)
    # difflib is quadratic at worst, so a long text only loses what is the same at both ends.
    head = _rows_in_common(old, new)
    tail = _rows_in_common(old[head:][::-1], new[head:][::-1])
    removed, added = old[head : len(old) - tail], new[head : len(new) - tail]
    return "\n".join([*(f"-{row}" for row in removed), *(f"+{row}" for row in added)])


def _rows_in_common(old: list[str], new: list[str]) -> int:
    differing = (index for index, (left, right) in enumerate(zip(old, new, strict=False)) if left != right)
    return next(differing, min(len(old), len(new)))


def arguments_text(arguments: Any, *, indent: int | None = None) -> str:
    if arguments is None or isinstance(arguments, str):
        return arguments or ""
    return json.dumps(arguments, ensure_ascii=False, indent=indent)
