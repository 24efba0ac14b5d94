"""Grades each submission of a class in a worker, and stores its result."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from studio.gradebook import load_assessment, store_assessment
from studio.grading.basis import file_hashes, short_hashes
from studio.grading.cache import result_key, setting_digest
from studio.grading.engine import assessment_of
from studio.grading.flags import fault_flag
from studio.grading.judging import gather_facts, judge
from studio.grading.pool import Lost, Pool, usable_workers
from studio.grading.readiness import patience
from studio.model.results import Assessment, Flag, run_criterion, waiting_assessment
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


def _unassessed(batch: Batch, fault: Flag) -> Assessment:
    return waiting_assessment(map(run_criterion, batch.rubric.criteria), batch.sandbox, fault)


def _grade(batch: Batch, setting: bytes, sandbox: Sandbox, parts: list[Part]) -> Graded:
    submission = read_submission(parts, history=wants_history(batch.rubric))
    key = result_key(setting, submission)
    stored = load_assessment(batch.out, key) if batch.reuse else None
    if stored and stored["repeatable"]:
        return Graded(key, stored["fingerprints"], reused=True)
    try:
        facts = gather_facts(batch.rubric, submission, sandbox)
        assessment = assessment_of(facts, judge(facts))
    except Exception as error:
        assessment = _unassessed(batch, fault_flag("this submission", error))
        assessment["files"] = short_hashes(file_hashes(submission))
    store_assessment(batch.out, key, assessment)
    return Graded(key, assessment["fingerprints"])


@contextmanager
def _worker(batch: Batch, setting: bytes) -> Iterator[Callable[[list[Part]], Graded]]:
    with open_sandbox(batch.sandbox, batch.suites) as sandbox:
        yield partial(_grade, batch, setting, sandbox)


def _record_loss(batch: Batch, lost: Lost) -> Graded:
    key = hashlib.sha256(f"{batch.rubric.digest} {lost.cause} {lost.details}".encode()).hexdigest()[:32]
    store_assessment(batch.out, key, _unassessed(batch, fault_flag("this submission", lost.cause, lost.details)))
    return Graded(key, [])


def grade_entries(batch: Batch, entries: list[Entry], jobs: int | None) -> Iterator[tuple[str, Graded]]:
    """Each student's id and stored result, in the order they finish."""
    sandboxes = " ".join([batch.sandbox, *(batch.suites.setting if batch.suites else ())])
    setup = partial(_worker, batch, setting_digest(batch.rubric, sandboxes))
    # A script is one process, but a suite may use every core.
    pool = Pool(setup, usable_workers(jobs), patience(batch.rubric), in_turns=not batch.rubric.used_suites)
    with closing(pool.run([entry.parts for entry in entries])) as results:
        for index, result in results:
            yield entries[index].id, _record_loss(batch, result) if isinstance(result, Lost) else result
