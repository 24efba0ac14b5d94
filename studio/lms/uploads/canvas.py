"""Canvas's gradebook import."""

import re

from studio.base.errors import StudioError
from studio.gradebook.spreadsheet import safe_cell
from studio.lms.aliases import SID, USERNAME
from studio.lms.roster import Student
from studio.lms.table import SheetRow, number
from studio.lms.uploads.sheet import Column, Grades, Sheet, delimited, echoed

_ASSIGNMENT = re.compile(r"(?P<title>.*) \([0-9]{1,20}\)")
_TAKEN_FOR_A_TOTAL = re.compile(r"(?:Current|Final) (?:Score|Points|Grade)")


class CanvasSheet(Sheet):
    ROSTER = "the gradebook's CSV (Grades > Export)"
    UPLOAD = "In Canvas: Grades > Import."

    def _points_row(self) -> SheetRow | None:
        return next((row for row in self.table.rows if "Points Possible" in map(str.strip, row.cells)), None)

    def columns(self) -> list[Column]:
        points = self._points_row()
        return [
            Column(place, found["title"], number(points.cells[place]) if points else None)
            for place, heading in enumerate(self.table.header)
            if (found := _ASSIGNMENT.fullmatch(heading))
        ]

    def obstacle(self, student: Student) -> str | None:
        if self.current(student) == "N/A":
            return "shows N/A in Canvas: not assigned, or anonymous and not yet posted"
        return super().obstacle(student)

    def write(self, grades: Grades) -> bytes:
        """Only the one assignment's column, so that an old export cannot undo newer grades in another."""
        heading = self.table.header[self.column.place]
        if _TAKEN_FOR_A_TOTAL.search(heading):
            raise StudioError(f"Canvas's import takes {heading} for a total and drops it. Rename the assignment.")
        rows = [["Student", "ID", "SIS User ID", "SIS Login ID", "Section", safe_cell(heading)]]
        if self.column.points is not None:
            rows.append(["    Points Possible", "", "", "", "", safe_cell(self.column.points)])
        section = self.table.column("Section") or 0
        for student, points in grades.items():
            ids = [student.id, student.fields.get(SID, ""), student.fields.get(USERNAME, "")]
            rows.append([*map(echoed, [student.name, *ids, student.row.cells[section]]), safe_cell(points)])
        return delimited(rows, "utf-8")
