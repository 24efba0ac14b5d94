"""Remembers what each published file was made from, so that only what has changed is made again.

It is only a cache. A file that has been touched since, by a person or by a killed command, is not trusted.
"""

import json
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

from studio.base.shipped import VERSION
from studio.base.storage import write_atomically
from studio.gradebook.layout import GRADES_JSON, LEDGER
from studio.gradebook.store import read_object
from studio.gradebook.summary import CriterionSummary, Summary


def signature(path: Path) -> str:
    """Changes whenever the file is written or replaced; empty without a file."""
    try:
        status = path.stat()
    except FileNotFoundError:
        return ""
    return f"{status.st_size}-{status.st_mtime_ns}-{status.st_ino}"


@cache
def _program() -> str:
    """Changes with the code that makes rows and pages. It is the ledger's format version too."""
    folder = Path(__file__).parent
    files = sorted([*folder.glob("*.py"), *folder.glob("pages/*")])
    return f"{VERSION}-{max(path.stat().st_mtime_ns for path in files)}"


class Published(NamedTuple):
    """One student's share of the published files."""

    stamp: str
    """A hash of everything that the row and the page were made from."""
    page: str
    """The feedback page's signature."""
    start: int
    length: int
    """Where the row is in `grades.json`."""
    summary: Summary


@dataclass
class Ledger:
    students: dict[str, Published] = field(default_factory=dict)
    stamp: str = ""
    """A hash of everything that the files about the whole class were made from."""
    files: list[str] = field(default_factory=list)
    """Those files' signatures."""


def load_ledger(out: Path) -> Ledger:
    stored = read_object(out / LEDGER)
    if stored.get("program") != _program() or stored.get("grades") != signature(out / GRADES_JSON):
        return Ledger()
    try:
        students = {student: Published(*fields) for student, fields in stored["students"].items()}
        for published in students.values():
            criteria = published.summary["criteria"]
            published.summary["criteria"] = {name: CriterionSummary._make(fields) for name, fields in criteria.items()}
        return Ledger(students, stored["stamp"], stored["files"])
    except (KeyError, TypeError, AttributeError):
        return Ledger()


def store_ledger(out: Path, ledger: Ledger) -> None:
    stored = {"program": _program(), "grades": signature(out / GRADES_JSON), **vars(ledger)}
    with suppress(OSError):  # Without it the next command is slower, and no less right.
        write_atomically(out / LEDGER, json.dumps(stored, separators=(",", ":")))
