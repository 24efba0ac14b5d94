"""Grades a whole class, or adds to one, and describes the outcome as a run."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from studio.base.errors import StudioError
from studio.base.shipped import VERSION
from studio.base.text import plural
from studio.gradebook import load_assessment
from studio.gradebook.marks import read_marks
from studio.gradebook.rows import standing, work_basis
from studio.gradebook.store import load_run
from studio.grading.batch import Batch, Graded
from studio.grading.first_release import note_upgrade
from studio.grading.likeness import class_flags
from studio.lms import Class, lateness
from studio.lms.added import AddedStudent, Addition, copy_in, keep
from studio.lms.classroom import ADDED_BY_STAFF
from studio.lms.times import parse_time
from studio.model.results import RUN_FORMAT, Flag, Run, RunEntry, flag, run_criterion
from studio.model.rubric import Rubric
from studio.model.submission import Entry

Grader = Callable[[list[Entry]], dict[str, Graded]]
"""Grades entries and stores their results. It returns them by id."""
_SUPERSEDED = "superseded/"  # No student's id holds a slash.


def landmarks(rubric: Rubric) -> set[str]:
    """The files by which one student's work is known. Any folder may have a README or a dotfile."""
    paths = {*rubric.task.template, rubric.form.file} - {""}
    return {path for path in paths if not Path(path).name.lower().startswith((".", "readme"))}


def _basis(batch: Batch, key: str) -> str | None:
    stored = load_assessment(batch.out, key)
    return work_basis(stored) if stored else None


def _class_flags(graded: Mapping[str, Graded]) -> dict[str, list[Flag]]:
    """By id, what only the whole class can show. Each of these flags names other `students`."""
    return class_flags({student: result.fingerprints for student, result in graded.items()})


def _run_entry(entry: Entry, key: str, flags: list[Flag], rubric: Rubric) -> RunEntry:
    late = lateness(entry, rubric.deadline)
    return {
        "id": entry.id,
        "name": entry.name,
        "key": key,
        "submitted": entry.submitted.isoformat() if entry.submitted else None,
        "attempt": entry.attempt,
        "aliases": entry.aliases,
        "penalty_percent": late.penalty_percent if late else 0,
        "flags": [flag("late", late.message), *flags] if late else flags,
    }


def _mark_as_added(entry: RunEntry, addition: Addition, class_basis: str | None, notes: list[str]) -> None:
    """Which of two attempts should count is a person's decision, so the added one stays until they make it."""
    entry["class_basis"] = class_basis
    replaced = next(student.replaces for student in addition.students if student.id == entry["id"])
    if class_basis not in (None, replaced):
        message = (
            "The class's download now holds other work by this student, and the work that staff added still counts. "
            f"To grade the download's, remove {addition.folder.parent.name}/{addition.folder.name} from OUT, "
            "or add that work with --add."
        )
        entry["flags"].append(flag("newer-attempt", message))
        notes.append(f"{entry['id']}: {message}")


def _flag_if_partial(batch: Batch, entry: RunEntry, replaced_key: str, notes: list[str]) -> None:
    """A student who e-mails one corrected file does not mean it to stand for all their work."""
    stored = (load_assessment(batch.out, key) for key in (entry["key"], replaced_key))
    held, before = (len(each.get("files", ())) if each else 0 for each in stored)
    if held < before:
        message = (
            f"The added work holds {plural(held, 'file')} where the work that it replaces holds {before}. "
            "If the student sent only what changed, put all their files in one folder and add that."
        )
        entry["flags"].append(flag("partial-attempt", message))
        notes.append(f"{entry['id']}: {message}")


def grade_class(batch: Batch, students: Class, grade: Grader) -> Run:
    """Warnings are added to the class's notes."""
    superseded = [replace(entry, id=_SUPERSEDED + entry.id) for entry in students.superseded]
    results = grade([*students.entries, *superseded])
    graded = {entry.id: results[entry.id] for entry in students.entries}
    rubric, shared = batch.rubric, _class_flags(graded)
    entries = []
    for each in students.entries:
        entry = _run_entry(
            each, graded[each.id].key, [*students.flags.get(each.id, ()), *shared.get(each.id, ())], rubric
        )
        if addition := students.added.get(each.id):
            other = results.get(_SUPERSEDED + each.id)
            downloaded = _basis(batch, other.key) if other else None
            differs = downloaded != _basis(batch, entry["key"])
            _mark_as_added(entry, addition, downloaded if differs else None, students.notes)
            if other:
                _flag_if_partial(batch, entry, other.key, students.notes)
        entries.append(entry)
    note_upgrade(batch.out, entries)
    return {
        "format": RUN_FORMAT,
        "studio": VERSION,
        "rubric": rubric.id,
        "title": rubric.title,
        "caveat": rubric.task.caveat,
        "max_score": rubric.max_score,
        "criteria": [run_criterion(each) for each in rubric.criteria],
        "mistakes": {
            name: {"name": each.name, "correction": each.correction} for name, each in rubric.mistakes.items()
        },
        "sandbox": batch.sandbox,
        "lms": students.lms,
        "entries": entries,
        "missing": [{**each, "aliases": students.aliases_of_missing.get(each["id"], {})} for each in students.missing],
        "unmatched": students.unmatched,
    }


