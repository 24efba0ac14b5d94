"""When each student handed in and was due, by the roster."""

import re
from datetime import datetime

from studio.base.errors import StudioError
from studio.base.text import clip, first_few
from studio.lms.aliases import LMS_DUE, LMS_EXTENSION
from studio.lms.roster import Roster, Student
from studio.lms.times import parse_time, read_times
from studio.model.rubric import Deadline
from studio.model.submission import Entry

_MOST_NAMED = 10
_GRANTED_UNTIL = re.compile(r"Extension granted until:? (.{1,60}?\d:\d\d(?: ?[AaPp][Mm])?)")


def _cells(roster: Roster, name: str, cells: dict[int, str], trouble: str) -> str:
    named = [f"line {line} ({clip(text, 40)})" for line, text in cells.items()]
    return f"{roster.table.path}, column {roster.headings[name]}: {trouble} in {first_few(named, _MOST_NAMED)}."


def _column(roster: Roster, name: str, needed: set[int], problems: list[str]) -> dict[int, datetime]:
    """The whole column tells days from months, but only the `needed` lines have to be readable."""
    column = read_times({student.row.line: student.fields.get(name, "") for student in roster.students})
    troubles = {
        "the day cannot be told from the month": column.ambiguous,
        "there is no date with a time of day": column.unreadable,
    }
    for trouble, cells in troubles.items():
        if wanted := {line: text for line, text in cells.items() if line in needed}:
            problems.append(_cells(roster, name, wanted, trouble))
    return column.times


def _status(student: Student, roster: Roster) -> str:
    return student.fields.get("status", "") if roster.lms == "moodle" else ""


def apply_times(
    joined: list[tuple[Entry, Student]],
    others: list[tuple[dict[str, str], Student]],
    roster: Roster,
    deadline: Deadline,
) -> list[str]:
    """Returns notes for the TA. A time that could cost points and cannot be read is refused.

    `others` are the aliases of those whose work comes, or may come, by another way. They get only their due times.
    """
    problems: list[str] = []
    submitted = _column(
        roster, "submitted", {student.row.line for entry, student in joined if not entry.submitted}, problems
    )
    lines = {student.row.line for _, student in joined}
    due, extended = (_column(roster, name, lines, problems) for name in ("due", "extension"))
    if problems:
        advice = "Write those cells like 2026-10-21 09:05."
        if deadline.due or deadline.extensions or deadline.penalty_percent_per_day:
            raise StudioError(" ".join([*problems, "Lateness depends on them, so nothing was graded.", advice]))
        problems.append(f"The rubric has no deadline, so no grade depends on that. {advice}")
    for entry, student in joined:
        entry.submitted = entry.submitted or submitted.get(student.row.line)
        entry.marked_late = entry.marked_late or re.search(r"\blate\b", _status(student, roster)) is not None
    for aliases, student in [*((entry.aliases, student) for entry, student in joined), *others]:
        line, status = student.row.line, _status(student, roster)
        granted = _GRANTED_UNTIL.search(status)
        until = extended.get(line) or (parse_time(granted[1]) if granted else None)
        if own := until or due.get(line):
            aliases[LMS_DUE] = own.isoformat()
        if "Extension granted" in status and not until:
            aliases[LMS_EXTENSION] = status
    return [" ".join(problems)] if problems else []
