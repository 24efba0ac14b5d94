"""The dissection table's rows, however they were laid out: as a table, on its side, or as labelled lists."""

import re
from collections.abc import Callable, Container
from dataclasses import dataclass, field
from functools import lru_cache

from studio.base.text import clip
from studio.model.verdict import Quote
from studio.submission.documents import Row, Table
from studio.writeup.citations import find_citations
from studio.writeup.cues import COLUMNS, Cues
from studio.writeup.passages import Passage, is_blank, passage

# "Tool result" is a result and "Observed result" an observation, so the more telling cues are tried first.
_TELLING_FIRST = ("inference", "observed", "result", "context", "next", "location", "call")
_LEAST_FIELDS = 4
_SAMPLE_ROWS = 12
_TWO_NAMES = re.compile(r" ?(?:→|->) ?| ?/ ?(?!.*(?:→|->))| (?:and|vs\.?|&|\+) (?!.*(?:→|->|/))")
_DIVIDERS = (re.compile(" (?:→|->|=>) (?!.*(?:→|->|=>))"), re.compile(" / "))
_ROW_NUMBER = re.compile(r"#|no\.?|n|row|")
_INLINE_LABEL = re.compile(r"(?:^|[;|,] | - )\W{0,2}([a-z][a-z /&+(),-]{1,45}?)\??\s?[:=](?: |$)")


@dataclass(slots=True)
class Entry:
    """One row. A field that the table lacks is not among the cells."""

    whole: Passage
    cells: dict[str, Passage]

    def text(self, *columns: str) -> str:
        return " | ".join([self.cells[column].text for column in columns if column in self.cells])

    def low(self, *columns: str) -> str:
        if len(columns) == 1:
            return self.cells[columns[0]].low if columns[0] in self.cells else ""
        return self.text(*columns).lower()

    @property
    def quote(self) -> Quote:
        return Quote(self.whole.file, self.whole.line, clip(self.whole.text, 500))


@dataclass(slots=True)
class Dissection:
    header: Passage
    names: dict[str, str]
    """The student's own name for each column that was recognised."""
    entries: list[Entry] = field(default_factory=list)
    unknown: list[str] = field(default_factory=list)
    exact: bool = True


def said_in(entry: Entry, column: str, cues: Cues) -> str:
    """A cell's text; empty if it only says that there is nothing to say."""
    cell = entry.cells.get(column)
    if cell is None or is_blank(cell.low, cues):
        return ""
    nothing = (column in ("call", "result") or len(cell.low) < 9) and cues["words.nothing"].match(cell.low)
    return "" if nothing else cell.text


@lru_cache(maxsize=256)  # The table and the citations both ask.
def call_kinds(low: str, cues: Cues) -> frozenset[str]:
    """Which of "run", "read" and "edit" a description of a call may mean."""
    return frozenset(kind for kind in ("run", "read", "edit") if cues[f"rows.{kind}"].search(low))


@lru_cache(maxsize=1024)
def _columns_named(name: str, cues: Cues) -> list[str]:
    return [column for column in _TELLING_FIRST if cues[f"columns.{column}"].search(name)]


def column_of(name: str, cues: Cues, taken: Container[str] = ()) -> str | None:
    return next((column for column in _columns_named(name, cues) if column not in taken), None)


def _mostly(rows: list[Row], index: int, test: Callable[[str], object]) -> bool:
    cells = [row.cells[index] for row in rows[:_SAMPLE_ROWS] if index < len(row.cells)]
    return 3 * sum(bool(test(cell.lower())) for cell in cells) > 2 * len(cells)


