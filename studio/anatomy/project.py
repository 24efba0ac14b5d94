"""Which of a log's files belong to the project, and what became of each."""

import posixpath
from dataclasses import dataclass
from itertools import pairwise, takewhile
from pathlib import PurePosixPath
from typing import Literal

from studio.anatomy.final import FinalFiles, NotRead
from studio.anatomy.lines import hunks
from studio.base.diffs import unified_diff
from studio.base.redaction import count_marks, redact
from studio.base.text import split_lines
from studio.trace.replay import UNKNOWN_ROOT, Change, Doubt, Timeline, Version
from studio.trace.sameness import same_characters

_MOST_FILES_PROBED = 200


@dataclass(frozen=True, slots=True)
class Fate:
    """One file: what the log left, against the final files."""

    name: str
    status: Literal["same", "changed", "deleted", "unknown"]
    final: str | None = None
    """Empty for a file that is gone; `None` when it was not read."""
    reason: str | None = None
    left: str | None = None
    """What the log left, for a file that was changed or deleted."""
    presumed: bool = False
    """What the log left was worked out from the assignment's starter, or from text copied off a screen."""
    doubt: Doubt | None = None
    """What else in the log could have made the difference."""

    @property
    def diff(self) -> str:
        return "" if self.left is None else unified_diff(self.name, self.left, self.final or "")


def _exists(final: FinalFiles, name: str) -> bool:
    try:
        return final.read(name) is not None
    except NotRead:
        return True


def names_under(folder: str, paths: list[str]) -> dict[str, str]:
    prefix = folder.rstrip("/") + "/"
    return {path: path.removeprefix(prefix) for path in paths if path.startswith(prefix)}


def logged_files(timeline: Timeline) -> list[str]:
    """Those that the log shows or changes, less folders and saved program output."""
    folders = {str(folder) for path in timeline.history for folder in PurePosixPath(path).parents}
    return [
        path
        for path, states in timeline.history.items()
        if path not in folders and not any(version.output_of for _, version in states)
    ]


def project_folder(timeline: Timeline, paths: list[str], final: FinalFiles | None) -> str | None:
    """The log's name for the final directory: where the session ran, unless no file is found that way."""
    root, probed = timeline.root, paths[:_MOST_FILES_PROBED]
    unplaced = root == UNKNOWN_ROOT and not names_under(root, paths)
    if final is None or not paths:
        return posixpath.commonpath([posixpath.dirname(path) for path in paths]) if unplaced and paths else root

    def found_under(folder: str) -> int:
        return sum(_exists(final, name) for name in names_under(folder, probed).values())

    if found_under(root):
        return root
    folders = {folder for path in probed for folder in PurePosixPath(path).parents}
    related = sorted(
        str(folder)
        for folder in folders
        if unplaced or folder.is_relative_to(root) or PurePosixPath(root).is_relative_to(folder)
    )
    best = max(related, key=found_under, default=root)
    return best if found_under(best) else None


def _presumption_holds(left: str, final: str, changes: list[Change]) -> bool:
    """The last edit's own text is gone from the file, and all that no edit touched is as presumed."""
    start, edit = (changes[0].before.text, changes[-1].edit) if changes else (None, None)
    if start is None or edit is None or edit.approximate or all(each.new in final for each in edit.replacements):
        return False
    lines = split_lines(left)
    edited = {index for hunk in hunks(split_lines(start), lines) for index in hunk.new}
    return all(hunk.old and edited.issuperset(hunk.old) for hunk in hunks(lines, split_lines(final)))


def _obstacle(left: Version, final: str, changes: list[Change]) -> str | None:
    """Why a difference cannot be put down to something outside the log."""
    if left.doubt:
        return f"it differs, but that may be due to {left.doubt.what} (line {left.doubt.span.line})"
    if left.assumed and not _presumption_holds(left.text or "", final, changes):
        return "the log never shows it whole and exactly, so it may have differed from the start"
    return None


def _as_logged(final: str, left: Version, changes: list[Change]) -> str:
    """A redacted log is compared with redacted files, or every mark would look like an edit."""
    added = (each.new for change in changes if change.edit for each in change.edit.replacements)
    return redact(final) if any(map(count_marks, (left.text or "", *added))) else final


def _was_reformatted(path: str, timeline: Timeline) -> bool:
    """Since it was last shown. After a formatter the timeline keeps the text, but does not vouch for it."""
    versions = [Version(timeline.starter_of(path)), *(version for _, version in timeline.history[path])]
    unsure = takewhile(lambda pair: pair[0].assumed, pairwise(reversed(versions)))
    return any(later.text == earlier.text and later.doubt == earlier.doubt for later, earlier in unsure)


def fate_of(name: str, path: str, timeline: Timeline, changes: list[Change], files: FinalFiles, *, exact: bool) -> Fate:
    """`exact` is false for a form that may not keep white space."""
    left = timeline.version(path)
    try:
        stored = files.read(name)
    except NotRead as why:
        return Fate(name, "unknown", reason=str(why))
    final = _as_logged(stored or "", left, changes)
    if left.exists and left.text is None:
        cause = "the log never shows it whole"
        if changes and not (changes[-1].edit and changes[-1].edit.replacements):
            cause = f"the effect of the edit at line {changes[-1].call.span.line} is not shown"
        return Fate(name, "unknown", final, cause)
    text = left.text or ""
    identical = text.rstrip("\n") == final.rstrip("\n")
    if not identical and _was_reformatted(path, timeline):
        return Fate(name, "unknown", reason="a formatter ran on it, and the log does not show the result")
    alike = identical or ((left.assumed or not exact) and same_characters(text, final))
    if alike and left.exists == (stored is not None):
        return Fate(name, "same", text, presumed=left.assumed)
    if stored is None and not changes:
        return Fate(name, "unknown", final, "the log only reads it, and it is not among the final files")
    if obstacle := _obstacle(left, final, changes):
        return Fate(name, "unknown", final, obstacle, doubt=left.doubt)
    status: Literal["changed", "deleted"] = "deleted" if stored is None else "changed"
    return Fate(name, status, final, left=text, presumed=left.assumed)
