"""One file as a reader sees it: its lines, its JSON, and where each JSON object stands."""

import json
import re
from functools import cached_property
from typing import Any, NamedTuple

from studio.base import limits
from studio.base.errors import LimitError
from studio.base.text import decode, split_lines
from studio.model.session import Span
from studio.trace.readers.values import Json, is_too_deep, without_strings

_HEAD_BYTES = 16_384
_MOST_ROWS_A_LINE = 4
_OPENING_ROWS = 40
_FEWEST_ROWS_AMONG_CLUTTER = 5
_ROW_START = re.compile(r'\n[ \t]{0,8}\{ ?"')
_DOCUMENT_START = re.compile(r'(?:\[\s*)?\{\s*"')
_MOST_STATUS_TEXT = 1000
_MOST_STATUS_LINES = 8
_WRITE_UP_LINE = re.compile(r"#{1,6} |\|.*\||\*\*\w")
_DECODER = json.JSONDecoder(strict=False)


class JsonRow(NamedTuple):
    span: Span
    value: Json


class _Lines(NamedTuple):
    rows: list[JsonRow]
    broken: list[Span]
    clutter: int = 0


class Source:
    """Everything is worked out when first asked for, so turning down a code file costs next to nothing."""

    def __init__(self, name: str, data: bytes) -> None:
        self.name = name
        self.data = data

    def span(self, line: int, end: int | None = None) -> Span:
        return Span(self.name, line, end or line)

    @cached_property
    def head(self) -> str:
        """The start of the text, for recognising a form."""
        return self.text if len(self.data) <= _HEAD_BYTES else decode(self.data[:_HEAD_BYTES])

    @cached_property
    def text(self) -> str:
        return decode(self.data)

    @property
    def in_legacy_encoding(self) -> bool:
        """Whether it had to be read as cp1252, which is a guess."""
        # In cp1252 each byte is one character, so only dropped carriage returns can make the text shorter.
        if (
            self.text.isascii()
            or b"\0" in self.data[:4096]
            or (len(self.text) < len(self.data) and b"\r" not in self.data)
        ):
            return False
        return "\ufffd" not in self.text and "\ufffd" in self.data.decode("utf-8", "replace")

    @cached_property
    def lines(self) -> list[str]:
        if len(self.data) > limits.LOG_BYTES:
            raise LimitError(f"is larger than {limits.LOG_BYTES // limits.MB} MB, the limit for a log")
        if len(self.text) > limits.LOG_LINES and self.text.count("\n") > limits.LOG_LINES:
            raise LimitError(f"has more than {limits.LOG_LINES:,} lines, the limit for a log")
        lines = split_lines(self.text)
        if max(map(len, lines), default=0) > limits.LOG_LINE_BYTES:
            raise LimitError(f"has a line longer than {limits.LOG_LINE_BYTES // limits.MB} MB, the limit")
        return lines

    @cached_property
    def rows(self) -> list[JsonRow]:
        """The records of a JSON Lines file, also when it was re-indented or turned into one array."""
        if self._json_lines.rows:
            return self._json_lines.rows
        values = self._documents[0]
        if len(values) == 1 and isinstance(values[0], list):
            values = values[0]
        return [JsonRow(self.span_of(value), value) for value in values if isinstance(value, dict)]

    @cached_property
    def opening(self) -> list[Json]:
        """The first rows, for recognising a form."""
        return [row.value for row in self.rows[:_OPENING_ROWS]]

    @property
    def starts_below_its_top(self) -> bool:
        """For rows that are chained by `parentUuid`: whether the first follows a row that is not here."""
        parent = next((row["parentUuid"] for _, row in self.rows if "parentUuid" in row), None)
        return isinstance(parent, str) and all(row.get("uuid") != parent for _, row in self.rows)

    @property
    def broken(self) -> list[Span]:
        """Lines that look like part of a record but do not parse."""
        return self._json_lines.broken

    @property
    def clutter(self) -> int:
        """How many lines among the rows are plain text."""
        return self._json_lines.clutter

    @property
    def document(self) -> Json:
        """The object that is the whole file; empty for any other file."""
        return self.rows[0].value if len(self.rows) == 1 else {}

    def span_of(self, holder: Json, key: str | None = None) -> Span:
        """The lines of an object inside the document, or of one of its members."""
        if self._json_lines.rows:
            return self._json_lines.rows[0].span
        first, last = self._documents[1].get(id(holder), (1, len(self.lines)))
        if key is None or last - first < 2:
            return self.span(first, last)
        indent = self.lines[first].partition('"')[0] + '"'
        members = [number for number in range(first + 1, last) if self.lines[number - 1].startswith(indent)]
        for start, following in zip(members, [*members[1:], last], strict=False):
            if self.lines[start - 1].startswith(f'{indent}{key}"'):
                return self.span(start, following - 1)
        return self.span(first, last)

    @cached_property
    def _json_lines(self) -> _Lines:
        if not _ROW_START.search("\n" + self.head) or self.head.lstrip().startswith(("[\n", "{\n")):
            return _Lines([], [])
        rows: list[JsonRow] = []
        broken: list[Span] = []
        prose: list[str] = []
        for number, line in enumerate(self.lines, 1):
            if not (line := line.strip()):
                continue
            values = _objects_in(line)
            span = Span(self.name, number, number)
            for value in values:
                rows.append(JsonRow(span, value))
            if len(rows) + len(broken) > limits.LOG_ENTRIES:
                raise LimitError(f"has more than {limits.LOG_ENTRIES:,} entries, the limit for a log")
            if values:
                continue
            if line.startswith(("{", "\0")) or '":' in line or line.endswith("}"):
                broken.append(span)
            else:
                prose.append(line)
        return _Lines(rows, broken, len(prose)) if _is_log(len(rows), len(broken), prose) else _Lines([], [])

    @cached_property
    def _documents(self) -> tuple[list[Any], dict[int, tuple[int, int]]]:
        """Indented JSON values, and the first and last line of every object in them, by `id`."""
        start = "{" in self.head and _DOCUMENT_START.search(self.head, 0, _MOST_STATUS_TEXT)
        if not start or not _is_status_text(self.head[: start.start()]) or not self.lines:
            return [], {}
        text = self.text[start.start() :].rstrip()
        closed: list[Json] = []

        def keep(value: Json) -> Json:
            closed.append(value)
            return value

        decoder = json.JSONDecoder(object_hook=keep, strict=False)
        values, position = [], 0
        _check_depth(text)
        try:
            while position < len(text):
                value, position = decoder.raw_decode(text, _skip_space(text, position))
                values.append(value)
        except ValueError:
            if len(text) - position > 200 or not values:
                return [], {}
        self._kept = closed  # an object that a duplicate key displaced must not give its `id` to another
        places = _object_lines(text, 1 + self.text.count("\n", 0, start.start()))
        return values, dict(zip(map(id, closed), places, strict=False))


