"""Finds a student's draft and the assignment that it belongs to."""

import json
import os
from pathlib import Path
from typing import NamedTuple

from studio.base.errors import StudioError
from studio.base.shipped import RUBRICS
from studio.base.text import decode
from studio.checks import sources_of
from studio.model.rubric import Rubric
from studio.model.submission import Part, Submission
from studio.rubric import default_rubric, find_rubric, load_rubric
from studio.submission.history import wants_history
from studio.submission.intake import read_submission

MARKER = ".studio.json"
MARKER_FORMAT = 1
EVIDENCE = "evidence"
RULE_CHECKS = ("session", "history")
"""The checks that grade how a student worked."""


class AssignmentMoved(StudioError):
    """The rubric is not where the draft remembers it."""


class Draft(NamedTuple):
    path: Path
    rubric: Rubric

    def read(self) -> Submission:
        return read_submission([Part("", self.path.resolve())], history=wants_history(self.rubric))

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


def enclosing_draft() -> Path | None:
    """The draft that the current directory is, or is inside."""
    here = Path.cwd()
    found = next((folder for folder in (here, *here.parents) if (folder / MARKER).is_file()), None)
    return Path(os.path.relpath(found)) if found else None


def _default_directory(rubric: Rubric) -> Path:
    """The assignment's directory, this draft, the only draft in this folder or the draft around it; else here."""
    here = Path()
    if (here / rubric.task.directory).is_dir():
        return here / rubric.task.directory
    if (here / MARKER).exists() or (here / rubric.task.check).is_file():
        return here
    drafts = [marker.parent for marker in here.glob(f"*/{MARKER}")]
    return drafts[0] if len(drafts) == 1 else enclosing_draft() or here


def open_draft(directory: Path | None, rubric: str | None) -> Draft:
    if directory is not None and not directory.exists():
        raise StudioError(f"there is no draft at {directory}. `studio init` makes one.")
    start = directory or Path()
    loaded = load_rubric(rubric or remembered_rubric(start) or default_rubric())
    if directory is None:
        directory = _default_directory(loaded)
        remembered = None if rubric else remembered_rubric(directory)
        if remembered and remembered.resolve() != loaded.path.resolve():
            loaded = load_rubric(remembered)
    return Draft(directory, loaded)
