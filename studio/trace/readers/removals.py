"""Finds where lines were taken out of a log whose rows name the row before them, or are numbered.

Each function gives the rows that come just after such a place.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from studio.model.session import Span
from studio.trace.readers.source import JsonRow
from studio.trace.readers.values import integer, optional


def broken_links(rows: Sequence[JsonRow], own: str, parent: str) -> Iterator[Span]:
    """The first row may follow one in another session's file. That is for the reader to judge."""
    chained = [row for row in rows if own in row.value]
    known = {optional(row.get(own)) for _, row in chained} | {None}
    return (span for span, row in chained[1:] if optional(row.get(parent)) not in known)


def skipped_numbers(rows: Iterable[JsonRow], key: str) -> Iterator[Span]:
    """Only neighbours are compared, since a row without a number may stand for several."""
    numbered = ((span, integer(row.get(key))) for span, row in rows)
    for (_, before), (span, number) in pairwise(numbered):
        if before is not None and number is not None and number > before + 1:
            yield span
