"""Finds a student's draft and the assignment that it belongs to."""

import json
import os
from pathlib import Path
from typing import NamedTuple

from studio.base.errors import StudioError
from studio.base.shipped import RUBRICS
from studio.base.text import decode, first_few
from studio.checks import sources_of
from studio.model.rubric import Rubric
from studio.rubric import default_rubric, find_rubric, load_rubric
from studio.submission.file_names import DRAFT_MARKER

MARKER = DRAFT_MARKER
MARKER_FORMAT = 1
EVIDENCE = "evidence"
RULE_CHECKS = ("session", "history")
"""The checks that grade how a student worked."""
_MOST_DRAFTS_LISTED = 10


class AssignmentMoved(StudioError):
    """The rubric is not where the draft remembers it."""


class Draft(NamedTuple):
    path: Path
    rubric: Rubric

    @property
    def needs_log(self) -> bool:
        return any(
            each.params.get("to") != "commit" if each.check == "cites" else sources_of(each) == ("capture",)
            for each in self.rubric.criteria
        )

    @property
    def place(self) -> str:
        """Where it is, for a sentence."""
        return "this directory" if self.path == Path() else str(self.path)


def marker_for(draft: Draft) -> bytes:
    """A rubric that is not shipped is remembered by a relative path, which holds no user name and moves with it."""
    rubric = draft.rubric.path.resolve()
    if rubric.parent == RUBRICS:
        assignment = rubric.stem
    elif rubric.drive == draft.path.resolve().drive:
        assignment = Path(os.path.relpath(rubric, draft.path.resolve())).as_posix()
    else:
        assignment = rubric.as_posix()
    return json.dumps({"format": MARKER_FORMAT, "assignment": assignment}).encode() + b"\n"


def remembered_rubric(directory: Path) -> Path | None:
    marker = directory / MARKER
    if not marker.is_file():
        return None
    try:
        stored = json.loads(decode(marker.read_bytes()))
        if stored["format"] > MARKER_FORMAT:
            raise StudioError(f"a newer release of studio wrote {marker}. Upgrade studio.")
        assignment = os.fspath(stored["assignment"])
    except (ValueError, KeyError, TypeError):
        raise StudioError(f"{marker} is damaged. Delete it, or name the assignment with --rubric.") from None
    try:
        return find_rubric(assignment, beside=directory)
    except StudioError:
        raise AssignmentMoved(
            f"the draft's assignment is no longer at '{assignment}'. "
            "In the draft, run `studio init --assignment FOLDER` to say where it is now. Your work is kept."
        ) from None


def enclosing_draft(place: Path = Path()) -> Path | None:
    """The draft that `place` is, or is inside."""
    place = place.resolve()
    found = next((folder for folder in (place, *place.parents) if (folder / MARKER).is_file()), None)
    if found is None or found.drive != Path.cwd().drive:
        return found
    return Path(os.path.relpath(found))


def _drafts_in(folder: Path, depth: int = 1) -> list[Path]:
    return sorted(marker.parent for marker in folder.glob("*/" * depth + MARKER))


def _holds_work(folder: Path, rubric: Rubric) -> bool:
    return any((folder / name).is_file() for name in (MARKER, *rubric.task.template))


def _default_directory(rubric: Rubric) -> Path:
    """The assignment's directory, this draft, the only draft in this folder or the draft around it; else here."""
    here = Path()
    if (here / rubric.task.directory).is_dir():
        return here / rubric.task.directory
    if (here / MARKER).exists() or (here / rubric.task.check).is_file():
        return here
    drafts = _drafts_in(here)
    return drafts[0] if len(drafts) == 1 else enclosing_draft() or here


def likeliest_draft(directory: Path | None, rubric: str | None) -> Draft:
    """It may turn out to be no draft at all, which does not matter if only its assignment is wanted."""
    start = directory or Path()
    loaded = load_rubric(rubric or remembered_rubric(start) or default_rubric())
    if directory is None:
        directory = _default_directory(loaded)
        remembered = None if rubric else remembered_rubric(directory)
        if remembered and remembered.resolve() != loaded.path.resolve():
            loaded = load_rubric(remembered)
    return Draft(directory, loaded)


def _draft_of_part(part: Path, rubric: str | None) -> Draft | None:
    """Naming the write-up or `evidence` means their draft. A zip or a copy of the work in it stands for itself."""
    around = enclosing_draft(part)
    if around is None or (part / MARKER).is_file():
        return None
    draft = likeliest_draft(around, rubric)
    if part.is_dir():
        return None if rubric or _holds_work(part, draft.rubric) else draft
    return draft if part.resolve().relative_to(around.resolve()).as_posix() in draft.rubric.task.template else None


def open_draft(directory: Path | None, rubric: str | None) -> Draft:
    """Refuses a folder of several drafts, and a home folder: all the agents' private logs would pass for the work."""
    if directory is not None and not directory.exists():
        advice = "You are in a draft, so leave the name out." if enclosing_draft() else "`studio init` makes one."
        raise StudioError(f"there is no draft at {directory}. {advice}")
    draft = (directory and _draft_of_part(directory, rubric)) or likeliest_draft(directory, rubric)
    home = Path(os.path.expanduser("~")).resolve()  # noqa: PTH111 - pathlib's raises for an unknown user
    is_home = home.is_relative_to(draft.path.resolve())
    if (is_home or (directory is None and draft.path == Path())) and not _holds_work(draft.path, draft.rubric):
        if drafts := _drafts_in(draft.path) or _drafts_in(draft.path, depth=2):
            listed = first_few(list(map(str, drafts)), _MOST_DRAFTS_LISTED)
            raise StudioError(f"{draft.path.resolve()} is not a draft. Go to the one that you mean: {listed}.")
        if is_home:
            raise StudioError(f"{draft.path.resolve()} is not a draft. Go to yours, or make one with `studio init`.")
    return draft


def drafts_beside(draft: Draft) -> list[Path]:
    """The other drafts in the current folder, if this one is in it too."""
    is_below = draft.path.resolve().parent == Path.cwd().resolve()
    return [each for each in _drafts_in(Path()) if each != draft.path] if is_below else []
