"""Brightspace's grade import."""

import re

from studio.gradebook.spreadsheet import safe_cell
from studio.lms.table import number
from studio.lms.uploads.sheet import Column, Grades, Sheet, delimited, echoed

_ITEM = re.compile(r"(?i)(?P<title>.*) Points Grade(?: <(?P<details>[^<>]{0,300})>)?")
_POINTS = re.compile(r"(?i)Max ?Points: ?([0-9.,]{1,20})")


class BrightspaceSheet(Sheet):
    ROSTER = "the grades' CSV (Grades > Enter Grades > Export, with points, both key fields and the names)"
    UPLOAD = "In Brightspace: Grades > Enter Grades > Import. Students see imported grades at once."

    def columns(self) -> list[Column]:
        columns = []
        for place, heading in enumerate(self.table.header):
            if found := _ITEM.fullmatch(heading):
                points = _POINTS.search(found["details"] or "")
                columns.append(Column(place, found["title"], number(points[1]) if points else None))
        return columns

    def write(self, grades: Grades) -> bytes:
        """Brightspace asks that names and addresses be left out."""
        keys = [place for key in ("OrgDefinedId", "Username") if (place := self.table.column(key)) is not None]
        headings = [self.table.header[place] for place in (*keys, self.column.place)]
        rows = [[*map(safe_cell, headings), "End-of-Line Indicator"]]
        for student, points in grades.items():
            rows.append([*(echoed(student.row.cells[place].strip()) for place in keys), safe_cell(points), "#"])
        return delimited(rows, "utf-8")
