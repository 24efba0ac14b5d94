"""Runs of lines that remember where they stand, and the events that every text form makes from them."""

import re
from bisect import bisect
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING

from studio.base.text import printable, strip_escapes
from studio.model.session import Call, Command, Event, Message, Note, Role, Session, Span, Unseen
from studio.trace.readers.source import Source

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_MOST_STRAY_FENCES = 20
FENCE = re.compile(r" {0,8}(`{3,}|~{3,})([^`]*)$")


@dataclass(frozen=True, slots=True)
class TextBlock:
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

    def part(self, start: int, stop: int | None = None) -> "TextBlock":
        return TextBlock(self.file, self.first + start, self.rows[start:stop])

    def trimmed(self, also: tuple[str, ...] = ()) -> "TextBlock":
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

    def cut_at(self, starts: Iterable[int]) -> list["TextBlock"]:
        """One block from each of these rows to the next. What stands before the first is left out."""
        edges = [*starts, len(self.rows)]
        return [self.part(start, stop) for start, stop in pairwise(edges)]


def body_of(source: Source, start: int = 0, stop: int | None = None) -> TextBlock:
    """The file from row `start` on, without colour codes, and with no-break spaces as plain ones."""
    rows = [plain_row(line) if "\x1b" in line or "\xa0" in line else line for line in source.lines[start:stop]]
    return TextBlock(source.name, start + 1, rows)


def plain_row(line: str) -> str:
    return strip_escapes(line).replace("\xa0", " ")


@cache
def _fence_parser() -> "MarkdownIt":
    """An export pastes raw text between its headings, so no other Markdown in it can be trusted."""
    from markdown_it import MarkdownIt

    return MarkdownIt("zero").enable("fence").disable(["inline", "text_join"])


def fences(rows: list[str]) -> Iterator[tuple[int, int]]:
    """The opening and closing row of each code fence. One that is never closed is no fence."""
    marks = [index for index, row in enumerate(rows) if FENCE.match(row)]
    for token in (
        _fence_parser().parse("".join(f"{printable(rows[index][:200])}\n" for index in marks)) if marks else ()
    ):
        if token.type == "fence" and token.map and token.map[1] - token.map[0] == token.content.count("\n") + 2:
            yield marks[token.map[0]], marks[token.map[1] - 1]


def fenced_rows(rows: list[str]) -> set[int]:
    return {index for opened, closed in fences(rows) for index in range(opened, closed + 1)}


def sections(block: TextBlock, headings: list[int], is_prompt: Callable[[int], bool]) -> list[TextBlock]:
    """Cut at each of these rows that stands outside a code fence.

    People leave fences open in prompts. One that swallows a heading is stray, unless it quotes a whole fence too.
    """
    rows = list(block.rows)
    for _ in range(_MOST_STRAY_FENCES):
        quoted = {index for opened, closed in fences(rows) for index in range(opened + 1, closed + 1)}
        starts = [index for index in headings if index not in quoted]
        for opened, closed in fences(rows):
            above = bisect(starts, opened)
            swallows = bisect(headings, opened) < bisect(headings, closed)
            if swallows and above and is_prompt(starts[above - 1]) and not any(fences(rows[opened + 1 : closed])):
                rows[opened] = ""
                break
        else:
            break
    return block.cut_at(starts)


def message(role: Role, block: TextBlock, text: str | None = None, request: int | None = None) -> Message:
    return Message(span=block.span, role=role, text=block.text if text is None else text, request=request)


def gap(span: Span, what: str, *, may_run: bool = True, may_edit: bool = True) -> Note:
    """Work that the log hides here. `what` is a noun phrase."""
    return Note(
        span=span, kind="gap", text=what, unseen=Unseen(what, may_run, may_edit) if may_run or may_edit else None
    )


def quoted_work(block: TextBlock, marker: re.Pattern[str]) -> list[Note]:
    """A gap if a message holds the marker of a call: it is a quotation, or a stray fence has swallowed real work."""
    found = block.find(marker.match, 1)
    return [gap(block.part(found).span, "a tool call quoted inside a message")] if found < len(block.rows) else []


def with_remedy(session: Session, remedy: str) -> Session:
    """Sets the remedy if the log hides any work or cuts any output."""
    if any(map(_hides_work, session.events)):
        session.remedy = remedy
    return session


def _hides_work(event: Event) -> bool:
    if isinstance(event, Call):
        return any(isinstance(act, Unseen) or (isinstance(act, Command) and act.truncated) for act in event.actions)
    return isinstance(event, Note) and event.unseen is not None