def _is_status_text(text: str) -> bool:
    """A program that prints JSON may first say what it is doing."""
    lines = text.strip().split("\n")
    is_prose = any(not line.strip() or _WRITE_UP_LINE.match(line) for line in lines)
    return len(lines) == 1 or (len(lines) <= _MOST_STATUS_LINES and not is_prose)


def _is_log(rows: int, broken: int, prose: list[str]) -> bool:
    """A copy from a web page has clutter around its rows. A write-up has a few rows among its prose."""
    if not prose:
        return rows * 2 >= broken
    if sum(bool(_WRITE_UP_LINE.match(line)) for line in prose) > 1:
        return False
    return rows >= max(_FEWEST_ROWS_AMONG_CLUTTER, broken) and sum(map(len, prose)) <= 300 + 25 * rows


def _skip_space(text: str, position: int) -> int:
    while text[position : position + 1].isspace():
        position += 1
    return position


def _objects_in(line: str) -> list[Json]:
    """Usually one. Joining two files without a line end between them puts two on a line."""
    values: list[Json] = []
    position = 0
    if line[0] == "{" and len(line) > limits.JSON_DEPTH:
        _check_depth(line)
    try:
        while line.startswith("{", position) and len(values) < _MOST_ROWS_A_LINE:
            value, position = _DECODER.raw_decode(line, position)
            values.append(value)
    except ValueError:
        return []
    return values if position == len(line) else []


def _check_depth(text: str) -> None:
    if is_too_deep(text):
        raise LimitError(f"nests JSON more than {limits.JSON_DEPTH} levels deep, the limit")


def _object_lines(text: str, line: int) -> list[tuple[int, int]]:
    """First and last line of each object, in the order they close, which is the order a parser builds them."""
    opened, places = [], []
    for mark in re.findall("[{}\n]", without_strings(text)):
        if mark == "\n":
            line += 1
        elif mark == "{":
            opened.append(line)
        elif opened:
            places.append((opened.pop(), line))
    return places
