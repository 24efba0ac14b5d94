"""Cuts a student's log and write-up to the shape in which a marker reads them."""

import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from markdown_it import MarkdownIt
from markupsafe import Markup

from studio.base.text import printable, split_lines
from studio.model.results import DocumentText, OutlineRow, QuoteData
from studio.submission.documents import Block, Table
from studio.submission.documents.blocks import parse_lines

_LONGEST_STYLED = 5_000
_WORD = re.compile(r"\w+")
_WRAPPED_LINE_END = re.compile(r"(?<=[^\n]{60}[^\n.:|])\n")


class LogLine(NamedTuple):
    line: int | None
    kind: str
    text: str
    cited: bool


class Excerpt(NamedTuple):
    file: str
    lines: list[LogLine]


class Passage(NamedTuple):
    """A block of a write-up, or one row of a table as labelled cells."""

    line: int
    kind: str
    text: str
    cells: list[tuple[str, str]]
    cited: bool


def _row_of(quote: QuoteData, rows: list[OutlineRow]) -> int | None:
    """One line may hold both a call and its result: the quotation is from the one with more of its words."""
    line, words = quote["line"] or 0, set(_WORD.findall(quote["quote"]))
    spanning = [index for index, row in enumerate(rows) if row["line"] <= line <= row["end"]]
    return max(spanning, key=lambda index: len(words.intersection(_WORD.findall(rows[index]["text"]))), default=None)


def _excerpt(file: str, quotes: list[QuoteData], rows: list[OutlineRow]) -> Excerpt:
    lines: list[LogLine] = []
    cited: set[int] = set()
    near: set[int] = set()
    for quote in quotes:
        index = _row_of(quote, rows)
        lines.append(LogLine(quote["line"], "" if index is None else rows[index]["kind"], quote["quote"], True))
        if index is not None:
            cited.add(index)
            near |= {index - 1, index + 1}
        elif quote["line"]:
            before = sum(row["line"] < quote["line"] for row in rows)
            near |= {before - 1, before}
    context = [rows[index] for index in sorted(near - cited) if 0 <= index < len(rows)]
    lines += [LogLine(row["line"], row["kind"], row["text"], False) for row in context]
    return Excerpt(file, sorted(dict.fromkeys(lines), key=lambda line: line.line or 0))


def in_context(quotes: list[QuoteData], outline: list[OutlineRow]) -> list[Excerpt]:
    """The quotations of each file, among the log's events just before and after them."""
    return [
        _excerpt(file, [q for q in quotes if q["file"] == file], [row for row in outline if row["file"] == file])
        for file in dict.fromkeys(quote["file"] for quote in quotes)
    ]


def whole_log(outline: list[OutlineRow]) -> list[Excerpt]:
    files: dict[str, list[LogLine]] = {}
    for row in outline:
        files.setdefault(row["file"], []).append(LogLine(row["line"], row["kind"], row["text"], False))
    return [Excerpt(*file) for file in files.items()]


def _table_passages(table: Table, cited: set[int]) -> list[Passage]:
    """Seven columns do not fit half a screen, so each row stands as a list."""
    header, *rows = table.rows
    if not rows:
        return [Passage(header.line, "text", " | ".join(header.cells), [], header.line in cited)]
    passages = []
    for row in rows:
        labels = header.cells + [""] * (len(row.cells) - len(header.cells))
        passages.append(Passage(row.line, "row", "", list(zip(labels, row.cells, strict=False)), row.line in cited))
    return passages


def _block_passage(block: Block, cited: set[int]) -> Passage:
    lines = range(block.line, block.line + block.text.count("\n") + 1)
    text = block.text.lstrip("# ") if block.kind == "heading" else block.text
    if block.kind != "code":
        text = _WRAPPED_LINE_END.sub(" ", text)
    return Passage(block.line, block.kind, text, [], not cited.isdisjoint(lines))


def passages(document: DocumentText, quotes: Iterable[QuoteData]) -> list[Passage]:
    """The document as the checks read it, with the parts that `quotes` point to picked out."""
    cited = {quote["line"] for quote in quotes if quote["file"] == document["file"] and quote["line"]}
    found: list[Passage] = []
    for part in parse_lines(split_lines(document["text"])):
        if isinstance(part, Block):
            found.append(_block_passage(part, cited))
        elif part.rows:
            found += _table_passages(part, cited)
    return found


@cache
def _inline_markdown() -> MarkdownIt:
    return MarkdownIt("zero").enable(["backticks", "emphasis"])


def styled(text: str) -> Markup:
    """Code and emphasis only. Links, images and HTML stay as the student typed them."""
    if len(text) > _LONGEST_STYLED:
        return Markup.escape(printable(text))
    return Markup(_inline_markdown().renderInline(printable(text)))
