"""Runs a rubric on one submission. `verify`, `grade` and the hosted bundles all come through here."""

import json
import os
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from studio.base.keys import redact_keys
from studio.checks import CHECKS
from studio.checks.spec import Source
from studio.facts import Facts
from studio.grading.basis import Bases, file_hashes, short_hashes
from studio.grading.completeness import given_unread_files, without_work
from studio.grading.first_release import FirstReleaseBases
from studio.grading.flags import edit_flags, fault_flag, quote_data, quotes_data
from studio.grading.likeness import likeness_prints
from studio.grading.materials import gather_materials
from studio.model.results import (
    NO_WORK,
    RESULT_FORMAT,
    Assessment,
    CriterionResult,
    Flag,
    flag,
    no_materials,
    reader_fields,
)
from studio.model.rubric import Criterion, Rubric
from studio.model.submission import Submission
from studio.model.verdict import Verdict, review, unmet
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


def _given_partial_credit(verdict: Verdict, criterion: Criterion) -> Verdict:
    if verdict.status != "unmet" or verdict.fraction_known or not criterion.partial_credit:
        return verdict
    return replace(verdict, status="review", message=f"{verdict.message} A person decides how much of it counts.")


def _result(criterion: Criterion, verdict: Verdict, rubric: Rubric) -> CriterionResult:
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
                "missing_names": each.missing_names,
            }
            for each in verdict.findings
        ],
        "mistakes": [mistake for mistake in verdict.mistakes if mistake in rubric.mistakes],
        "staff_note": verdict.staff_note,
        "section": verdict.section,
        "basis": "",
        "earlier_bases": [],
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


def _reads(criterion: Criterion) -> tuple[Source, ...]:
    return (criterion.params["reads"],) if "reads" in criterion.params else CHECKS[criterion.check].reads


def _judge(facts: Facts, criterion: Criterion) -> Verdict:
    verdict = _given_partial_credit(CHECKS[criterion.check].run(facts, criterion.params), criterion)
    return given_unread_files(verdict, _reads(criterion), facts)


def _add_bases(facts: Facts, results: list[CriterionResult]) -> dict[str, str]:
    """Returns the hash of each file."""
    bases = Bases(facts)
    earlier = FirstReleaseBases(facts, bases.hashes)
    for criterion, result in zip(facts.rubric.criteria, results, strict=True):
        result["basis"], result["earlier_bases"] = bases.of(_reads(criterion)), earlier.of(criterion)
    return short_hashes(bases.hashes)


def assess_facts(facts: Facts) -> Assessment:
    rubric, faults = facts.rubric, _Faults()
    held: Verdict | None = faults.guard("the search for the work", None, without_work, facts)
    verdicts: dict[str, Verdict] = {}
    for criterion in rubric.criteria:
        verdict = held or faults.guard(criterion.id, review(_FAULT), _judge, facts, criterion)
        verdicts[criterion.id] = _given_prerequisites(verdict, criterion, verdicts, rubric)
    results = [_result(criterion, verdicts[criterion.id], rubric) for criterion in rubric.criteria]
    files = faults.guard("the list of files", None, _add_bases, facts, results)
    flags: list[Flag] = faults.guard("the flags", [], edit_flags, facts)
    flags += [flag(NO_WORK, held.message, quotes_data(held.evidence))] if held else []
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
        "files": files or short_hashes(file_hashes(facts.submission)),
    }
    # A .docx or a PDF was not scrubbed on the way in, and a program can print a key.
    stored = json.dumps(assessment)
    redacted = redact_keys(stored)
    return assessment if redacted is stored else json.loads(redacted)


def assess(rubric: Rubric, submission: Submission, sandbox: Sandbox) -> Assessment:
    return assess_facts(gather_facts(rubric, submission, sandbox))
