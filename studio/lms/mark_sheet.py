"""Many marks at once, from a spreadsheet."""

import re
from dataclasses import dataclass
from pathlib import Path

from studio.base.errors import StudioError
from studio.base.text import clip, plural
from studio.gradebook.decisions import Decision, Receipt, RefusedDecisionsError, record_all
from studio.gradebook.rows import TOTAL
from studio.gradebook.store import load_run
from studio.lms.table import CsvTable, SheetRow, heading_key, number, read_table, tidy_cell, tidy_id
from studio.model.results import Run

_HEADINGS = {
    "id": ("id", "student id", "submission id", "student"),
    "criterion": ("criterion", "criterion id", "criteria"),
    "points": ("points", "score", "mark", "grade"),
    "comment": ("comment", "comments", "feedback", "reason"),
}
_KNOWN = {heading_key(heading) for headings in _HEADINGS.values() for heading in headings}
_MOST_LISTED = 20


@dataclass(frozen=True)
class SheetReport:
    receipts: list[Receipt]
    blank: list[int]
    """The lines that had neither points nor a comment."""


def _places(table: CsvTable) -> dict[str, int]:
    places = {name: place for name, headings in _HEADINGS.items() if (place := table.column(*headings)) is not None}
    if absent := [name for name in ("id", "criterion", "points") if name not in places]:
        raise StudioError(
            f"{table.path} has no column called {' or '.join(absent)}. It needs id, criterion and points, and may "
            f"have comment. Its headings are: {clip(', '.join(table.header), 200)}."
        )
    return places


def _criterion_id(run: Run, cell: str) -> str:
    """A spreadsheet capitalises what is typed, and a person may give the title."""
    named = [
        each["id"] for each in run["criteria"] if cell.casefold() in (each["id"].casefold(), each["title"].casefold())
    ]
    if len(named) == 1:
        return named[0]
    return TOTAL if not named and heading_key(cell) == "total" else cell


def _is_split_decimal(table: CsvTable, row: SheetRow, place: int) -> bool:
    """7,5 typed between commas would be 7 points with the comment 5."""
    return table.separator == "," and re.fullmatch(r"\d+,\d\d?", ",".join(row.cells[place : place + 2])) is not None


def _refusal(path: Path, problems: dict[int, str]) -> StudioError:
    lines = [f"  line {line}: {problems[line]}" for line in sorted(problems)[:_MOST_LISTED]]
    lines += [f"  and {len(problems) - _MOST_LISTED} more"] * (len(problems) > _MOST_LISTED)
    return StudioError("\n".join([f"no mark was saved. Correct {plural(len(problems), 'row')} of {path}:", *lines]))


def record_sheet(out: Path, path: Path, by: str, *, settle: bool = False) -> SheetReport:
    """All of the sheet's marks are saved, or none."""
    run = load_run(out)
    table = read_table(path, lambda cells: len(_KNOWN & set(map(heading_key, cells))), "sheet of marks")
    places = _places(table)
    decisions: dict[int, Decision] = {}
    first_lines: dict[tuple[str, str], int] = {}
    blank, problems = [], {}
    for row in table.rows:
        if [cell.strip() for cell in row.cells] == table.header:
            continue  # Two markers' sheets were joined, headings and all.
        student, name, points = (tidy_cell(row.cells[places[column]]) for column in ("id", "criterion", "points"))
        student = tidy_id(student)
        comment = row.cells[places["comment"]].strip() if "comment" in places else ""
        if not points and not comment:
            blank.append(row.line)
            continue
        if places.get("comment") == places["points"] + 1 and _is_split_decimal(table, row, places["points"]):
            problems[row.line] = f"if {points},{row.cells[places['points'] + 1]} is the mark, write it with a full stop"
            continue
        decision = Decision(student, _criterion_id(run, name), points, by, comment, settle)
        first = first_lines.setdefault((student, decision.criterion), row.line)
        if first == row.line:
            decisions[row.line] = decision
        elif (number(points), comment) != (number(decisions[first].points or ""), decisions[first].comment):
            problems[row.line] = f"line {first} gives {student} a different mark on {name}"
    if problems:
        raise _refusal(path, problems)
    if not decisions:
        raise StudioError(f"{path} holds no marks.")
    try:
        return SheetReport(record_all(out, list(decisions.values())), blank)
    except RefusedDecisionsError as error:
        lines = list(decisions)
        raise _refusal(path, {lines[place]: reason for place, reason in error.reasons.items()}) from None
