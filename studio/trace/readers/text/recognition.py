"""Tells a log from a document that only quotes one, such as a write-up."""

import re
from collections.abc import Callable, Iterable

from studio.trace.readers.source import Source
from studio.trace.readers.text.blocks import plain_row

ROWS_TO_JUDGE_BY = 5_000
"""No write-up is longer, so recognising a form never needs more of a file."""

_MOST_ROWS_BEFORE = 200
_MOST_CHARACTERS_BEFORE = 1_200
_MOST_HEADINGS_BEFORE = 3
_WIDE_TABLE_COLUMNS = 6
_HEADING = re.compile(r"#{1,6} ")
_OTHER_TITLE = re.compile(r"(?i)\W{0,8}(?:\w{1,20}\W{1,3}){0,3}(?:predictions?|write-?up|read ?me|reflection|report)\b")
_COMMENTARY = re.compile(
    r"(?i)[\W\d]{0,8}(?:my )?(?:observed|inferred|inference|prediction|decision|revision|location|citation)\b"
    r"[^:.]{0,30}(?::|\W{0,4}$)"
)


def log_start(source: Source, starts: Callable[[str], object]) -> int | None:
    """The index of the first row that `starts` accepts, if no more than a title and a few notes stand above it."""
    characters = headings = 0
    for index, line in enumerate(source.head.split("\n", _MOST_ROWS_BEFORE)[:_MOST_ROWS_BEFORE]):
        row = plain_row(line[:2000]).rstrip()
        if not row:
            continue
        if starts(row):
            return index
        if _is_wide_table(row) or (not characters and _OTHER_TITLE.match(row)):
            return None
        characters += 1 + sum(map(len, row.split()))
        headings += bool(_HEADING.match(row))
        if characters > _MOST_CHARACTERS_BEFORE or headings > _MOST_HEADINGS_BEFORE:
            return None
    return None


def _is_wide_table(row: str) -> bool:
    """An agent's answer may hold a table too, but one that fits a terminal."""
    return row.startswith("|") and row.count("|") > _WIDE_TABLE_COLUMNS


def is_commentary(rows: Iterable[str], most_headings: int) -> bool:
    """Whether these rows, which are no tool's output, are someone writing about a session."""
    headings = remarks = 0
    for row in rows:
        headings += bool(_HEADING.match(row))
        remarks += bool(_COMMENTARY.match(row))
        if _is_wide_table(row) or headings > most_headings or remarks > 1:
            return True
    return False
