"""Finds the logs that a student means, and the assignment that a log belongs to."""

from pathlib import Path

from studio.base.errors import StudioError
from studio.model.rubric import Rubric
from studio.model.submission import Part
from studio.student.draft import EVIDENCE, MARKER, enclosing_draft, likeliest_draft, open_draft
from studio.submission.intake import read_submission
from studio.submission.roles import Roles
from studio.trace.readers import read_captures


def logs_in(folder: Path | None, rubric: str | None) -> list[Path]:
    """Those in a folder, or else in the draft, the newest first."""
    if folder is None:
        draft = open_draft(None, rubric).path
        folder = draft / EVIDENCE if any((draft / EVIDENCE).glob("*")) else draft
        if not (draft / MARKER).exists() and not (draft / EVIDENCE).is_dir():
            raise StudioError("there is no draft here. Name a log: `studio show FILE`.")
    found = read_submission([Part("", folder.resolve())])
    sessions = read_captures(found.files).sessions or Roles(likeliest_draft(None, rubric).rubric, found).unread_logs
    newest_first = sorted(sessions, key=lambda session: (session.provenance != "student", -(session.started or 0)))
    # A log inside an archive is opened by the archive's name.
    paths = [
        next(path for path in (whole, *whole.parents) if path.exists())
        for whole in (folder / each.file for each in newest_first)
    ]
    if not paths:
        raise StudioError(f"there is no log in {folder.resolve()}. `studio capture` copies your agent's log there.")
    return list(dict.fromkeys(paths))


def as_cited(name: Path, rubric: str | None) -> Path:
    """A log is cited by its name alone, so that name finds it from wherever the draft is found."""
    draft = likeliest_draft(None, rubric).path
    return next((path for path in (draft / name, draft / EVIDENCE / name) if path.exists()), name)


def rubric_near(log: Path, rubric: str | None) -> Rubric:
    """The one named, else that of the draft which holds the log, else that of the draft here."""
    return likeliest_draft(enclosing_draft(log.resolve().parent), rubric).rubric
