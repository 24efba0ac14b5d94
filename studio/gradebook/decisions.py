"""What a person records, for both the commands and the review page: marks, adjustments and notes on flags.

Each is saved first and published afterwards. A `StudioError` means that nothing was saved.
"""

import getpass
import re
import secrets
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime, timezone
from pathlib import Path

from studio.base import limits
from studio.base.errors import StudioError
from studio.base.keys import redact_keys
from studio.base.text import clip, one_line
from studio.gradebook.layout import sole_writer
from studio.gradebook.marks import Kind, Mark, append_marks, read_marks
from studio.gradebook.publishing import Gradebook, refresh
from studio.gradebook.rows import TOTAL, CriterionRow, Row, flag_basis, graded_row, standing, total_row
from studio.gradebook.spreadsheet import tidy
from studio.gradebook.store import load_assessment, load_run, require_run
from studio.gradebook.students import assessment_of, find_entry, is_absent, unknown
from studio.model.results import Assessment, RunEntry

_POINTS = re.compile(r"[0-9]{1,6}(?:[.,][0-9]{0,2})?|[.,][0-9]{1,2}")
_SIGNS = {"+": 1, "-": -1, "\N{MINUS SIGN}": -1}


@dataclass(frozen=True)
class Decision:
    """A mark that a person asks to have recorded."""

    student: str
    criterion: str
    """A criterion's id, or `TOTAL` for the whole submission."""
    points: str | None
    """As typed. `None` withdraws."""
    by: str
    comment: str = ""
    settles: Collection[str] | bool = False
    """The ids of other people's marks that this one replaces, or `True` for all that there are."""
    key: str | None = None
    """The assessment that the person was looking at, where that is known."""
    overrides_need_reason: bool = False
    id: str | None = None
    """Makes it safe to send again: a decision whose id is on the disk already is not saved twice."""


@dataclass(frozen=True)
class Receipt:
    """What was asked for is on the disk."""

    row: Row
    criterion: CriterionRow
    """What was marked. For an adjustment or a note on a flag, the whole submission."""
    book: Gradebook | None
    """`None` when the grades could not be rewritten."""
    warning: str = ""


class RefusedDecisionsError(StudioError):
    """`reasons` says, by its place in the list, what is wrong with each decision that cannot be recorded."""

    def __init__(self, reasons: dict[int, str]) -> None:
        super().__init__(next(iter(reasons.values())))
        self.reasons = reasons


def marker_name(given: str | None) -> str:
    try:
        name = one_line(getpass.getuser() if given is None else given)
    except (OSError, KeyError, ImportError):
        name = ""
    if not 0 < len(name) <= limits.MARKER_CHARACTERS:
        raise StudioError(f"say who is marking with --by NAME, in 1 to {limits.MARKER_CHARACTERS} characters")
    return name


def find_criterion(row: Row, criterion_id: str) -> CriterionRow:
    for criterion in row["criteria"]:
        if criterion["id"] == criterion_id:
            return criterion
    raise unknown("criterion", criterion_id, [criterion["id"] for criterion in row["criteria"]])


def _called(criterion: CriterionRow) -> str:
    return "the whole submission" if criterion["id"] == TOTAL else criterion["id"]


