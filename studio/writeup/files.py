"""Which of the documents handed in make up the write-up."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import groupby

from studio.base import limits
from studio.base.errors import LimitError, StudioError
from studio.base.text import one_line
from studio.facts import Facts
from studio.model.form import Form, Section
from studio.model.submission import Skipped
from studio.model.verdict import Quote
from studio.submission.documents import Document, Table, read_document
from studio.writeup.citations import find_citations
from studio.writeup.cues import named_by
from studio.writeup.fields import FieldAnswer, read_fields
from studio.writeup.lines import Guidance, WrittenLine, guidance_of, read_lines, sentences, wording, words
from studio.writeup.sections import EXACT, PROSE, FoundSection, find_sections

_BACKUP = re.compile(r"\b(?:bak|backups?|old|orig|original|copy|previous|prev|autosave|template|unused|swp|tmp)\b")
_A_BEGINNING = 100  # Characters.
_AN_ESSAY = 80  # Words.
_A_BYLINE = 10  # Words.
_WIDE = 5  # Columns.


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
        return sum(len(words(line.own)) for line in loose) > _A_BYLINE

    @cached_property
    def is_beside_the_form(self) -> bool:
        """The answers may be in an essay before, after or beside a form that was left mostly blank."""
        parts = list(self.sections.values())
        if len(self.documents) == 1 and 2 * sum(not part.written for part in parts) <= len(parts):
            return False
        return self.has_loose_text or any(len(words(part.text)) > _AN_ESSAY for part in parts[-1:])

    @property
    def has_table(self) -> bool:
        return sum(len(line.cells) >= _WIDE for line in self.lines) > 1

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
        lines = [line for line in self.lines if line.own and len(line.cells) < _WIDE]
        runs = groupby(lines, lambda line: holders[line.file, line.line])
        return [(names, list(sentences(run))) for names, run in runs]

    def sentences_outside(self, *names: str) -> list[Quote]:
        """Those that are neither in these sections nor in a wide table."""
        return [sentence for holders, run in self._passages if holders.isdisjoint(names) for sentence in run]

    def __add__(self, other: "Writeup") -> "Writeup":
        answered = {name: found for name, found in self.sections.items() if found.written and found.rank != PROSE}
        sections = self.sections | {name: found for name, found in other.sections.items() if found.written} | answered
        return Writeup(self.form, self.documents + other.documents, self.lines + other.lines, sections)


@dataclass
class HandedIn:
    writeups: list[Writeup] = field(default_factory=list)
    """More than one when the choice between files is a person's."""
    apart: dict[str, list[Writeup]] = field(default_factory=dict)
    """For a section that has a file of its own, the files that are it, blank ones too."""
    others: list[Writeup] = field(default_factory=list)
    """Documents in the student's words that are not known to be a part."""
    unreadable: list[Skipped] = field(default_factory=list)

    def holding(self, name: str | None) -> list[Writeup]:
        """Where to look for a section. One with a file of its own may stand in the write-up instead."""
        own = self.apart.get(name or "", [])
        inside = [each for each in self.writeups if name in each.sections and each.sections[name or ""].written]
        return [each for each in own if each.size] or inside or own or self.writeups


def read_writeup(document: Document, form: Form, given: Guidance) -> Writeup:
    lines = read_lines(document, given)
    return Writeup(form, [document], lines, find_sections(lines, form))


@lru_cache(maxsize=256)
def _stem(path: str) -> str:
    return wording(posixpath.basename(path).partition(".")[0])


def _refuse_outsize(document: Document) -> None:
    """Each row and sentence is compared with the log, so their number is bounded."""
    rows = [row for part in document.parts if isinstance(part, Table) for row in part.rows]
    if sum(map(bool, document.lines)) > limits.DOCUMENT_BLOCKS:
        raise LimitError(f"has more than {limits.DOCUMENT_BLOCKS:,} lines")
    if len(rows) > limits.DOCUMENT_ROWS:
        raise LimitError(f"has more than {limits.DOCUMENT_ROWS:,} table rows")
    if long := next((row for row in rows if sum(map(len, row.cells)) > limits.ROW_CHARACTERS), None):
        raise LimitError(f"has a table row of more than {limits.ROW_CHARACTERS:,} characters, at line {long.line}")


def _read_all(paths: Iterable[str], facts: Facts, unreadable: list[Skipped]) -> list[Writeup]:
    form, files = facts.rubric.form, facts.submission.files
    read, characters = [], 0
    for number, path in enumerate(paths):
        if number >= limits.DOCUMENT_FILES or characters >= limits.ALL_DOCUMENTS_CHARACTERS:
            unreadable.append(Skipped(path, "comes after too many other documents"))
            break
        try:
            document = read_document(path, files[path])
            characters += sum(map(len, document.lines))
            _refuse_outsize(document)
            read.append(read_writeup(document, form, guidance_of(facts.rubric)))
        except StudioError as error:
            unreadable.append(Skipped(path, str(error)))
    return read


