"""Grades each submission of a class in a worker, and stores its result."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from studio.base import limits
from studio.gradebook import load_assessment, store_assessment
from studio.grading.basis import file_hashes, short_hashes
from studio.grading.cache import result_key, setting_digest
from studio.grading.engine import assessment_of
from studio.grading.flags import fault_flag
from studio.grading.judging import gather_facts, judge_in_steps
from studio.grading.lockstep import Steps, in_lockstep
from studio.grading.pool import Lost, Pool, usable_workers
from studio.grading.readiness import patience
from studio.model.results import Assessment, Flag, run_criterion, waiting_assessment
from studio.model.rubric import Rubric
from studio.model.submission import Entry, Part, Submission
from studio.run.sandbox import Sandbox, open_sandbox
from studio.run.suites.runner import SuiteRunner
from studio.submission.history import wants_history
from studio.submission.intake import read_submission

_MOST_SIDE_BY_SIDE = 16
_MOST_BYTES_SIDE_BY_SIDE = limits.MB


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


def _grade(batch: Batch, setting: bytes, sandbox: Sandbox, submission: Submission) -> Steps[Graded]:
    key = result_key(setting, submission)
    stored = load_assessment(batch.out, key) if batch.reuse else None
    if stored and stored["repeatable"]:
        return Graded(key, stored["fingerprints"], reused=True)
    try:
        facts = gather_facts(batch.rubric, submission, sandbox)
        yield
        judgement = yield from judge_in_steps(facts)
        yield
        assessment = assessment_of(facts, judgement)
    except Exception as error:
        assessment = _unassessed(batch, fault_flag("this submission", error))
        assessment["files"] = short_hashes(file_hashes(submission))
    yield
    store_assessment(batch.out, key, assessment)
    return Graded(key, assessment["fingerprints"])


def _grade_share(batch: Batch, setting: bytes, sandbox: Sandbox, share: list[list[Part]]) -> list[Graded]:
    """Small submissions go side by side. A large one is finished before the next is read."""
    graded: list[Graded] = []
    begun, size = [], 0
    for parts in share:
        submission = read_submission(parts, history=wants_history(batch.rubric))
        begun.append(_grade(batch, setting, sandbox, submission))
        size += submission.size
        if size > _MOST_BYTES_SIDE_BY_SIDE:
            graded += in_lockstep(begun)
            begun, size = [], 0
    return graded + in_lockstep(begun)


@contextmanager
def _worker(batch: Batch, setting: bytes) -> Iterator[Callable[[list[list[Part]]], list[Graded]]]:
    with open_sandbox(batch.sandbox, batch.suites) as sandbox:
        yield partial(_grade_share, batch, setting, sandbox)


def _record_loss(batch: Batch, lost: Lost) -> Graded:
    key = hashlib.sha256(f"{batch.rubric.digest} {lost.cause} {lost.details}".encode()).hexdigest()[:32]
    store_assessment(batch.out, key, _unassessed(batch, fault_flag("this submission", lost.cause, lost.details)))
    return Graded(key, [])


def grade_entries(batch: Batch, entries: list[Entry], jobs: int | None) -> Iterator[tuple[str, Graded]]:
    """Each student's id and stored result, in the order they finish."""
    sandboxes = " ".join([batch.sandbox, *(batch.suites.setting if batch.suites else ())])
    setup = partial(_worker, batch, setting_digest(batch.rubric, sandboxes))
    # A script is one short process, but a suite may use every core, for minutes.
    light = not batch.rubric.used_suites
    pool = Pool(setup, usable_workers(jobs), patience(batch.rubric), in_turns=light)
    with closing(pool.run([entry.parts for entry in entries], _MOST_SIDE_BY_SIDE if light else 1)) as results:
        for index, result in results:
            yield entries[index].id, _record_loss(batch, result) if isinstance(result, Lost) else result
