"""A write-up, read as the form that its rubric declares."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby

from studio.model.form import Form, Section
from studio.model.verdict import Quote
from studio.submission.documents import Document
from studio.writeup.fields import FieldAnswer, read_fields
from studio.writeup.lines import Guidance, WrittenLine, read_lines, sentences, words
from studio.writeup.sections import EXACT, REWORDED, FoundSection, find_sections

_WORDS_OF_AN_ESSAY = 80
_WORDS_OF_A_BYLINE = 10
_COLUMNS_OF_A_WIDE_TABLE = 5


@dataclass(eq=False)
class Writeup:
    """One document or several, read as the form."""

    form: Form
    documents: list[Document]
    lines: list[WrittenLine]
    sections: dict[str, FoundSection]
    _fields: dict[str, dict[str, FieldAnswer]] = field(default_factory=dict)

    @property
    def file(self) -> str:
        return self.documents[0].file

    @property
    def on_form(self) -> bool:
        return 2 * sum(found.exact for found in self.sections.values()) > len(self.form.sections)

    @cached_property
    def size(self) -> int:
        return sum(len(line.own) for line in self.lines if line.kind != "heading")

    @property
    def is_pdf(self) -> bool:
        return any(document.form == "pdf" for document in self.documents)

    @cached_property
    def has_loose_text(self) -> bool:
        """Some of the student's prose lies in no section that was found, beyond a line or two with their name."""
        placed = {(line.file, line.line) for part in self.sections.values() for line in (part.start, *part.lines)}
        loose = (line for line in self.lines if line.kind != "heading" and (line.file, line.line) not in placed)
        return sum(len(words(line.own)) for line in loose) > _WORDS_OF_A_BYLINE

    @cached_property
    def is_beside_the_form(self) -> bool:
        """The answers may be in an essay before, after or beside a form that was left mostly blank."""
        parts = list(self.sections.values())
        if len(self.documents) == 1 and 2 * sum(not part.written for part in parts) <= len(parts):
            return False
        return self.has_loose_text or any(len(words(part.text)) > _WORDS_OF_AN_ESSAY for part in parts[-1:])

    @property
    def has_table(self) -> bool:
        return sum(len(line.cells) >= _COLUMNS_OF_A_WIDE_TABLE for line in self.lines) > 1

    def document_of(self, name: str) -> Document:
        return next(each for each in self.documents if each.file == self.sections[name].start.file)

    def fields(self, name: str) -> dict[str, FieldAnswer]:
        if name not in self._fields:
            self._fields[name] = read_fields(self.form.sections[name], self.sections.get(name), self.lines, self.form)
        return self._fields[name]

    @cached_property
    def _passages(self) -> list[tuple[set[str], list[Quote]]]:
        """The sentences outside wide tables, in runs that lie in the same sections."""
        holders: dict[tuple[str, int], set[str]] = defaultdict(set)
        for name, found in self.sections.items():
            for line in found.written:
                holders[line.file, line.line].add(name)
        lines = [line for line in self.lines if line.own and len(line.cells) < _COLUMNS_OF_A_WIDE_TABLE]
        runs = groupby(lines, lambda line: holders[line.file, line.line])
        return [(names, list(sentences(run))) for names, run in runs]

    def sentences_outside(self, *names: str) -> list[Quote]:
        """Those that are neither in these sections nor in a wide table."""
        return [sentence for holders, run in self._passages if holders.isdisjoint(names) for sentence in run]

    def __add__(self, other: "Writeup") -> "Writeup":
        answered = {name: found for name, found in self.sections.items() if found.written and found.rank < REWORDED}
        sections = self.sections | {name: found for name, found in other.sections.items() if found.written} | answered
        return Writeup(self.form, self.documents + other.documents, self.lines + other.lines, sections)


def read_writeup(document: Document, form: Form, given: Guidance) -> Writeup:
    lines = read_lines(document, given)
    return Writeup(form, [document], lines, find_sections(lines, form))


def as_section(writeup: Writeup, section: Section) -> Writeup:
    """A file that is all one section."""
    start = writeup.lines[0] if writeup.lines else WrittenLine(writeup.file, 1, "", "text", 0)
    has_title = [line.kind == "heading" for line in writeup.lines[:2]] == [True, False]
    body = writeup.lines[has_title:]
    return Writeup(
        writeup.form, writeup.documents, writeup.lines, {section.id: FoundSection(section, start, EXACT, body)}
    )
