"""Brings the grades, the spreadsheet and the pages in OUT up to date with the results and the marks."""

import io
import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import BinaryIO

from studio.base.storage import PARTIAL_SUFFIX, replacing, write_atomically
from studio.gradebook import layout
from studio.gradebook.feedback import feedback_page
from studio.gradebook.ledger import Ledger, Published, load_ledger, signature, store_ledger
from studio.gradebook.marks import MarkLog, read_marks
from studio.gradebook.notices import mark_notices
from studio.gradebook.reports import PAGE_START, grades_csv, overview_page
from studio.gradebook.rows import Row, graded_row
from studio.gradebook.store import load_run, require_run, store_run
from studio.gradebook.students import assessment_of, find_entry, is_absent, with_marked_absentees
from studio.gradebook.summary import Summary, summarise
from studio.model.results import Assessment, Run, RunEntry

GRADES_FORMAT = 1
_CLASS_FILES = (layout.GRADES_JSON, layout.GRADES_CSV, layout.OVERVIEW)
_CSV_IS_OPEN = (
    f"{layout.GRADES_CSV} is out of date: another program, perhaps Excel, has it open. All else is up to date. "
    "Close it, and the next command will rewrite it."
)

_NewRow = tuple[bytes, str, Summary]
"""Its line in `grades.json`, the signature of its feedback page, and its summary."""
_Map = Callable[[Callable[[RunEntry], _NewRow], list[RunEntry]], Iterator[_NewRow]]


@dataclass(frozen=True)
class Gradebook:
    """The class as it stood at one moment."""

    run: Run
    """Anyone who handed in nothing and has been given a total is among its entries, with an empty key."""
    marks: MarkLog
    summaries: list[Summary]
    """One for each of the run's entries, in the same order."""
    notices: list[str]


def _row(out: Path, run: Run, entry: RunEntry, marks: MarkLog) -> Row:
    return graded_row(entry, assessment_of(out, run, entry), marks.by_student.get(entry["id"], ()))


def _stamps(out: Path, run: Run, marks: MarkLog) -> dict[str, str]:
    rubric = layout.text_digest(repr([run["title"], run["caveat"], run["criteria"], run["mistakes"]]))
    return {
        entry["id"]: layout.text_digest(
            repr([rubric, entry, signature(layout.result_path(out, entry["key"])), marks.by_student.get(entry["id"])])
        )
        for entry in run["entries"]
    }


def _publish_student(out: Path, run: Run, marks: MarkLog, entry: RunEntry) -> _NewRow:
    row, path = _row(out, run, entry, marks), layout.feedback_path(out, entry["id"])
    write_atomically(path, feedback_page(run, row, handed_in=not is_absent(entry)))
    return json.dumps(row, check_circular=False).encode("ascii"), signature(path), summarise(row)


def _write_rows(
    out: Path, stamps: dict[str, str], unchanged: dict[str, Published], new: Iterator[_NewRow], grades: BinaryIO
) -> dict[str, Published]:
    """Holds one row at a time. `new` has those that are not `unchanged`, in order."""
    students: dict[str, Published] = {}
    with (out / layout.GRADES_JSON).open("rb") if unchanged else io.BytesIO() as earlier:
        for student, stamp in stamps.items():
            if kept := unchanged.get(student):
                earlier.seek(kept.start)
                line, page, summary = earlier.read(kept.length), kept.page, kept.summary
            else:
                line, page, summary = next(new)
            grades.write(b",\n" if students else b"\n")
            students[student] = Published(stamp, page, grades.tell(), len(line), summary)
            grades.write(line)
    return students


def _heading(run: Run, notices: list[str]) -> bytes:
    """`grades.json` up to its first row."""
    fields = {
        "format": GRADES_FORMAT,
        "rubric": run["rubric"],
        "title": run["title"],
        "studio": run["studio"],
        "sandbox": run["sandbox"],
        "missing": run["missing"],
        "unmatched": run["unmatched"],
        "notices": notices,
        "submissions": [],
    }
    return json.dumps(fields).removesuffix("]}").encode("ascii")


