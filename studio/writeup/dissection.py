"""The table in which a student takes a session apart: its columns and its rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

from studio.model.form import Form
from studio.model.verdict import Quote
from studio.submission.documents import Table
from studio.writeup.citations import Citation, find_citations, find_location
from studio.writeup.cues import named_by
from studio.writeup.filled_form import Writeup
from studio.writeup.lines import WrittenLine, paragraphs, wording
from studio.writeup.sections import split_label, title_words

COLUMNS = ("location", "context", "call", "result", "next", "observed", "inference")
"""In the order of the task's `table_columns`."""
_LEAST_KNOWN = 3
Titles = tuple[str, ...]


@dataclass(eq=False)
class DissectionRow:
    lines: list[WrittenLine]
    cells: dict[str, str]
    location_title: str = ""

    @cached_property
    def quote(self) -> Quote:
        return Quote(self.lines[0].file, self.lines[0].line, " | ".join(self.cells.values())[:1500])

    @cached_property
    def location(self) -> list[Citation]:
        return find_location(self.cell("location"), self.location_title)

    @cached_property
    def other_citations(self) -> list[Citation]:
        return [each for column in self.cells if column != "location" for each in find_citations(self.cell(column))]

    def cell(self, column: str) -> str:
        return self.cells.get(column, "").replace("<br>", "\n").strip()


@dataclass
class Dissection:
    header: WrittenLine
    columns: list[str | None]
    """`None` for a title that names no column, or several."""
    rows: list[DissectionRow] = field(default_factory=list)
    exact: bool = True


@lru_cache(maxsize=1024)
def _named(title: str, titles: Titles, form: Form) -> list[str]:
    if title in titles:
        return [COLUMNS[titles.index(title)]]
    said = wording(title.replace("<br>", " "))
    exact = [column for column, own in zip(COLUMNS, titles, strict=False) if wording(own) == said]
    return exact or [column for column in COLUMNS if column in named_by(form, "columns", said)]


def _columns(header: Sequence[str], titles: Titles, form: Form) -> list[str | None]:
    """By their titles. In a table of the handout's width, unknown ones are taken to be in the handout's order."""
    named = [_named(title, titles, form) for title in header]
    columns: list[str | None] = [None] * len(header)
    for index in sorted([*range(len(header))] * 2, key=lambda index: len(named[index])):
        free = [column for column in named[index] if column not in columns]
        columns[index] = columns[index] or (free[0] if len(free) == 1 else None)
    left = [column for column in COLUMNS if column not in columns]
    start = len(header) - len(COLUMNS)  # A first column may number the rows.
    if start == 0 or (start == 1 and columns[0] is None and not named[0]):
        columns[start:] = [column or left.pop(0) for column in columns[start:]]
    return columns


def _known(titles: Sequence[str], own: Titles, form: Form) -> int:
    return len({column for title in titles if len(title) < 60 for column in _named(title, own, form)[:1]})


def _drawn(lines: list[WrittenLine], titles: Titles, form: Form) -> Dissection | None:
    known = _known(lines[0].cells, titles, form)
    if known < len(COLUMNS) - 1 and _known([line.cells[0] for line in lines], titles, form) >= len(COLUMNS) - 1:
        turned = zip(*(line.cells for line in lines), strict=False)  # It lies on its side.
        lines = [replace(lines[0], cells=cells, own=" ".join(cells)) for cells in turned]
        known = _known(lines[0].cells, titles, form)
    header, *body = lines
    columns = _columns(header.cells, titles, form)
    place = columns.index("location") if "location" in columns else 0
    cited = (find_location(cell) for line in body for cell in line.cells[place : place + 1])
    if known < _LEAST_KNOWN and not (len(columns) >= len(COLUMNS) - 2 and any(cited)):
        return None
    if known < _LEAST_KNOWN and any(each.kind != "number" for each in find_location(header.cells[place])):
        body = lines  # It has no header.
    table = Dissection(header, columns)
    for line in (line for line in body if line.own):
        cells = {
            column or f"other {index}": cell
            for index, (column, cell) in enumerate(zip(columns, line.cells, strict=False))
        }
        table.rows.append(DissectionRow([line], cells, header.cells[place].lower()))
    return table


def _listed(lines: Sequence[WrittenLine], titles: Titles, form: Form) -> Iterator[Dissection]:
    """Each row as a list of `Title: cell`, which suits a screen reader. A column that comes again starts a row."""
    rows: list[DissectionRow] = []
    for line in lines:
        label, rest = (split_label(line.text) if line.kind in ("text", "item") else None) or ("", "")
        named = _named(title_words(label), titles, form) if 0 < len(label.split()) <= 8 else []
        if not rows or line.kind == "heading" or (named and all(column in rows[-1].cells for column in named)):
            rows.append(DissectionRow([], {}))
        if line.kind == "heading" and find_citations(line.text):
            named, rest = ["location"], line.text
        if column := next((column for column in named if column not in rows[-1].cells), None):
            rows[-1].lines.append(line)
            rows[-1].cells[column] = rest
    if rows := [row for row in rows if len(row.cells) > _LEAST_KNOWN and "location" in row.cells]:
        columns: list[str | None] = [column for column in COLUMNS if any(column in row.cells for row in rows)]
        yield Dissection(rows[0].lines[0], columns, rows, exact=False)


def read_dissections(writeup: Writeup, titles: Titles) -> list[Dissection]:
    guessed = {
        (each.file, part.rows[0].line)
        for each in writeup.documents
        for part in each.parts
        if isinstance(part, Table) and part.rows and not part.exact
    }
    groups = paragraphs(line for line in writeup.lines if line.kind == "row" and line.cells)
    tables = [table for lines in groups if (table := _drawn(lines, titles, writeup.form))]
    for table in tables:
        table.exact = (table.header.file, table.header.line) not in guessed
    return tables if any(table.rows for table in tables) else [*_listed(writeup.lines, titles, writeup.form), *tables]