def _columns(names: list[str], rows: list[Row], cues: Cues) -> dict[str, int]:
    """By their names, then by what their cells hold, then by the handout's order."""
    places: dict[str, int] = {}
    for index, name in enumerate(names):
        if len(name) < 70 and (column := column_of(name, cues, places)):
            places[column] = index
    if len(places) == len(COLUMNS):
        return places
    for column, test in (("location", find_citations), ("next", cues["columns.going_on"].match)):
        for index in range(len(names)) if len(places) > 1 else ():
            if column not in places and index not in places.values() and _mostly(rows, index, test):
                places[column] = index
    fields = [index for index, name in enumerate(names) if not _ROW_NUMBER.fullmatch(name) or index in places.values()]
    in_order = dict(zip(COLUMNS, fields, strict=False))
    return in_order if len(fields) == len(COLUMNS) and _fits(in_order, places, names, cues) else places


def _fits(in_order: dict[str, int], places: dict[str, int], names: list[str], cues: Cues) -> bool:
    """A column that we have no word for is taken by its place, if enough are in theirs and none is out of it."""
    named = {column: _columns_named(names[index], cues) for column, index in in_order.items()}
    in_place = {column for column, index in in_order.items() if column in named[column] or places.get(column) == index}
    out_of_place = any(set(named[column]) - in_place for column in in_order if column not in in_place)
    says_which = not in_place.isdisjoint(("observed", "inference"))
    return (
        len(in_place) >= _LEAST_FIELDS
        and says_which
        and not out_of_place
        and not any(map(cues["columns.remarks"].fullmatch, names))
    )


def _entry(file: str, row: Row, places: dict[str, int]) -> Entry:
    cells = [passage(file, row.line, cell) for cell in row.cells]
    text = " | ".join(cell.text for cell in cells)
    blank = Passage(file, row.line, "", "")
    by_column = {column: cells[index] if index < len(cells) else blank for column, index in places.items()}
    return Entry(Passage(file, row.line, text, text.lower()), by_column)


@lru_cache(maxsize=256)  # A class shares most of its headers.
def _titles(cells: tuple[str, ...]) -> list[str]:
    return [passage("", 0, cell).low for cell in cells]


def _unmerged(rows: list[Row], cues: Cues) -> list[Row]:
    """A column such as "Call → result" as two, if its cells are divided in the same way or by labels."""
    names = _titles(tuple(rows[0].cells))
    named = [column_of(name, cues) for name in names]
    for index, name in enumerate(() if set(COLUMNS) <= set(named) or len(names) > len(COLUMNS) else names):
        halves = _TWO_NAMES.split(name[:200], 1)
        columns = [column_of(half, cues) for half in halves]
        if len(set(columns) - {None, *named[:index], *named[index + 1 :]}) < 2:
            continue
        second = rf"\W{{1,4}}(?:{cues[f'columns.{columns[1]}'].pattern})\W{{0,2}}:\W{{0,2}}"
        for divider in (re.compile(second, re.IGNORECASE), *_DIVIDERS):
            if all(index < len(row.cells) for row in rows) and _mostly(rows[1:], index, divider.search):
                split = [halves, *([*divider.split(row.cells[index], 1), ""][:2] for row in rows[1:])]
                return [
                    Row(row.line, [*row.cells[:index], *two, *row.cells[index + 1 :]])
                    for row, two in zip(rows, split, strict=True)
                ]
    return rows


def _on_its_side(rows: list[Row]) -> list[Row]:
    width = min(len(row.cells) for row in rows)
    return [Row(rows[0].line, [row.cells[index] for row in rows]) for index in range(width)]


def from_table(file: str, table: Table, cues: Cues) -> Dissection | None:
    if not table.rows or len(table.rows[0].cells) < 3:
        return None
    upright = _unmerged(table.rows, cues)
    for rows in (upright, table.rows[1:], _on_its_side(table.rows)):  # The second skips a title row.
        names = _titles(tuple(rows[0].cells)) if rows else []
        places = _columns(names, rows[1:], cues)
        if len(places) >= (_LEAST_FIELDS if rows is upright else _LEAST_FIELDS + 1):
            header = _entry(file, rows[0], places).whole
            entries = (_entry(file, row, places) for row in rows[1:])
            return Dissection(
                header,
                {column: names[index] for column, index in places.items()},
                [entry for entry in entries if _is_filled(entry, cues) and entry.whole.low != header.low],
                [name for n, name in enumerate(names) if n not in places.values() and not _ROW_NUMBER.fullmatch(name)],
                table.exact,
            )
    return None


