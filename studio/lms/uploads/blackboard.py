"""Blackboard's gradebook upload. Ultra and Original take the same file."""

import re

from studio.gradebook.spreadsheet import safe_cell
from studio.lms.roster import BLACKBOARD_COLUMN
from studio.lms.table import number
from studio.lms.uploads.sheet import Column, Grades, Sheet, delimited, echoed

_POINTS = re.compile(r"\[[^\[\]:]{1,40}: (?:up to )?([0-9.,]{1,20})")


class BlackboardSheet(Sheet):
    ROSTER = "the gradebook's file (Ultra: Gradebook > Download Gradebook; Original: Work Offline > Download)"
    UPLOAD = "In Blackboard Ultra: Gradebook > Upload Gradebook. In Original: Grade Center > Work Offline > Upload."

    def columns(self) -> list[Column]:
        """A heading without its id would be uploaded as a new text column."""
        columns = []
        for place, heading in enumerate(self.table.header):
            if found := BLACKBOARD_COLUMN.search(heading):
                points = _POINTS.search(heading)
                title = heading[: (points or found).start()].strip()
                columns.append(Column(place, title, number(points[1]) if points else None))
        return columns

    def write(self, grades: Grades) -> bytes:
        """The student's own columns and the one grade, in the encoding and with the separator that came."""
        first_grade = self.columns()[0].place
        kept = sorted({*range(first_grade), self.table.column("Username") or 0})
        rows = [[safe_cell(self.table.header[place]) for place in (*kept, self.column.place)]]
        for student, points in grades.items():
            rows.append([*(echoed(student.row.cells[place]) for place in kept), safe_cell(points)])
        return delimited(rows, self.table.encoding, "\t" if self.table.separator == "\t" else ",", quote_all=True)
