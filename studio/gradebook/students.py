"""Who is in the gradebook: those who handed something in, and those on the roster who did not."""

from difflib import get_close_matches
from pathlib import Path

from studio.base.errors import StudioError
from studio.base.text import clip
from studio.gradebook.marks import MarkLog
from studio.gradebook.rows import bare_entry, standing
from studio.gradebook.store import load_assessment, lost_assessment
from studio.model.results import Assessment, Person, Run, RunEntry, bare_assessment, bare_result


def unknown(kind: str, given: str, known: list[str]) -> StudioError:
    close = get_close_matches(given[:100], known, n=3)
    return StudioError(f"there is no {kind} {clip(given, 100)!r}" + (f"; nearest: {', '.join(close)}" if close else ""))


def _absent_entry(person: Person) -> RunEntry:
    return {**bare_entry(person["id"], person["name"]), "aliases": person.get("aliases", {})}


def is_absent(entry: RunEntry) -> bool:
    return not entry["key"]


def find_entry(run: Run, student: str) -> RunEntry:
    entries = [*run["entries"], *map(_absent_entry, run["missing"])]
    for entry in entries:
        if entry["id"] == student:
            return entry
    if named := [entry["id"] for entry in entries if entry["name"].casefold() == student.casefold()]:
        raise StudioError(f"marks go by id, not by name: {student} has the id {' or '.join(named)}")
    raise unknown("submission with the id", student, [entry["id"] for entry in entries])


def with_marked_absentees(run: Run, marks: MarkLog) -> Run:
    """Someone who handed in nothing has a grade only once a person has given one."""
    present = {entry["id"] for entry in run["entries"]}
    marked = {
        person["id"]: _absent_entry(person)
        for person in run["missing"]
        if person["id"] not in present and standing(marks.by_student.get(person["id"], ()), "total")
    }
    missing = [person for person in run["missing"] if person["id"] not in marked]
    return {**run, "entries": [*run["entries"], *marked.values()], "missing": missing}


def assessment_of(out: Path, run: Run, entry: RunEntry) -> Assessment:
    if is_absent(entry):
        nothing = (bare_result(each, "unmet", "Nothing was handed in.", "absent") for each in run["criteria"])
        return bare_assessment(nothing, run["sandbox"])
    return load_assessment(out, entry["key"]) or lost_assessment(run)