def _without_copies(found: list[Writeup]) -> list[Writeup]:
    """Drops backups, exports of a file that is also here as text, and files with the same words."""
    if len(found) < 2:
        return found
    current = [each for each in found if not (each.file.endswith("~") or _BACKUP.search(wording(each.file)))]
    # The work may have been done in a copy, with the first file only begun.
    largest = max((each.size for each in current), default=0)
    if fuller := [each for each in found if each.size > 2 * largest]:
        current = [*fuller, *(each for each in current if each.size > _A_BEGINNING)]
    kept: dict[str, Writeup] = {}
    for each in sorted(
        current or found, key=lambda each: (each.documents[0].form != "text", each.file.endswith(".html"))
    ):
        is_export = each.documents[0].form != "text" or each.file.endswith(".html")
        if not (is_export and any(_stem(other.file) == _stem(each.file) for other in kept.values())):
            kept.setdefault(" ".join(" ".join(each.documents[0].lines).split()), each)
    return list(kept.values())


def as_section(whole: Writeup, section: Section) -> Writeup:
    """A file that is all one section."""
    start = whole.lines[0] if whole.lines else WrittenLine(whole.file, 1, "", "text", 0)
    has_title = [line.kind == "heading" for line in whole.lines[:2]] == [True, False]
    body = whole.lines[has_title:]
    return Writeup(whole.form, whole.documents, whole.lines, {section.id: FoundSection(section, start, EXACT, body)})


def _cites(whole: Writeup) -> bool:
    return any(find_citations(line.own) for line in whole.lines)


def _is_section(whole: Writeup, section: Section) -> bool:
    if whole.has_table or sum(found.rank != PROSE for found in whole.sections.values()) > 2:
        return False
    named = _stem(whole.file) == _stem(section.file) or section.id in named_by(
        whole.form, "sections", _stem(whole.file)
    )
    if named:
        return True
    by_content = set(whole.sections) == {section.id} or 2 * len(whole.fields(section.id)) > len(section.fields) > 0
    return by_content and not _cites(whole) and _stem(whole.file) != _stem(whole.form.file)


def _is_writeup(whole: Writeup, facts: Facts) -> bool:
    form, task = whole.form, facts.rubric.task
    if _stem(whole.file) == _stem(form.file) or whole.on_form:
        return True
    if one_line(task.prompt)[:80] in one_line(" ".join(whole.documents[0].lines)):  # As the handout does.
        return bool(task.table_columns) and whole.has_table
    return len(whole.sections) >= 3 or (bool(task.table_columns) and whole.has_table)


def _assemble(mains: list[Writeup], others: list[Writeup]) -> list[Writeup]:
    """Files that cover different sections are one write-up. Files that cover the same ones are rivals."""
    form = mains[0].form
    main = max(mains, key=lambda each: (_stem(each.file) == _stem(form.file), len(each.sections), each.size))
    rivals, extras = [main], []
    for each in (each for each in (*mains, *others) if each is not main):
        answered = {name for name, found in main.sections.items() if found.written}
        headed = {name for name, found in each.sections.items() if found.rank != PROSE}
        if each in mains and 2 * len(headed & answered) > len(headed):
            rivals += [each] if 2 * each.size > main.size else []
        elif each in mains or (headed and not headed & answered):
            extras.append(each)
    return [sum(extras, each) for each in rivals]


def _beside_logs(facts: Facts) -> list[Writeup]:
    texts = (log.file for log in facts.roles.logs if log.file.lower().endswith((".md", ".txt")))
    read = _read_all((path for path in texts if path in facts.submission.files), facts, [])
    return [each for each in read if each.on_form or (each.has_table and _cites(each))]


def handed_in(facts: Facts) -> HandedIn:
    found, form = HandedIn(), facts.rubric.form
    declared = {_stem(form.file), *(_stem(each.file) for each in form.sections.values())}
    paths = sorted(facts.roles.documents, key=lambda path: _stem(path) not in declared)
    read = _read_all(paths, facts, found.unreadable)
    stems = {_stem(each.file) for each in read if each.size}
    found.unreadable = [
        each for each in (*found.unreadable, *facts.roles.unreadable_documents) if _stem(each.name) not in stems
    ]
    every = read
    for section in (each for each in form.sections.values() if each.file != form.file):
        own = [each for each in read if _is_section(each, section)]
        read = [each for each in read if each not in own]
        found.apart[section.id] = [
            as_section(each, section) for each in _without_copies([each for each in own if each.size] or own)
        ]
    # With no other text, the write-up may share a file with a prediction or with a pasted log.
    written = [each for each in read if each.size] or list(filter(_cites, every)) or _beside_logs(facts)
    if not form.file:
        found.writeups = [sum(written[1:], written[0])] if written else []
        return found
    mains = _without_copies([each for each in written if _is_writeup(each, facts)])
    others = [each for each in written if each not in mains and not _is_writeup(each, facts)]
    if mains:
        found.writeups = _assemble(mains, others)
        found.others = [each for each in others if each.documents[0] not in found.writeups[0].documents]
    elif others:
        found.writeups = [sum(others[1:], others[0])]
    return found
