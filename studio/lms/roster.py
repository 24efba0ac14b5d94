"""Who is in the class: an LMS's own gradebook export, or a simple CSV."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from studio.base.errors import StudioError
from studio.base.text import clip
from studio.lms.aliases import EMAIL, SID, USERNAME
from studio.lms.table import CsvTable, SheetRow, heading_key, number, read_table, tidy_cell, tidy_id

DOWNLOAD_ID = "Download ID"
"""A column that a TA can add to any roster, to say which submission is a student's."""

# For each field, the headings that hold it, best first.
_HEADINGS = {
    "id": ("ID", "Identifier", "User ID", "Canvas ID", "Canvas User ID", "Participant ID"),
    SID: (
        *("SIS User ID", "SID", "Student ID", "OrgDefinedId", "ID number", "Student number", "Student No", "SIS ID"),
        *("Matriculation number", "Roll number", "UID", "roster_identifier"),
    ),
    USERNAME: ("SIS Login ID", "Username", "Login", "Login ID", "NetID", "User"),
    EMAIL: ("Email", "Email address", "Mail", "Student email"),
    "account": ("github_username", "GitHub", "GitHub login", "GitHub ID"),
    "download": (DOWNLOAD_ID, "Folder", "student_repository_name", "Repository", "Repo"),
    "name": ("Name", "Full name", "Student name", "Student", "Display name"),
    "first": ("First name", "Given name", "First", "Forename"),
    "last": ("Last name", "Surname", "Family name", "Last"),
    "status": ("Status",),
    "due": ("Due date",),
    "extension": ("Extension due date", "Extension"),
    "submitted": (
        "Last modified (submission)",
        "Submitted",
        "Submitted at",
        "Submission time",
        "submission_timestamp",
        "Submission date",
        "Date submitted",
        "Submitted on",
        "Handed in",
    ),
}
_KNOWN = {heading_key(heading) for headings in _HEADINGS.values() for heading in headings}
_ID_FIELDS = ("id", SID, USERNAME, EMAIL, "account", "download")
_PARTICIPANT = re.compile(r"(?P<word>\D{3,40}?) ?(?P<id>[1-9][0-9]{0,19})")
BLACKBOARD_COLUMN = re.compile(r"\|\s{0,3}[0-9]{1,20}$")


@dataclass(frozen=True, eq=False)
class Student:
    id: str
    name: str
    fields: dict[str, str]
    """The cells under the headings that are known, tidied, by the keys of `_HEADINGS`."""
    row: SheetRow

    @property
    def is_test_student(self) -> bool:
        """The account behind Canvas's Student View."""
        return self.name == "Student, Test" and SID not in self.fields


@dataclass
class Roster:
    lms: str | None
    table: CsvTable
    students: list[Student] = field(default_factory=list)
    headings: dict[str, str] = field(default_factory=dict)
    """How this file spells the heading of each field that it has."""
    notes: list[str] = field(default_factory=list)


def read_roster(path: Path) -> Roster:
    table = read_table(path, lambda cells: len(_KNOWN & set(map(heading_key, cells))))
    if len(table.header) == 1 and heading_key(table.header[0]) not in _KNOWN:
        table = CsvTable(path, ["ID"], [SheetRow(1, table.header), *table.rows], table.separator, table.encoding)
    roster = Roster(_whose(table), table)
    places = {name: place for name, found in _HEADINGS.items() if (place := table.column(*found)) is not None}
    if roster.lms == "moodle" and table.column("Identifier") is None:
        places = _translated_places(table) | {name: place for name, place in places.items() if name == "download"}
    if not any(name in places for name in _ID_FIELDS):
        raise StudioError(
            f"{path} has no column of ids, and names are not enough to join on. Its headings are: "
            f"{clip(', '.join(table.header), 200)}. Call one of them ID, Student ID, Username or Email."
        )
    roster.headings = {name: table.header[place] for name, place in places.items()}
    _add_students(roster, places)
    if not roster.students:
        raise StudioError(f"{path} lists no students.")
    return roster


def _whose(table: CsvTable) -> str | None:
    def has(*headings: str) -> bool:
        return all(table.column(heading) is not None for heading in headings)

    if has("ID", "Section") and (has("Student") or has("LastName", "FirstName")):
        return "canvas"
    if has("End-of-Line Indicator") or has("OrgDefinedId"):
        return "brightspace"
    if has("Username") and (has("Last Access") or any(map(BLACKBOARD_COLUMN.search, table.header))):
        return "blackboard"
    place = table.column("Identifier")
    numbered = 2 * sum(bool(_PARTICIPANT.fullmatch(tidy_cell(row.cells[place or 0]))) for row in table.rows) > len(
        table.rows
    )
    worksheet = has("Identifier", "Grade") or (len(table.header) > 4 and moodle_maximum_column(table))
    return "moodle" if numbered and worksheet else None


def moodle_maximum_column(table: CsvTable) -> int | None:
    """Moodle translates its headings, but the maximum is always the last column with one number all the way down."""
    if (place := table.column("Maximum grade")) is not None:
        return place
    for place in reversed(range(2, len(table.header))):
        values = {row.cells[place].strip() for row in table.rows}
        if len(values) == 1 and number(value := values.pop()) and not value.isdigit():
            return place
    return None


def _translated_places(table: CsvTable) -> dict[str, int]:
    """A worksheet starts with the identifier, and then, unless marking is anonymous, the name and the address."""
    cells = table.rows[0].cells
    email = next((place for place, cell in enumerate(cells[:5]) if "@" in cell), None)
    return {"id": 0} if email is None else {"id": 0, "name": 1, EMAIL: email}


def _student(lms: str | None, row: SheetRow, places: dict[str, int]) -> Student | None:
    fields = {name: value for name, place in places.items() if (value := tidy_cell(row.cells[place]))}
    if lms == "brightspace":
        fields = {name: bare for name, value in fields.items() if (bare := value.removeprefix("#"))}
    if lms == "moodle" and (found := _PARTICIPANT.fullmatch(fields.pop("id", ""))):
        fields["id"], fields["anonymous"] = found["id"], found["word"]
    fields |= {name: tidy_id(fields[name]) for name in _ID_FIELDS if name in fields}
    order = {"canvas": ("id",), "moodle": ("id",), "blackboard": (USERNAME,)}.get(lms or "", _ID_FIELDS)
    student = next((fields[name] for name in order if any(map(str.isalnum, fields.get(name, "")))), None)
    joiner, parts = (", ", ("last", "first")) if lms == "canvas" else (" ", ("first", "last"))
    name = fields.get("name") or joiner.join(fields[part] for part in parts if part in fields)
    return Student(student, name, fields, row) if student else None


def _add_students(roster: Roster, places: dict[str, int]) -> None:
    table = roster.table
    seen: dict[str, Student] = {}
    for row in table.rows:
        student = _student(roster.lms, row, places)
        if student is None:
            # Canvas has rows for posting policies and points above its students.
            if roster.lms != "canvas" or seen:
                roster.notes.append(f"{table.path.name}, line {row.line}, has no id and is ignored.")
        elif [cell.strip() for cell in row.cells[: len(table.header)]] != table.header or len(table.header) == 1:
            first = seen.setdefault(student.id, student)
            if first.name != student.name:
                raise StudioError(
                    f"{table.path}: lines {first.row.line} and {row.line} give the id {student.id} to different people."
                )
    roster.students = list(seen.values())