def _require_same_rubric(run: Run, rubric: Rubric, out: Path) -> None:
    before = [(each["id"], each["points"]) for each in run["criteria"]]
    if (run["rubric"], before) != (rubric.id, [(each.id, each.points) for each in rubric.criteria]):
        raise StudioError(
            f"{out} was graded with another rubric, or with other criteria. "
            "Give the same --rubric, or grade the whole class again before you add to it."
        )


def _joined(entry: Entry, run: Run, submitted: datetime | None, notes: list[str]) -> Entry:
    """With the name and ids that the class knows. Work sent again keeps its hand-in time, and so its penalty."""
    earlier = next((each for each in run["entries"] if each["id"] == entry.id), None)
    known = earlier or next((each for each in run["missing"] if each["id"] == entry.id), None)
    entry = replace(entry, attempt=ADDED_BY_STAFF, submitted=submitted or entry.submitted)
    if known:
        entry.name, entry.aliases = known["name"], known.get("aliases", {}) | entry.aliases
    elif run["lms"] or run["missing"]:
        notes.append(
            f"{entry.id} is a new id in this class. If the LMS knows the student by another, give it with --id."
        )
    if earlier:
        notes.append(f"This replaces the work of {entry.id}. Marks on what has changed are now stale.")
    if earlier and not entry.submitted:
        entry.submitted = parse_time(earlier["submitted"] or "")
        entry.marked_late |= not entry.submitted and any(each["id"] == "late" for each in earlier["flags"])
    return entry


def _added_student(batch: Batch, entry: Entry, earlier: RunEntry | None) -> AddedStudent:
    replaces = earlier.get("class_basis", _basis(batch, earlier["key"])) if earlier else None
    submitted = entry.submitted.isoformat() if entry.submitted else None
    return AddedStudent(entry.id, entry.name, entry.aliases, submitted, entry.marked_late, replaces)


def add_to_class(
    batch: Batch, students: Class, grade: Grader, source: Path, *, whole: bool, submitted: datetime | None
) -> Run:
    """The stored run with `students` added or replaced. OUT keeps a copy of `source` for later regrades."""
    run, notes = load_run(batch.out), students.notes
    _require_same_rubric(run, batch.rubric, batch.out)
    joined = [_joined(entry, run, submitted, notes) for entry in students.entries]
    if batch.rubric.deadline.due and not all(entry.submitted for entry in joined):
        notes.append(
            "No hand-in time is known, so no late penalty is taken. To give one, add it again with --submitted."
        )
    graded, entries = grade(joined), {entry["id"]: entry for entry in run["entries"]}
    records = [_added_student(batch, entry, entries.get(entry.id)) for entry in joined]
    marks = read_marks(batch.out).by_student
    keep(Addition(copy_in(batch.out, source), whole, records))
    for entry, record in zip(joined, records, strict=True):
        added = _run_entry(entry, graded[entry.id].key, [], batch.rubric)
        if (earlier := entries.get(entry.id)) is not None:
            _flag_if_partial(batch, added, earlier["key"], notes)
        elif standing(marks.get(entry.id, ()), "total"):
            notes.append(
                f"{entry.id} was given a total for handing in nothing. The grade waits until you take that back: "
                f"`studio mark OUT {entry.id} total --withdraw`."
            )
        entries[entry.id] = {**added, "class_basis": record.replaces}
    for student, each in entries.items():
        if student not in graded and (stored := load_assessment(batch.out, each["key"])):
            graded[student] = Graded(each["key"], stored["fingerprints"])
    note_upgrade(batch.out, [entries[entry.id] for entry in joined])
    shared = _class_flags(graded)
    for student, each in entries.items():
        own = [raised for raised in each["flags"] if "students" not in raised and raised["id"] != "duplicate-capture"]
        each["flags"] = [*own, *shared.get(student, ())]
    missing = [person for person in run["missing"] if person["id"] not in entries]
    return {**run, "entries": [entries[student] for student in sorted(entries)], "missing": missing}
