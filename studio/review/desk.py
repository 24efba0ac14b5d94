"""One marker's sitting, and the class as it stands for one request."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from flask import abort

from studio.gradebook.layout import text_digest
from studio.gradebook.marks import read_marks
from studio.gradebook.rows import CriterionRow, Row, graded_row, total_row
from studio.gradebook.store import load_assessment, load_run
from studio.gradebook.students import assessment_of, is_absent
from studio.model.results import NO_WORK, Materials, Run, RunEntry
from studio.review.address import PageAddress
from studio.review.names import Names, ordinary_words
from studio.review.share import Share

_SAMPLED_WRITEUPS = 40


@dataclass
class Desk:
    out: Path
    marker: str
    share: Share
    hide_names: bool
    launch: PageAddress = field(default_factory=PageAddress)

    @property
    def sitting(self) -> str:
        """Names this class and marker from one launch to the next."""
        return text_digest(repr([str(self.out.resolve()), self.marker.casefold()]))[:16]

    def is_mine(self, by: str) -> bool:
        return by.casefold() == self.marker.casefold()


class Work(NamedTuple):
    """One student's submission."""

    entry: RunEntry
    row: Row
    materials: Materials
    total: CriterionRow
    """The whole submission as a criterion, marked or not."""

    @property
    def has_nothing_to_read(self) -> bool:
        """One mark of the total is then all that is needed."""
        return is_absent(self.entry) or any(flag["id"] == NO_WORK for flag in self.row["flags"])


@lru_cache(maxsize=1)
def _ordinary_words_of(out: Path, keys: tuple[str, ...]) -> frozenset[str]:
    sample = filter(None, (load_assessment(out, key) for key in keys))
    return ordinary_words(["\n".join(each["text"] for each in result["materials"]["documents"]) for result in sample])


class Snapshot:
    """Reads without a lock, so that a page never waits for a save."""

    def __init__(self, desk: Desk, hidden: bool | None = None) -> None:
        self.desk, self._hidden = desk, desk.hide_names if hidden is None else hidden
        self.run: Run = load_run(desk.out)
        self.marks = read_marks(desk.out)

    @cached_property
    def names(self) -> Names:
        if not self._hidden:
            return Names(self.run, hidden=False)
        keys = tuple(entry["key"] for entry in self.run["entries"][:_SAMPLED_WRITEUPS])
        return Names(self.run, True, _ordinary_words_of(self.desk.out, keys))

    def entry(self, student: str) -> RunEntry:
        """`student` is a handle."""
        entry = self.names.entries.get(student)
        return entry or abort(404, "This student is no longer among the submissions. Reload the page.")

    def work(self, entry: RunEntry) -> Work:
        assessment, marks = assessment_of(self.desk.out, self.run, entry), self.marks.by_student.get(entry["id"], ())
        return Work(entry, graded_row(entry, assessment, marks), assessment["materials"], total_row(assessment, marks))

    def shown(self, work: Work) -> Work:
        """With names blacked out, if they are hidden."""
        row, materials = self.names.shown(work.entry, work.row, work.materials)
        return Work(work.entry, row, materials, row["total"] or work.total)