def _is_filled(entry: Entry, cues: Cues) -> bool:
    filled = (cell for cell in entry.cells.values() if not is_blank(cell.low, cues))
    return next(filled, None) is not None and next(filled, None) is not None


def _fields(sentence: Passage, cues: Cues) -> list[tuple[str | None, str]]:
    """The sentence cut at each label that names a column. Text before the first label has no column."""
    labels = [(found, column_of(found[1], cues)) for found in _INLINE_LABEL.finditer(sentence.low)]
    pieces: list[tuple[str | None, str]] = []
    start, current = 0, None
    for found, column in labels:
        if (
            column
            and column != current
            and found[1].count(" ") < 6
            and sentence.low.count("`", 0, found.end()) % 2 == 0
        ):
            if found.start():
                pieces.append((current, sentence.text[start : found.start()]))
            start, current = found.end(), column
    return [*pieces, (current, sentence.text[start:])]


@dataclass
class _Record:
    lead: Passage | None
    """The heading or words before the first label, which often hold the location."""
    sources: list[Passage] = field(default_factory=list)
    texts: dict[str, str] = field(default_factory=dict)

    def entry(self) -> Entry:
        first = self.sources[0]
        texts = self.texts if "location" in self.texts or not self.lead else {"location": self.lead.text} | self.texts
        cells = {column: Passage(first.file, first.line, text, text.lower()) for column, text in texts.items()}
        return Entry(passage(first.file, first.line, " | ".join(texts.values())), cells)


def _records(passages: list[Passage], cues: Cues) -> list[_Record]:
    records = [_Record(None)]
    column, previous = None, None
    for sentence in passages:
        record = records[-1]
        runs_on = previous is not None and previous.line == sentence.line
        for named, text in [(None, sentence.text)] if sentence.kind == "title" else _fields(sentence, cues):
            if named is None and column and (runs_on or _wraps(previous, sentence, record.texts[column])):
                record.texts[column] += f" {text}"
            elif named is None and previous and _is_extra_field(previous, sentence):
                continue
            elif named is None:
                lead = f"{record.lead.text} {text}" if runs_on and record.lead and not record.texts else text
                record, column = _Record(passage(sentence.file, sentence.line, lead)), None
                records.append(record)
                continue
            else:
                if named in record.texts:
                    record = _Record(None)
                    records.append(record)
                column, record.texts[named] = named, text
            record.sources.append(sentence)
        previous = sentence
    return records


def _is_extra_field(previous: Passage, sentence: Passage) -> bool:
    """A labelled line of the student's own, such as "Notes:", does not end the row."""
    in_same_list = previous.paragraph == sentence.paragraph and previous.line != sentence.line
    label = _INLINE_LABEL.match(sentence.low)
    return in_same_list and sentence.kind != "title" and label is not None


def _wraps(previous: Passage | None, sentence: Passage, so_far: str) -> bool:
    if sentence.kind == "title" or previous is None:
        return False
    return not so_far or (previous.paragraph == sentence.paragraph and sentence.kind == "code")


def from_lists(passages: list[Passage], cues: Cues) -> tuple[Dissection | None, list[Passage]]:
    """Rows written as "label: value" lists or paragraphs, and the passages that are left."""
    if not any(cues["columns.observed"].search(sentence.low) for sentence in passages):
        return None, passages
    records = [record for record in _records(passages, cues) if len(record.texts) >= _LEAST_FIELDS]
    if not records:
        return None, passages
    entries = [record.entry() for record in records]
    names = {column: column for entry in entries for column in entry.cells}
    used = {id(sentence) for record in records for sentence in record.sources}
    # A label that we have no word for would have been read as part of the field before it.
    found = Dissection(records[0].sources[0], names, entries, exact=len(names) == len(COLUMNS))
    return found, [sentence for sentence in passages if id(sentence) not in used]
