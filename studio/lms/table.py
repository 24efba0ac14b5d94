"""A CSV file as an LMS or a spreadsheet saves it, in any usual separator and encoding."""

import codecs
import csv
import io
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from studio.base import limits
from studio.base.errors import LimitError, StudioError
from studio.base.text import decode, is_text, one_line
from studio.submission.intake.item import too_large

_SEPARATORS = ",;\t|"
_ROWS_ABOVE_HEADER = 20
_AS_TEXT = re.compile(r'="(.*)"|\'(.*)')  # how people stop a spreadsheet from dropping leading zeros
_NUMBER = re.compile(r"-?[0-9]{1,9}(?:[.,][0-9]{1,9})?")


@dataclass(frozen=True)
class SheetRow:
    line: int
    cells: list[str]
    """As many as the header has, exactly as written."""


@dataclass(frozen=True)
class CsvTable:
    path: Path
    header: list[str]
    rows: list[SheetRow]
    separator: str
    encoding: str
    """How to write a file for the program that wrote this one."""

    def column(self, *names: str) -> int | None:
        """The place of the first of these headings that is there."""
        keys = [heading_key(heading) for heading in self.header]
        return next((keys.index(key) for key in map(heading_key, names) if key in keys), None)


def heading_key(heading: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFC", heading).casefold()))


def number(cell: str) -> float | None:
    """With a decimal point or a decimal comma."""
    return float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell.strip()) else None


def tidy_cell(cell: str) -> str:
    text = one_line(unicodedata.normalize("NFC", cell))
    return (found[1] or found[2] or "") if (found := _AS_TEXT.fullmatch(text)) else text


def tidy_id(text: str) -> str:
    """A blank in a column of numbers makes a script write all of them as decimals."""
    return found[1] if (found := re.fullmatch(r"([0-9]{1,20})[.,]0{1,2}", text)) else text


def read_table(path: Path, known_headings: Callable[[list[str]], int], kind: str = "roster") -> CsvTable:
    """The header is the early row, under whichever separator, with the most headings that the caller knows."""
    data = _read(path, kind)
    text = re.sub(r'\A"?sep=."?[,;\t]*\n', "\n", decode(data)).rstrip("\x1a\0")
    # A Moodle worksheet holds each online-text submission in one cell.
    csv.field_size_limit(limits.ROSTER_BYTES)
    starts = [
        (known_headings(cells), -place, len(cells), separator)
        for separator in _SEPARATORS
        for place, cells in enumerate(_first_rows(text, separator))
    ]
    if not starts:
        raise StudioError(f"{path} is empty, or is not a CSV file.")
    _, above, _, separator = max(starts, key=lambda start: start[:3])
    header, *rows = _rows(path, text, separator)[-above:]
    headings = [heading.strip() for heading in header.cells]
    while not headings[-1]:
        headings.pop()
    return CsvTable(
        path,
        headings,
        [_fitted(path, row, len(header.cells), len(headings)) for row in rows],
        separator,
        _encoding(data),
    )


def _read(path: Path, kind: str) -> bytes:
    if not path.exists() or path.is_dir():
        raise StudioError(
            f"The {kind} {path} is not a file." if path.exists() else f"The {kind} {path} does not exist."
        )
    with path.open("rb") as stream:
        data = stream.read(limits.ROSTER_BYTES + 1)
    if len(data) > limits.ROSTER_BYTES:
        raise LimitError(f"{path} {too_large(limits.ROSTER_BYTES)} for a {kind}.")
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")) or not is_text(data):
        raise StudioError(f"{path} is not a text file. If it is a workbook, save it as CSV.")
    return data


def _encoding(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    return "utf-8-sig" if data.startswith(codecs.BOM_UTF8) else "utf-8"


def _has_content(cells: list[str]) -> bool:
    return any(cell.strip() for cell in cells)


def _first_rows(text: str, separator: str) -> list[list[str]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    try:
        return list(islice(filter(_has_content, reader), _ROWS_ABOVE_HEADER))
    except csv.Error:
        return []


def _rows(path: Path, text: str, separator: str) -> list[SheetRow]:
    # A last line of our own shows whether a quotation mark was left open and swallowed the rows after it.
    reader = csv.reader(io.StringIO(f"{text}\nend", newline=""), delimiter=separator, skipinitialspace=True)
    rows, line = [], 1
    try:
        for cells in reader:
            if _has_content(cells):
                rows.append(SheetRow(line, cells))
            line = reader.line_num + 1
    except csv.Error as error:
        raise StudioError(f"{path}, line {line}: {error}.") from None
    if rows[-1].cells != ["end"]:
        raise StudioError(f"{path}, line {rows[-1].line}: a quotation mark is never closed.")
    return rows[:-1]


def _fitted(path: Path, row: SheetRow, most: int, width: int) -> SheetRow:
    if _has_content(row.cells[most:]):
        raise StudioError(
            f"{path}, line {row.line}: {len(row.cells)} cells, but the header has {most}. "
            "A cell that holds the separator needs quotation marks."
        )
    return SheetRow(row.line, (row.cells + [""] * width)[:width])
