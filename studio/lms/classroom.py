"""A class ready to grade: the submissions in a source and those added since, joined to the roster."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

from studio.base.errors import StudioError
from studio.lms.added import Addition
from studio.lms.aliases import IDENTIFIERS, LABEL
from studio.lms.downloads.download import Download
from studio.lms.late import deadline_notes, lateness
from studio.lms.matching import match
from studio.lms.roster import Roster, Student, read_roster
from studio.lms.roster_times import apply_times
from studio.lms.shapes import Shapes
from studio.lms.source import find_class, one_student
from studio.lms.times import parse_time, show_time
from studio.lms.tree import Opener, opening
from studio.model.results import Flag, Person, flag
from studio.model.rubric import Deadline
from studio.model.submission import Entry

ADDED_BY_STAFF = "This is the work that staff added, apart from the rest of the class."


@dataclass
class Class:
    lms: str | None
    entries: list[Entry]
    """Sorted by id, and no two with the same."""
    missing: list[Person] = field(default_factory=list)
    """On the roster, with nothing handed in."""
    unmatched: list[str] = field(default_factory=list)
    """Files that are no one's and are not graded; then submissions that are graded but are not on the roster."""
    notes: list[str] = field(default_factory=list)
    """Warnings for the TA."""
    flags: dict[str, list[Flag]] = field(default_factory=dict)
    """By id, those about which attempt is graded."""
    aliases_of_missing: dict[str, dict[str, str]] = field(default_factory=dict)
    """By id, so that a zero or work added later can be exported."""
    single: bool = False
    """The source is one student's work."""
    added: dict[str, Addition] = field(default_factory=dict)
    """By id, where each entry that staff added came from."""
    superseded: list[Entry] = field(default_factory=list)
    """What the source holds for those students. It is not what counts."""


@contextmanager
def open_class(
    source: Path | Download,
    roster: Path | None,
    deadline: Deadline,
    ignore: Path | None = None,
    *,
    landmarks: Collection[str] = (),
    additions: Sequence[Addition] = (),
    whose: str | None = None,
    whole_class: bool = True,
) -> Iterator[Class]:
    """The entries' parts can be read, by any process, until the block ends. `ignore` may lie inside `source`.

    `landmarks` are the paths of the assignment's own files. With `whose`, all of `source` is that student's.
    Without `whole_class`, it is only some of a class.
    """
    listed = read_roster(roster) if roster else None
    known_ids = {student.id.casefold() for student in listed.students} if listed else set()
    ignored = frozenset(path.resolve() for path in (roster, ignore) if path)
    shapes = Shapes(frozenset(landmarks))
    with opening() as opener:
        if isinstance(source, Download):
            download = source
        elif whose:
            download = one_student(source, whose, ignored)
        else:
            download = find_class(opener, source, ignored, known_ids, shapes)
        found = Class(download.lms, download.entries, [], [node.name for node in download.strays], download.notes)
        found.single = download.single
        if found.single and not whole_class:
            found.notes.clear()  # One student's work is what was expected.
        found.flags = {student: [flag("partial-attempt", warning)] for student, warning in download.partial.items()}
        for addition in additions:
            _apply_addition(found, addition, _added_entries(opener, addition, shapes))
        found.entries.sort(key=lambda entry: entry.id)
        if listed:
            _apply_roster(found, listed, deadline)
        if download.fetch:
            found.notes += download.fetch(download.entries)
        _note_timely_attempts(found, download, deadline)
        if whole_class:
            found.notes += deadline_notes(found.entries, deadline)
        yield found


def _added_entries(opener: Opener, addition: Addition, shapes: Shapes) -> dict[str, Entry]:
    ids = {student.id for student in addition.students}
    if addition.whole:
        download = one_student(addition.source, next(iter(ids)), frozenset())
    else:
        download = find_class(opener, addition.source, frozenset(), {each.casefold() for each in ids}, shapes)
    entries = {entry.id: entry for entry in download.entries}
    if lost := sorted(ids - entries.keys()):
        raise StudioError(
            f"{addition.source} no longer holds the work of {', '.join(lost)}. Restore or remove {addition.folder}."
        )
    return entries


def _apply_addition(found: Class, addition: Addition, entries: dict[str, Entry]) -> None:
    by_id = {entry.id: entry for entry in found.entries}
    for student in addition.students:
        if student.id in by_id and student.id not in found.added:
            found.superseded.append(by_id[student.id])
        submitted = parse_time(student.submitted or "")
        parts, late = entries[student.id].parts, student.marked_late
        by_id[student.id] = Entry(
            student.id, student.name, parts, submitted, late, ADDED_BY_STAFF, dict(student.aliases)
        )
        found.added[student.id] = addition
        found.flags.pop(student.id, None)
    found.entries = list(by_id.values())


def _apply_roster(found: Class, roster: Roster, deadline: Deadline) -> None:
    matches = match(found.lms, {entry.id: entry.aliases for entry in found.entries}, roster)
    found.notes += roster.notes + matches.notes
    from_source, others = [], []
    for entry in found.entries:
        student = matches.students.get(entry.id)
        if student is None:
            found.unmatched.append(entry.id if entry.name == entry.id else f"{entry.id} ({entry.name})")
            continue
        entry.name = student.name or entry.name
        entry.aliases |= _identifiers(student)
        if entry.id in found.added:
            others.append((entry.aliases, student))
            continue  # The roster's hand-in time and status are those of another attempt.
        from_source.append((entry, student))
        if roster.lms == "moodle" and student.fields.get("status", "").startswith("Draft"):
            entry.attempt = "A draft: it was uploaded to Moodle, but never submitted."
            found.flags.setdefault(entry.id, []).append(flag("draft-attempt", entry.attempt))
            found.notes.append(f"{entry.id} ({entry.name}): {entry.attempt}")
    for absent in matches.absent(roster):
        found.missing.append({"id": absent.id, "name": absent.name or absent.id})
        found.aliases_of_missing[absent.id] = _identifiers(absent) | {LABEL: absent.name}
        others.append((found.aliases_of_missing[absent.id], absent))
    found.notes += apply_times(from_source, others, roster, deadline)
    if not matches.students:
        found.notes.append(
            f"No submission matches {roster.table.path.name}: its ids look like {roster.students[0].id}, and the "
            f"submissions' like {found.entries[0].id}. Is it the roster for this course and assignment?"
        )


def _identifiers(student: Student) -> dict[str, str]:
    return {kind: student.fields[kind] for kind in IDENTIFIERS if kind in student.fields}


def _is_late(entry: Entry, time: datetime, deadline: Deadline) -> bool:
    return lateness(replace(entry, submitted=time, marked_late=False), deadline) is not None


def _note_timely_attempts(found: Class, download: Download, deadline: Deadline) -> None:
    for entry in found.entries:
        others = download.other_times.get(entry.id, []) if entry.id not in found.added else []
        timely = [time for time in others if not _is_late(entry, time, deadline)]
        if timely and entry.submitted and _is_late(entry, entry.submitted, deadline):
            entry.attempt = f"{entry.attempt} It is late, and replaces one that was on time at {show_time(timely[-1])}."
            found.notes.append(f"{entry.id} ({entry.name}): {entry.attempt}")
