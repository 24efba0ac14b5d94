"""Runs a rubric on one submission. `verify`, `grade` and the hosted bundles all come through here."""

import json
import os
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from studio.base.keys import redact_keys
from studio.checks import CHECKS
from studio.facts import Facts
from studio.grading.basis import Bases
from studio.grading.flags import edit_flags, fault_flag, quote_data, quotes_data
from studio.grading.likeness import likeness_prints
from studio.grading.materials import gather_materials
from studio.model.results import (
    RESULT_FORMAT,
    Assessment,
    CriterionResult,
    Flag,
    bare_assessment,
    bare_result,
    no_materials,
    reader_fields,
    run_criterion,
)
from studio.model.rubric import Criterion, Rubric
from studio.model.submission import Submission
from studio.model.verdict import Quote, Verdict, review, unmet
from studio.run.sandbox import Sandbox
from studio.submission.history import open_history
from studio.submission.leaks import scrub
from studio.trace.fingerprints import fingerprints

T = TypeVar("T")
_FAULT = "studio failed while checking this, so a person decides."


def gather_facts(rubric: Rubric, submission: Submission, sandbox: Sandbox) -> Facts:
    submission, history = open_history(submission, rubric)
    scrubbed, leaks = scrub(submission)
    return Facts(rubric, scrubbed, sandbox, leaks, history)


def _given_prerequisites(
    verdict: Verdict, criterion: Criterion, earlier: dict[str, Verdict], rubric: Rubric
) -> Verdict:
    titles = {each.id: each.title for each in rubric.criteria}
    failed = [name for name in criterion.requires if earlier[name].status == "unmet"]
    undecided = [name for name in criterion.requires if earlier[name].status == "review"]
    if failed:
        title, evidence = titles[failed[0]], earlier[failed[0]].evidence[:1]
        return unmet(f'This needs "{title}", which is not met.', *evidence, next_step=f'Meet "{title}" first.')
    if undecided and (verdict.status == "met" or verdict.fraction):
        return review(
            f'{verdict.message} It counts only with "{titles[undecided[0]]}", which a person decides.',
            *verdict.evidence,
        )
    return verdict


def _given_unread_files(verdict: Verdict, submission: Submission) -> Verdict:
    """Something is only missing if everything handed in could be looked at."""
    unread = submission.unread
    if verdict.status != "unmet" or not unread or any(quote.line for quote in verdict.evidence):
        return verdict
    return review(
        f"{verdict.message} It may be in {unread[0].name}, which could not be read.",
        *(Quote(each.name, None, each.reason) for each in unread[:5]),
        next_step=f"Hand {unread[0].name} in again: it {unread[0].reason}.",
    )


def _given_partial_credit(verdict: Verdict, criterion: Criterion) -> Verdict:
    if verdict.status != "unmet" or verdict.fraction_known or not criterion.partial_credit:
        return verdict
    return replace(verdict, status="review", message=f"{verdict.message} A person decides how much of it counts.")


def _result(criterion: Criterion, verdict: Verdict, basis: str, rubric: Rubric) -> CriterionResult:
    share = (
        1 if verdict.status == "met" else verdict.fraction * (criterion.partial_credit and verdict.status == "unmet")
    )
    score = round(criterion.points * share, 2)
    return {
        "id": criterion.id,
        "title": criterion.title,
        "status": verdict.status,
        "provisional": verdict.provisional and verdict.status == "met",
        "score": int(score) if score == int(score) else score,
        "max_score": criterion.points,
        "optional": criterion.optional,
        "message": verdict.message,
        "next_step": verdict.next_step or (criterion.help if verdict.status == "unmet" else ""),
        "evidence": quotes_data(verdict.evidence),
        "findings": [
            {
                "status": each.status,
                "claim": quote_data(each.claim),
                "cited": quotes_data(each.cited),
                "note": each.note,
            }
            for each in verdict.findings
        ],
        "mistakes": [mistake for mistake in verdict.mistakes if mistake in rubric.mistakes],
        "staff_note": verdict.staff_note,
        "basis": basis,
        **reader_fields(criterion),
    }


class _Faults:
    """A crash in one step costs that step alone."""

    def __init__(self) -> None:
        self.flags: list[Flag] = []

    def guard(self, where: str, fallback: T, step: Callable[..., T], *arguments: object) -> T:
        try:
            return step(*arguments)
        except Exception as error:
            if os.environ.get("STUDIO_DEBUG"):
                raise
            self.flags.append(fault_flag(where, error))
            return fallback


def _run_prints(facts: Facts) -> list[str]:
    return list(
        dict.fromkeys([*(each for log in facts.sessions for each in fingerprints(log)), *likeness_prints(facts)])
    )


def assess_facts(facts: Facts) -> Assessment:
    rubric, faults, bases = facts.rubric, _Faults(), Bases(facts)
    verdicts: dict[str, Verdict] = {}
    results = []
    for criterion in rubric.criteria:
        check = CHECKS[criterion.check]
        verdict = faults.guard(criterion.id, review(_FAULT), check.run, facts, criterion.params)
        verdict = _given_partial_credit(verdict, criterion)
        verdict = _given_prerequisites(_given_unread_files(verdict, facts.submission), criterion, verdicts, rubric)
        verdicts[criterion.id] = verdict
        reads = [criterion.params["reads"]] if "reads" in criterion.params else check.reads
        results.append(_result(criterion, verdict, faults.guard(criterion.id, "", bases.of, reads), rubric))
    flags: list[Flag] = faults.guard("the flags", [], edit_flags, facts)
    prints: list[str] = faults.guard("the search for copies", [], _run_prints, facts)
    materials = faults.guard("the marker's materials", no_materials(), gather_materials, facts, verdicts.values())
    assessment: Assessment = {
        "format": RESULT_FORMAT,
        "sandbox": facts.sandbox.name,
        "repeatable": not faults.flags and all(verdict.repeatable for verdict in verdicts.values()),
        "criteria": results,
        "flags": [*flags, *{each["message"]: each for each in faults.flags}.values()],
        "fingerprints": prints,
        "materials": materials,
    }
    # Compressed logs and documents were not scrubbed on the way in, and a program can print a key.
    stored = json.dumps(assessment)
    redacted = redact_keys(stored)
    return assessment if redacted is stored else json.loads(redacted)


def assess(rubric: Rubric, submission: Submission, sandbox: Sandbox) -> Assessment:
    return assess_facts(gather_facts(rubric, submission, sandbox))


def unassessed(rubric: Rubric, sandbox: str, cause: BaseException | str) -> Assessment:
    """For a submission that the grader could not get through at all."""
    waiting = (bare_result(run_criterion(criterion), "review", _FAULT) for criterion in rubric.criteria)
    return bare_assessment(waiting, sandbox, fault_flag("this submission", cause))
