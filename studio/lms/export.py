"""Decides which grades may leave, and writes them out."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from studio.base.errors import StudioError
from studio.base.storage import write_atomically
from studio.base.text import plural
from studio.gradebook import Row, current_grades, layout
from studio.gradebook.exports import last_exported, note_exported
from studio.gradebook.spreadsheet import Cell, csv_bytes, tidy
from studio.lms.aliases import IDENTIFIERS
from studio.lms.feedback import check_feedback_target, feedback_zip
from studio.lms.matching import Matches, match
from studio.lms.roster import Roster, Student, read_roster
from studio.lms.table import number
from studio.lms.uploads import SHEETS
from studio.lms.uploads.sheet import Sheet
from studio.model.results import Flag, Run

_WHY_WAITING = {
    "pending": "waits for a mark on",
    "stale": "has a stale mark on",
    "conflict": "has marks in conflict on",
}
_MOST_NAMED = 4
# These say that the wrong work may have been graded.
_FLAGS_TO_CHECK = ("partial-attempt", "newer-attempt", "draft-attempt")


@dataclass(frozen=True)
class ExportRequest:
    out: Path
    to: str
    output: Path
    roster: Path | None = None
    column: str | None = None
    feedback: Path | None = None
    scale: bool | None = None
    """What to do if the column's points are not the rubric's maximum. None: refuse."""
    changed: bool = False
    """Only the grades that differ from those last written for the same system and column."""


@dataclass
class Report:
    sent: list[Row] = field(default_factory=list)
    destination: str = ""
    left_out: list[str] = field(default_factory=list)
    """A line for each submission whose grade was not written, with the reason."""
    waiting: int = 0
    """How many of those wait for a person."""
    unchanged: int = 0
    missing: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    feedback_files: int = 0
    next_step: str = ""


def export(request: ExportRequest) -> Report:
    """Nothing is written unless everything can be."""
    run, rows = current_grades(request.out)
    _check_paths(request)
    if request.feedback:
        check_feedback_target(run, request.to, request.feedback)
    roster = read_roster(request.roster) if request.roster else None
    matches = match(run["lms"], {row["id"]: row["aliases"] for row in rows}, roster) if roster else Matches()
    report = Report(missing=[_called(person["id"], person["name"]) for person in run["missing"]])
    if roster:
        report.missing = [_called(student.id, student.name) for student in matches.absent(roster)]
        report.notes += roster.notes + matches.notes
    final = _final(rows, report)
    report.waiting = len(rows) - len(final)
    sheet = None if request.to == "csv" else _sheet(request, roster)
    factor = _factor(request, sheet, run["max_score"]) if sheet else 1
    destination = f"{request.to}: {sheet.column.title}" if sheet else request.to
    points = {row["id"]: tidy(row["score"] * factor) for row in final}
    earlier = last_exported(request.out, destination)
    if request.changed:
        final = [row for row in final if points[row["id"]] != earlier.get(row["id"])]
        report.unchanged = len(points) - len(final)
    if sheet:
        files = {request.output: _import_file(request, sheet, run, final, matches, report)}
    else:
        report.sent = final
        files = {request.output: _general_csv(run, final, matches)}
    if request.feedback:
        files[request.feedback] = _feedback(request, run, report)
    report.notes += _second_looks(report.sent, {student: earlier[student] for student in earlier.keys() - points})
    _write(files)
    try:
        note_exported(request.out, destination, {row["id"]: points[row["id"]] for row in report.sent})
    except StudioError as error:
        report.notes.append(f"This export could not be remembered for --changed: {error}")
    return report


def _open_flags(row: Row) -> list[Flag]:
    return [flag for flag in row["flags"] if flag["id"] in _FLAGS_TO_CHECK and "resolved" not in flag]


def _second_looks(sent: list[Row], no_longer_final: dict[str, float]) -> list[str]:
    return [
        *(f"{_called(row['id'], row['name'])}: {flag['message']}" for row in sent for flag in _open_flags(row)),
        *(
            f"{student} was exported with {points} before, and has no final grade now."
            for student, points in sorted(no_longer_final.items())
        ),
    ]


def _write(files: dict[Path, bytes]) -> None:
    for path, content in files.items():
        try:
            write_atomically(path, content, durable=True)
        except PermissionError:
            raise StudioError(
                f"{path} cannot be written. If a program such as Excel has it open, close it, or choose another name."
            ) from None


def _called(student_id: str, name: str) -> str:
    return f"{student_id} ({name})" if name and name != student_id else student_id


def _same_file(one: Path, other: Path) -> bool:
    return one.samefile(other) if one.exists() and other.exists() else one.resolve() == other.resolve()


def _check_paths(request: ExportRequest) -> None:
    if request.feedback and _same_file(request.output, request.feedback):
        raise StudioError("--output and --feedback name the same file.")
    folders = [request.out / name for name in (layout.MARKS, layout.RESULTS, layout.FEEDBACK, layout.ADDED)]
    files = [
        request.out / name
        for name in (layout.RUN, layout.GRADES_JSON, layout.GRADES_CSV, layout.OVERVIEW, layout.EXPORTS)
    ]
    for path in filter(None, (request.output, request.feedback)):
        if request.roster and _same_file(path, request.roster):
            raise StudioError(f"{path} is the roster, your copy of the grades as they were. Choose another name.")
        if any(_same_file(path, own) for own in files) or any(_same_file(path.parent, own) for own in folders):
            raise StudioError(
                f"{path} would overwrite, or lie among, the files that grading keeps. Choose another name."
            )
        if path.exists() and not path.is_file():
            raise StudioError(f"{path} is not a regular file. Give the name of the file to write.")
        if not path.parent.is_dir() or not os.access(path.parent, os.W_OK):
            raise StudioError(f"{path.parent} is not a folder that can be written to.")


def _final(rows: list[Row], report: Report) -> list[Row]:
    for row in rows:
        if row["state"] != "final":
            names = [each["id"] for each in row["criteria"] if each["state"] == row["state"]]
            waiting = ", ".join(names) if len(names) <= _MOST_NAMED else f"{len(names)} criteria"
            flagged = "".join(f"; see the flag {flag['id']} first" for flag in _open_flags(row))
            waiting = (waiting or "the whole submission") + flagged
            report.left_out.append(f"{_called(row['id'], row['name'])} {_WHY_WAITING[row['state']]} {waiting}")
    return [row for row in rows if row["state"] == "final"]


def _general_csv(run: Run, rows: list[Row], matches: Matches) -> bytes:
    criteria = [criterion["id"] for criterion in run["criteria"]]
    table: list[list[Cell]] = [
        [
            "id",
            "name",
            *IDENTIFIERS,
            "score",
            "max_score",
            "penalty_percent",
            "submitted",
            "flags",
            *criteria,
            "comments",
            "adjustment",
        ]
    ]
    for row in rows:
        student = matches.students.get(row["id"])
        known = row["aliases"] | (student.fields if student else {})
        scores = {each["id"]: each["score"] for each in row["criteria"] if each["state"] != "covered"}
        marked = [*row["criteria"], *filter(None, [row["total"]])]
        comments = [f"{each['id']}: {each['comment']}" for each in marked if each["comment"]]
        comments += [f"adjustment: {each['comment']}" for each in row["adjustments"]]
        table.append(
            [
                *(row["id"], (student and student.name) or row["name"], *map(known.get, IDENTIFIERS)),
                *(row["score"], row["max_score"], row["penalty_percent"], row["submitted"]),
                " ".join(flag["id"] for flag in row["flags"] if "resolved" not in flag),
                *map(scores.get, criteria),
                "\n".join(comments),
                sum(each["points"] or 0 for each in row["adjustments"]),
            ]
        )
    return csv_bytes(table)


def _sheet(request: ExportRequest, roster: Roster | None) -> Sheet:
    kind = SHEETS[request.to]
    if roster is None or roster.lms != request.to:
        problem = f"{request.roster} is not an export of {request.to.title()}'s. " if roster else ""
        raise StudioError(f"{problem}--to {request.to} needs --roster with {kind.ROSTER}.")
    return kind(roster, request.column)


def _factor(request: ExportRequest, sheet: Sheet, maximum: float) -> float:
    points = sheet.column.points
    if points is None or tidy(points) == tidy(maximum) or request.scale is False:
        return 1
    if request.scale and points and maximum:
        return points / maximum
    scaling = f"--scale to send each grade as its share of {points:g}, or " if points and maximum else ""
    raise StudioError(
        f"{sheet.column.title} is out of {points:g} in {request.to.title()}, but the rubric is out of {maximum:g}. "
        f"Add {scaling}--no-scale to send the points as they are."
    )


def _import_file(
    request: ExportRequest, sheet: Sheet, run: Run, rows: list[Row], matches: Matches, report: Report
) -> bytes:
    if not matches.students and not matches.uncertain:
        raise StudioError(
            f"No submission in {request.out} matches {request.roster}. Is it the export for this course and assignment?"
        )
    factor = _factor(request, sheet, run["max_score"])
    if sheet.column.points is None:
        report.notes.append(
            f"The roster does not give the column's points. The grades are out of {run['max_score']:g}."
        )
    grades: dict[Student, float] = {}
    for row in rows:
        student, who = matches.students.get(row["id"]), _called(row["id"], row["name"])
        reason = sheet.obstacle(student) if student else "matches no one on the roster"
        if student is None or reason:
            report.left_out.append(f"{who} {reason}")
            continue
        grades[student], notes = _as_taken(sheet, student, tidy(row["score"] * factor))
        report.sent.append(row)
        report.notes += [f"{who}: {note}" for note in notes]
    if penalised := sum(row["penalty_percent"] > 0 for row in report.sent):
        report.notes.append(
            f"A late penalty is already taken from {plural(penalised, 'grade')}. "
            "If the LMS has a late policy of its own, it would count twice."
        )
    scaled = f", scaled to {sheet.column.points:g} points" if factor != 1 else ""
    report.destination, report.next_step = f" for {sheet.table.header[sheet.column.place]}{scaled}", sheet.UPLOAD
    return sheet.write(grades)


def _as_taken(sheet: Sheet, student: Student, points: float) -> tuple[float, list[str]]:
    """The points as the LMS will take them, and what the TA should know before uploading."""
    most, notes = sheet.column.points, []
    if most is not None and points > most:
        fate = "the LMS may cap it" if sheet.ABOVE_MAXIMUM else "it is cut to that, or the LMS would skip it"
        notes.append(f"{points:g} is above the column's {most:g}; {fate}.")
        points = points if sheet.ABOVE_MAXIMUM else most
    before = number(sheet.current(student))
    if before is not None and before != points:
        notes.append(f"{points:g} will replace {before:g}.")
    return points, notes


def _feedback(request: ExportRequest, run: Run, report: Report) -> bytes:
    sent = {row["id"] for row in report.sent}
    content, unnamed = feedback_zip(request.out, request.to, [entry for entry in run["entries"] if entry["id"] in sent])
    report.feedback_files = len(sent) - len(unnamed)
    if request.to == "moodle":
        report.next_step += (
            f" Upload the worksheet first and {request.feedback} second: Moodle counts a feedback file as a newer "
            "grade, and then skips that student's row of the worksheet."
        )
    report.notes += [
        f"{_called(entry['id'], entry['name'])} handed in no text file or zip for feedback to go back under. "
        f"Attach {layout.feedback_path(request.out, entry['id'])} by hand."
        for entry in unnamed
    ]
    return content
