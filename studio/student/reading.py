"""Reads a draft as it will be handed in, with its commits from wherever git keeps them."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from studio.base.text import decode
from studio.model.submission import Part, Submission
from studio.student.draft import Draft
from studio.student.repository import enclosing_repository
from studio.submission.history import reads_history, wants_history
from studio.submission.intake import read_submission
from studio.submission.intake.names import GIT_FOLDER, under
from studio.trace.commits import read_history


class Work(NamedTuple):
    submission: Submission
    top: Path
    """The folder that its paths start from: the draft, or the repository around it."""
    folder: str = ""
    """The draft's path from there."""


def _linked(link: Path, label: str = "") -> Path:
    return (link.parent / decode(link.read_bytes()).removeprefix(label).strip()).resolve()


def _with_history(files: Submission, top: Path) -> Submission:
    """In a worktree or a submodule, `.git` is a file that names git's folder. It is handed in as a plain clone."""
    link = top / GIT_FOLDER
    own = _linked(link, "gitdir:") if link.is_file() else link.resolve()
    if not (own / "HEAD").is_file():
        return files
    shared = _linked(own / "commondir") if (own / "commondir").is_file() else own
    git = read_submission([Part(GIT_FOLDER, shared)], history=True)
    history = files.history | git.history | {f"{GIT_FOLDER}/HEAD": (own / "HEAD").read_bytes()}
    return replace(files, history=history, history_skipped=files.history_skipped + git.history_skipped)


def _files(draft: Draft, folder: str = "") -> Submission:
    found = read_submission([Part(folder, draft.path.resolve())], history=wants_history(draft.rubric))
    found.files.pop(under(folder, GIT_FOLDER), None)
    return found


def read_draft(draft: Draft, *, repository_around: bool = True) -> Work:
    """A repository around the draft counts only if the rubric reads commits and the draft is committed to it."""
    here = draft.path.resolve()
    top = enclosing_repository(here) if here.is_dir() and any(map(reads_history, draft.rubric.criteria)) else None
    if top == here and (here / GIT_FOLDER).is_file():
        return Work(_with_history(_files(draft), here), here)
    if top and top != here and repository_around:
        folder = here.relative_to(top).as_posix()
        own = _files(draft, folder)
        whole = _with_history(own, top)
        history = None if own.history else read_history(whole.history)
        if history and not history.head_versions.keys().isdisjoint(whole.files):
            return Work(whole, top, folder)
    return Work(_files(draft), here)
