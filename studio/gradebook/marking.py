"""Giving, settling and withdrawing a mark, for both `studio mark` and the review page."""

import getpass
import re
import secrets
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timezone
from difflib import get_close_matches
from pathlib import Path

from studio.base import limits
from studio.base.errors import StudioError
from studio.base.keys import redact_keys
from studio.base.text import clip, one_line
from studio.gradebook.layout import sole_writer
from studio.gradebook.marks import Mark, append_mark, read_marks
from studio.gradebook.publishing import Gradebook, refresh
from studio.gradebook.rows import CriterionRow, Row, graded_row
from studio.gradebook.spreadsheet import tidy
from studio.gradebook.store import load_assessment, load_run, require_run
from studio.model.results import Run, RunEntry

_POINTS = re.compile(r"[0-9]{1,6}(?:[.,][0-9]{0,2})?|[.,][0-9]{1,2}")


@dataclass(frozen=True)
class Decision:
    """What a person asks to have recorded."""

    student: str
    criterion: str
    points: str | None
    """As typed. `None` withdraws."""
    by: str
    comment: str = ""
    settles: Collection[str] | bool = False
    """The ids of other people's marks that this one replaces, or `True` for all that there are."""
    key: str | None = None
    """The assessment that the person was looking at, where that is known."""
    overrides_need_reason: bool = False


@dataclass(frozen=True)
class Receipt:
    """The mark is on the disk."""

    row: Row
    criterion: CriterionRow
    book: Gradebook | None
    """`None` when the grades could not be rewritten."""
    warning: str = ""


def marker_name(given: str | None) -> str:
    try:
        name = one_line(getpass.getuser() if given is None else given)
    except (OSError, KeyError, ImportError):
        name = ""
    if not 0 < len(name) <= limits.MARKER_CHARACTERS:
        raise StudioError(f"say who is marking with --by NAME, in 1 to {limits.MARKER_CHARACTERS} characters")
    return name


def _unknown(kind: str, given: str, known: list[str]) -> StudioError:
    close = get_close_matches(given[:100], known, n=3)
    return StudioError(f"there is no {kind} {clip(given, 100)!r}" + (f"; nearest: {', '.join(close)}" if close else ""))


def _entry(run: Run, student: str) -> RunEntry:
    for entry in run["entries"]:
        if entry["id"] == student:
            return entry
    if named := [entry["id"] for entry in run["entries"] if entry["name"].casefold() == student.casefold()]:
        raise StudioError(f"marks go by id, not by name: {student} has the id {' or '.join(named)}")
    raise _unknown("submission with the id", student, [entry["id"] for entry in run["entries"]])


def find_criterion(row: Row, criterion_id: str) -> CriterionRow:
    for criterion in row["criteria"]:
        if criterion["id"] == criterion_id:
            return criterion
    raise _unknown("criterion", criterion_id, [criterion["id"] for criterion in row["criteria"]])


def _points(typed: str, criterion: CriterionRow) -> float:
    if _POINTS.fullmatch(typed.strip()) and (points := float(typed.replace(",", "."))) <= criterion["max_score"]:
        return tidy(points)
    raise StudioError(
        f"{criterion['id']} takes a number of points from 0 to {criterion['max_score']}, "
        f"with at most two decimals, not {clip(typed, 40)!r}"
    )


def _replaced(decision: Decision, criterion: CriterionRow) -> tuple[str, ...]:
    """One's own earlier marks, and other people's only when settling."""
    settles = decision.settles
    return tuple(
        mark["id"]
        for mark in criterion["marks"]
        if mark["standing"] in ("current", "stale")
        and (
            mark["by"].casefold() == decision.by.casefold()
            or (settles if isinstance(settles, bool) else mark["id"] in settles)
        )
    )


def _new_mark(decision: Decision, criterion: CriterionRow) -> Mark:
    replaces = _replaced(decision, criterion)
    if decision.points is None and not replaces:
        raise StudioError(f"{decision.by} has no mark on {criterion['id']} to withdraw")
    if len(decision.comment) > limits.COMMENT_CHARACTERS:
        raise StudioError(f"a comment may have at most {limits.COMMENT_CHARACTERS:,} characters")
    points = None if decision.points is None else _points(decision.points, criterion)
    overrides = criterion["status"] != "review" and points is not None
    if overrides and decision.overrides_need_reason and not decision.comment.strip():
        raise StudioError("a mark that overrides the automatic verdict needs a reason")
    return Mark(
        student=decision.student,
        criterion=criterion["id"],
        points=points,
        out_of=criterion["max_score"],
        comment=redact_keys(decision.comment.replace("\r\n", "\n").strip()),
        by=decision.by,
        time=datetime.now(timezone.utc).isoformat(timespec="milliseconds"),
        automatic=criterion["status"],
        basis=criterion["basis"],
        id=secrets.token_hex(8),
        replaces=replaces,
    )


def record(out: Path, decision: Decision) -> Receipt:
    """Saves the mark and then publishes it. A `StudioError` means that nothing was saved."""
    require_run(out)
    with sole_writer(out):
        run = load_run(out)
        entry = _entry(run, decision.student)
        assessment = load_assessment(out, entry["key"])
        if assessment is None:
            raise StudioError("this submission's stored result is missing or damaged. Run `studio grade` again.")
        if decision.key not in (None, entry["key"]):
            raise StudioError("this submission was regraded after it was shown. Reload the page and look again.")
        earlier = read_marks(out).by_student.get(entry["id"], [])
        mark = _new_mark(decision, find_criterion(graded_row(entry, assessment, earlier), decision.criterion))
        append_mark(out, mark)
        row = graded_row(entry, assessment, [*earlier, mark])
        criterion = find_criterion(row, mark.criterion)
        try:
            return Receipt(row, criterion, refresh(out, run))
        except OSError as error:
            cause = f"{error.filename}: {error.strerror}" if error.filename else str(error)
            warning = f"The mark is saved, but the grade files could not be rewritten ({cause})."
            return Receipt(
                row, criterion, None, f"{warning} The next mark, review or export will bring them up to date."
            )