def _points(typed: str, criterion: CriterionRow) -> float:
    if _POINTS.fullmatch(typed.strip()) and (points := float(typed.replace(",", "."))) <= criterion["max_score"]:
        return tidy(points)
    raise StudioError(
        f"{_called(criterion)} takes a number of points from 0 to {criterion['max_score']}, "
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


@dataclass
class _StudentMarks:
    """One student's result and marks, with the marks that are about to be saved."""

    entry: RunEntry
    assessment: Assessment
    marks: list[Mark]

    def row(self) -> Row:
        return graded_row(self.entry, self.assessment, self.marks)

    def criterion(self, criterion_id: str) -> CriterionRow:
        if criterion_id == TOTAL:
            return total_row(self.assessment, self.marks)
        return find_criterion(self.row(), criterion_id)

    def has(self, mark_id: str | None) -> bool:
        return any(mark.id == mark_id for mark in self.marks)

    def blank(self, kind: Kind, by: str, comment: str, mark_id: str | None) -> Mark:
        if len(comment) > limits.COMMENT_CHARACTERS:
            raise StudioError(f"a comment may have at most {limits.COMMENT_CHARACTERS:,} characters")
        return Mark(
            student=self.entry["id"],
            criterion="",
            points=None,
            out_of=0,
            comment=redact_keys(comment.replace("\r\n", "\n").strip()),
            by=by,
            time=datetime.now(timezone.utc).isoformat(timespec="milliseconds"),
            automatic="",
            basis="",
            id=mark_id or secrets.token_hex(8),
            replaces=(),
            kind=kind,
        )


class _Transaction:
    """New marks that are saved together or not at all."""

    def __init__(self, out: Path) -> None:
        self._out, self._run, self._log = out, load_run(out), read_marks(out)
        self._students: dict[str, _StudentMarks] = {}
        self._new: list[Mark] = []

    def student(self, student_id: str) -> _StudentMarks:
        if student_id not in self._students:
            entry = find_entry(self._run, student_id)
            out = self._out
            stored = assessment_of(out, self._run, entry) if is_absent(entry) else load_assessment(out, entry["key"])
            if stored is None:
                raise StudioError("this submission's stored result is missing or damaged. Run `studio grade` again.")
            self._students[student_id] = _StudentMarks(entry, stored, self._log.by_student.get(student_id, []))
        return self._students[student_id]

    def add(self, mark: Mark) -> None:
        self._new.append(mark)
        self._students[mark.student].marks.append(mark)

    def commit(self, subjects: Sequence[tuple[str, str]]) -> list[Receipt]:
        """A receipt for each student and criterion."""
        if len({mark.by for mark in self._new}) > 1:
            raise StudioError("marks that are saved together must be one marker's")
        if self._new:
            append_marks(self._out, self._new)
        try:
            book, warning = refresh(self._out, self._run), ""
        except OSError as error:
            cause = f"{error.filename}: {error.strerror}" if error.filename else str(error)
            book = None
            warning = (
                f"The mark is saved, but the grade files could not be rewritten ({cause}). "
                "The next mark, review or export will bring them up to date."
            )
        students = self._students
        return [Receipt(students[who].row(), students[who].criterion(what), book, warning) for who, what in subjects]


@contextmanager
def _transaction(out: Path) -> Iterator[_Transaction]:
    require_run(out)
    with sole_writer(out):
        yield _Transaction(out)


def _new_mark(decision: Decision, student: _StudentMarks) -> Mark:
    if decision.key not in (None, student.entry["key"]):
        raise StudioError("this submission was regraded after it was shown. Reload the page and look again.")
    whole = decision.criterion == TOTAL
    if is_absent(student.entry) and not whole:
        raise StudioError(f"{decision.student} handed in nothing, so give `total` in place of a criterion")
    criterion = student.criterion(decision.criterion)
    replaces = _replaced(decision, criterion)
    if decision.points is None and not replaces:
        others = any(mark["standing"] in ("current", "stale") for mark in criterion["marks"])
        advice = ". To withdraw another person's, add --settle" if others else ""
        raise StudioError(f"{decision.by} has no mark on {_called(criterion)} to withdraw{advice}")
    points = None if decision.points is None else _points(decision.points, criterion)
    overrides = criterion["status"] != "review" and points not in (None, criterion["automatic_score"])
    if overrides and decision.overrides_need_reason and not decision.comment.strip():
        raise StudioError("a mark that overrides the automatic verdict needs a reason")
    provisional = {each["id"]: each["basis"] for each in student.assessment["criteria"] if each.get("provisional")}
    return replace(
        student.blank("total" if whole else "mark", decision.by, decision.comment, decision.id),
        criterion=criterion["id"],
        points=points,
        out_of=criterion["max_score"],
        automatic=criterion["status"],
        basis=criterion["basis"],
        replaces=replaces,
        files=student.assessment.get("files", {}),
        confirms=provisional if criterion.get("confirms") else None,
    )


def record_all(out: Path, decisions: Sequence[Decision]) -> list[Receipt]:
    """Saves all of one marker's decisions, or none."""
    with _transaction(out) as transaction:
        refused = {}
        for place, decision in enumerate(decisions):
            try:
                student = transaction.student(decision.student)
                if not student.has(decision.id):
                    transaction.add(_new_mark(decision, student))
            except StudioError as error:
                refused[place] = str(error)
        if refused:
            raise RefusedDecisionsError(refused)
        return transaction.commit([(decision.student, decision.criterion) for decision in decisions])


def record(out: Path, decision: Decision) -> Receipt:
    return record_all(out, [decision])[0]


def _signed_points(typed: str, most: float) -> float:
    text = typed.strip()
    digits = text[1:] if text[:1] in _SIGNS else text
    if _POINTS.fullmatch(digits) and 0 < (points := float(digits.replace(",", "."))) <= most:
        return tidy(points * _SIGNS.get(text[0], 1))
    raise StudioError(
        f"an adjustment is a number from -{most} to {most}, not 0, with at most two decimals, not {clip(typed, 40)!r}"
    )


def adjust(out: Path, student_id: str, points: str, reason: str, by: str, mark_id: str | None = None) -> Receipt:
    """Adds to a score or takes from it, after any late penalty. Adjustments add up, and never go stale."""
    if not reason.strip():
        raise StudioError("an adjustment needs a reason, which the student reads")
    with _transaction(out) as transaction:
        student = transaction.student(student_id)
        if is_absent(student.entry) and not standing(student.marks, "total"):
            raise StudioError(f"{student_id} handed in nothing and has no grade to adjust. Give a total first.")
        if not student.has(mark_id):
            change = _signed_points(points, student.row()["max_score"])
            transaction.add(replace(student.blank("adjustment", by, reason, mark_id), points=change))
        return transaction.commit([(student_id, TOTAL)])[0]


def withdraw_adjustments(
    out: Path, student_id: str, by: str, only: Collection[str] | None = None, mark_id: str | None = None
) -> Receipt:
    """Takes back the adjustments with the ids in `only`, or all of them, whoever made them."""
    with _transaction(out) as transaction:
        student = transaction.student(student_id)
        if not student.has(mark_id):
            ids = tuple(mark.id for mark in standing(student.marks, "adjustment") if only is None or mark.id in only)
            if not ids:
                raise StudioError(f"{student_id} has no such adjustment to withdraw")
            transaction.add(replace(student.blank("adjustment", by, "", mark_id), replaces=ids))
        return transaction.commit([(student_id, TOTAL)])[0]


def resolve_flag(
    out: Path, student_id: str, flag_id: str, note: str | None, by: str, mark_id: str | None = None
) -> Receipt:
    """Records that a person has looked into a flag. It changes no points. A note of `None` opens the flag again."""
    if flag_id in ("stale-mark", "mark-conflict"):
        raise StudioError(f"a note cannot resolve {flag_id}. Mark the criterion again, or withdraw the mark.")
    if note is not None and not note.strip():
        raise StudioError("resolving a flag needs a note that says what you found")
    with _transaction(out) as transaction:
        student = transaction.student(student_id)
        if not student.has(mark_id):
            flags = [*student.assessment["flags"], *student.entry["flags"]]
            raised = next((each for each in flags if each["id"] == flag_id), None)
            if raised is None:
                known = ", ".join(dict.fromkeys(each["id"] for each in flags)) or "none"
                raise StudioError(f"{student_id} has no flag {clip(flag_id, 100)!r}. Its flags: {known}")
            earlier = tuple(mark.id for mark in standing(student.marks, "resolution") if mark.criterion == flag_id)
            if note is None and not earlier:
                raise StudioError(f"{flag_id} is not resolved for {student_id}")
            mark = student.blank("resolution", by, note or "", mark_id)
            basis, points = flag_basis(raised, student.entry, student.assessment), None if note is None else 0
            transaction.add(replace(mark, criterion=flag_id, points=points, basis=basis, replaces=earlier))
        return transaction.commit([(student_id, TOTAL)])[0]
