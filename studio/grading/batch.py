"""Grades a class: each submission in a worker, then what only the whole class can show."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from studio import __version__
from studio.gradebook import load_assessment, store_assessment
from studio.grading.cache import result_key, setting_digest
from studio.grading.copies import MOST_LISTED, find_copies
from studio.grading.engine import assess, unassessed
from studio.grading.pool import Lost, Pool, usable_workers
from studio.lms import Class, lateness
from studio.model.results import RUN_FORMAT, Run, RunEntry, flag, run_criterion
from studio.model.rubric import Rubric
from studio.model.submission import Entry, Part
from studio.run.sandbox import Sandbox, open_sandbox
from studio.run.suites.runner import SuiteRunner
from studio.submission.history import wants_history
from studio.submission.intake import read_submission


@dataclass(frozen=True)
class Batch:
    rubric: Rubric
    out: Path
    sandbox: str
    reuse: bool = True
    suites: SuiteRunner | None = None
    """Prepared and closed. Each worker gets a copy, with the staff's runs that it remembers."""


@dataclass(frozen=True, slots=True)
class Graded:
    key: str
    fingerprints: list[str]
    reused: bool = False


def _grade(batch: Batch, setting: bytes, sandbox: Sandbox, parts: list[Part]) -> Graded:
    submission = read_submission(parts, history=wants_history(batch.rubric))
    key = result_key(setting, submission)
    stored = load_assessment(batch.out, key) if batch.reuse else None
    if stored and stored["repeatable"]:
        return Graded(key, stored["fingerprints"], reused=True)
    try:
        assessment = assess(batch.rubric, submission, sandbox)
    except Exception as error:
        assessment = unassessed(batch.rubric, batch.sandbox, error)
    store_assessment(batch.out, key, assessment)
    return Graded(key, assessment["fingerprints"])


@contextmanager
def _worker(batch: Batch, setting: bytes) -> Iterator[Callable[[list[Part]], Graded]]:
    with open_sandbox(batch.sandbox, batch.suites) as sandbox:
        yield partial(_grade, batch, setting, sandbox)


def _record_loss(batch: Batch, lost: Lost) -> Graded:
    key = hashlib.sha256(f"{batch.rubric.digest} {lost.cause}".encode()).hexdigest()[:32]
    store_assessment(batch.out, key, unassessed(batch.rubric, batch.sandbox, lost.cause))
    return Graded(key, [])


def grade_entries(batch: Batch, entries: list[Entry], jobs: int | None) -> Iterator[tuple[str, Graded]]:
    """Each student's id and stored result, in the order they finish."""
    sandboxes = " ".join([batch.sandbox, *(batch.suites.setting if batch.suites else ())])
    pool = Pool(partial(_worker, batch, setting_digest(batch.rubric, sandboxes)), usable_workers(jobs))
    with closing(pool.run([entry.parts for entry in entries])) as results:
        for index, result in results:
            yield entries[index].id, _record_loss(batch, result) if isinstance(result, Lost) else result


def _run_entry(entry: Entry, key: str, copies: list[str], rubric: Rubric) -> RunEntry:
    late = lateness(entry, rubric.deadline)
    flags = [flag("late", late.message)] if late else []
    if copies:
        others = ", ".join(copies) + (" and perhaps others" if len(copies) == MOST_LISTED else "")
        message = f"The same recorded run was handed in by {others}. Take a look; it costs no points."
        flags.append({**flag("duplicate-capture", message), "students": copies})
    return {
        "id": entry.id,
        "name": entry.name,
        "key": key,
        "submitted": entry.submitted.isoformat() if entry.submitted else None,
        "attempt": entry.attempt,
        "aliases": entry.aliases,
        "penalty_percent": late.penalty_percent if late else 0,
        "flags": flags,
    }


def describe_run(batch: Batch, students: Class, graded: dict[str, Graded]) -> Run:
    rubric = batch.rubric
    copies = find_copies({student: result.fingerprints for student, result in graded.items()})
    return {
        "format": RUN_FORMAT,
        "studio": __version__,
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
        "entries": [
            _run_entry(each, graded[each.id].key, copies.get(each.id, []), rubric) for each in students.entries
        ],
        "missing": students.missing,
        "unmatched": students.unmatched,
    }
