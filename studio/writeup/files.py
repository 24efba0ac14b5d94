"""Which of the documents handed in make up the write-up."""

import posixpath
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache

from studio.base import limits
from studio.base.errors import LimitError, StudioError
from studio.facts import Facts
from studio.model.form import Section
from studio.model.submission import Skipped
from studio.submission.documents import Document, Table, read_document
from studio.writeup.citations import find_citations
from studio.writeup.cues import named_by
from studio.writeup.filled_form import Writeup, as_section, read_writeup
from studio.writeup.lines import guidance_of, wording
from studio.writeup.sections import REWORDED

_BACKUP = re.compile(r"\b(?:bak|backups?|old|orig|original|copy|previous|prev|autosave|template|unused|swp|tmp)\b")
_CHARACTERS_OF_A_BEGINNING = 100


@dataclass
class HandedIn:
    writeups: list[Writeup] = field(default_factory=list)
    """More than one when the choice between files is a person's."""
    own_files: dict[str, list[Writeup]] = field(default_factory=dict)
    """For a section that has a file of its own, the files that are it, blank ones too."""
    others: list[Writeup] = field(default_factory=list)
    """Documents in the student's words that are not known to be a part."""
    unreadable: list[Skipped] = field(default_factory=list)

    def holding(self, name: str | None) -> list[Writeup]:
        """Where to look for a section. One with a file of its own may stand in the write-up instead."""
        own = self.own_files.get(name or "", [])
        inside = [each for each in self.writeups if name in each.sections and each.sections[name or ""].written]
        return [each for each in own if each.size] or inside or own or self.writeups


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
        current = [*fuller, *(each for each in current if each.size > _CHARACTERS_OF_A_BEGINNING)]
    kept: dict[str, Writeup] = {}
    for each in sorted(
        current or found, key=lambda each: (each.documents[0].form != "text", each.file.endswith(".html"))
    ):
        is_export = each.documents[0].form != "text" or each.file.endswith(".html")
        if not (is_export and any(_stem(other.file) == _stem(each.file) for other in kept.values())):
            kept.setdefault(" ".join(" ".join(each.documents[0].lines).split()), each)
    return list(kept.values())


def _cites(writeup: Writeup) -> bool:
    return any(find_citations(line.own) for line in writeup.lines)


def _is_section(writeup: Writeup, section: Section) -> bool:
    if writeup.has_table or sum(found.rank < REWORDED for found in writeup.sections.values()) > 2:
        return False
    stem = _stem(writeup.file)
    if stem == _stem(section.file) or section.id in named_by(writeup.form, "sections", stem):
        return True
    by_content = set(writeup.sections) == {section.id} or 2 * len(writeup.fields(section.id)) > len(section.fields) > 0
    return by_content and not _cites(writeup) and stem != _stem(writeup.form.file)


def _is_writeup(writeup: Writeup, facts: Facts) -> bool:
    form, task = writeup.form, facts.rubric.task
    if _stem(writeup.file) == _stem(form.file) or writeup.on_form:
        return True
    if task.prompt_is_in(" ".join(writeup.documents[0].lines)):  # As the handout does.
        return bool(task.table_columns) and writeup.has_table
    named = sum(found.rank != REWORDED for found in writeup.sections.values())
    return named >= 3 or (bool(task.table_columns) and writeup.has_table)


def _assemble(mains: list[Writeup], others: list[Writeup]) -> list[Writeup]:
    """Files that cover different sections are one write-up. Files that cover the same ones are rivals."""
    form = mains[0].form
    main = max(mains, key=lambda each: (_stem(each.file) == _stem(form.file), len(each.sections), each.size))
    rivals, extras = [main], []
    for each in (each for each in (*mains, *others) if each is not main):
        answered = {name for name, found in main.sections.items() if found.written}
        headed = {name for name, found in each.sections.items() if found.rank < REWORDED}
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
        found.own_files[section.id] = [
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