def refresh(out: Path, run: Run, each: _Map = map) -> Gradebook:
    """Rewrites whatever is out of date. The caller holds `sole_writer`."""
    marks, ledger = read_marks(out), load_ledger(out)
    run = with_marked_absentees(run, marks)
    notices, stamps = mark_notices(run, marks), _stamps(out, run, marks)
    unchanged = {
        student: kept
        for student, kept in ledger.students.items()
        if kept.stamp == stamps.get(student) and kept.page == signature(layout.feedback_path(out, student))
    }
    heading = _heading(run, notices)
    stamp = layout.text_digest(repr([heading, stamps]))
    if len(unchanged) == len(stamps) and (ledger.stamp, ledger.files) == (stamp, _class_signatures(out)):
        return Gradebook(run, marks, [unchanged[student].summary for student in stamps], notices)

    (out / layout.FEEDBACK).mkdir(exist_ok=True)
    changed = [entry for entry in run["entries"] if entry["id"] not in unchanged]
    new = each(partial(_publish_student, out, run, marks), changed)
    with replacing(out / layout.GRADES_JSON) as grades:
        grades.write(heading)
        students = _write_rows(out, stamps, unchanged, new, grades)
        grades.write(b"\n]}\n")
    summaries = [published.summary for published in students.values()]
    try:
        write_atomically(out / layout.GRADES_CSV, grades_csv(run, summaries))
    except PermissionError:
        # Windows lets no one replace a file that a spreadsheet has open. Nothing is made from this one.
        stamp, notices = "", [*notices, _CSV_IS_OPEN]
    write_atomically(out / layout.OVERVIEW, overview_page(run, summaries, notices))
    store_ledger(out, Ledger(students, stamp, _class_signatures(out)))
    return Gradebook(run, marks, summaries, notices)


def _class_signatures(out: Path) -> list[str]:
    return [signature(out / name) for name in _CLASS_FILES]


def _remove_ours(paths: set[Path], start: str) -> None:
    """OUT may be a folder that holds someone's own files too. Ours are known by how they start."""
    for path in paths:
        with suppress(OSError):
            with path.open("rb") as stream:
                ours = start.encode("ascii").startswith(stream.read(len(start)))
            if ours:
                path.unlink()


def _prune(out: Path, run: Run) -> None:
    results, feedback = out / layout.RESULTS, out / layout.FEEDBACK
    wanted_results = {layout.result_path(out, entry["key"]) for entry in run["entries"]}
    wanted_pages = {layout.feedback_path(out, entry["id"]) for entry in run["entries"]}
    _remove_ours(set(results.glob("*.json")) - wanted_results, '{"format":')
    _remove_ours(set(feedback.glob("*.html")) - wanted_pages, PAGE_START)
    _remove_ours({path for folder in (out, results, feedback) for path in folder.glob(f".*{PARTIAL_SUFFIX}")}, "")


def publish_gradebook(out: Path, run: Run, each: _Map = map) -> Gradebook:
    """Makes `run` the one that OUT shows. Its assessments are stored already, and the caller holds `sole_grader`.

    `each` is `map`, or one that shares the students among workers.
    """
    out.mkdir(parents=True, exist_ok=True)
    with layout.sole_writer(out):
        # `run.json` is the commit point: whichever command comes after a crash finishes the rest from it.
        store_run(out, run)
        book = refresh(out, run, each)
        _prune(out, book.run)
    return book


def publish(out: Path, run: Run) -> list[Summary]:
    """`publish_gradebook` as it was released."""
    return publish_gradebook(out, run).summaries


def open_gradebook(out: Path) -> Gradebook:
    """The class now, with marks that have arrived by git or a shared folder counted and published."""
    require_run(out)
    with layout.sole_writer(out):
        return refresh(out, load_run(out))


def current_grades(out: Path) -> tuple[Run, list[Row]]:
    """As `open_gradebook`, with every row in full."""
    require_run(out)
    with layout.sole_writer(out):
        book = refresh(out, load_run(out))
        return book.run, [_row(out, book.run, entry, book.marks) for entry in book.run["entries"]]


def open_student(out: Path, student: str) -> tuple[Run, RunEntry, Assessment, Row]:
    """One student as the results and the marks stand now. It writes nothing."""
    run = load_run(out)
    entry = find_entry(run, student)
    assessment = assessment_of(out, run, entry)
    return run, entry, assessment, graded_row(entry, assessment, read_marks(out).by_student.get(student, ()))


def current_notices(out: Path) -> list[str]:
    """Sentences for a command to print: marks that are unreadable, scaled or not counted, and a locked file."""
    return open_gradebook(out).notices
