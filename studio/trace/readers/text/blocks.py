"""Runs of lines that remember where they stand, and the events that every text form makes from them."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from studio.base.text import strip_escapes
from studio.model.session import Call, Command, Event, Message, Note, Role, Session, Span, Unseen
from studio.trace.readers.source import Source

FENCE = re.compile(r" {0,8}(`{3,}|~{3,})([^`]*)$")


@dataclass(frozen=True, slots=True)
class Block:
    file: str
    first: int
    """The physical line of `rows[0]`."""
    rows: list[str]

    @property
    def head(self) -> str:
        return self.rows[0].rstrip() if self.rows else ""

    @property
    def text(self) -> str:
        return "\n".join(self.trimmed().rows)

    @property
    def span(self) -> Span:
        filled = self.trimmed()
        return Span(self.file, filled.first, filled.first + max(len(filled.rows) - 1, 0))

    def part(self, start: int, stop: int | None = None) -> "Block":
        return Block(self.file, self.first + start, self.rows[start:stop])

    def trimmed(self, also: tuple[str, ...] = ()) -> "Block":
        """Without the blank rows at both ends, nor the rows `also` at the bottom."""
        start, stop = 0, len(self.rows)
        while stop and self.rows[stop - 1].strip() in ("", *also):
            stop -= 1
        while start < stop and not self.rows[start].strip():
            start += 1
        return self if (start, stop) == (0, len(self.rows)) else self.part(start, stop)

    def find(self, matches: Callable[[str], object], start: int = 0) -> int:
        """The index of the first such row, or the number of rows."""
        return next((index for index in range(start, len(self.rows)) if matches(self.rows[index])), len(self.rows))

    def cut_at(self, starts: Iterable[int]) -> list["Block"]:
        """One block from each of these rows to the next. What stands before the first is left out."""
        edges = [*starts, len(self.rows)]
        return [self.part(start, stop) for start, stop in pairwise(edges)]


def body_of(source: Source, start: int = 0, stop: int | None = None) -> Block:
    """The file from row `start` on, without colour codes, and with no-break spaces as plain ones."""
    rows = [plain_row(line) if "\x1b" in line or "\xa0" in line else line for line in source.lines[start:stop]]
    return Block(source.name, start + 1, rows)


def plain_row(line: str) -> str:
    return strip_escapes(line).replace("\xa0", " ")


def fences(rows: list[str]) -> Iterator[tuple[int, int]]:
    """The opening and closing row of each code fence. One that is never closed is no fence."""
    opened, mark = None, ""
    for index, row in enumerate(rows):
        if not (found := FENCE.match(row)):
            continue
        if opened is None:
            opened, mark = index, found[1]
        elif found[1].startswith(mark) and not found[2].strip():
            yield opened, index
            opened = None


def fenced_rows(rows: list[str]) -> set[int]:
    return {index for opened, closed in fences(rows) for index in range(opened, closed + 1)}


def sections(block: Block, heading: re.Pattern[str]) -> list[Block]:
    """Cut at each heading that stands outside a code fence."""
    quoted = fenced_rows(block.rows)
    return block.cut_at(index for index, row in enumerate(block.rows) if index not in quoted and heading.match(row))


def message(role: Role, block: Block, text: str | None = None, request: int | None = None) -> Message:
    return Message(span=block.span, role=role, text=block.text if text is None else text, request=request)


def gap(span: Span, what: str, *, may_run: bool = True, may_edit: bool = True) -> Note:
    """Work that the record hides here. `what` is a noun phrase."""
    return Note(
        span=span, kind="gap", text=what, unseen=Unseen(what, may_run, may_edit) if may_run or may_edit else None
    )


def quoted_work(block: Block, marker: re.Pattern[str]) -> list[Note]:
    """A gap if a message holds the marker of a call: it is a quotation, or a stray fence has swallowed real work."""
    found = block.find(marker.match, 1)
    return [gap(block.part(found).span, "a tool call quoted inside a message")] if found < len(block.rows) else []


def with_remedy(session: Session, remedy: str) -> Session:
    """Sets the remedy if the record hides any work or cuts any output."""
    if any(map(_hides_work, session.events)):
        session.remedy = remedy
    return session


def _hides_work(event: Event) -> bool:
    if isinstance(event, Call):
        return any(isinstance(act, Unseen) or (isinstance(act, Command) and act.truncated) for act in event.actions)
    return isinstance(event, Note) and event.unseen is not None
