"""Gives each criterion its verdict. `verify`, `grade` and the hosted bundles all come through here."""

import os
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import NamedTuple, TypeVar

from studio.checks import check_named, sources_of
from studio.facts import Facts
from studio.grading.completeness import given_unread_files, without_work
from studio.grading.flags import edit_flags, fault_flag, quote_data, quotes_data
from studio.grading.lockstep import Steps, in_lockstep
from studio.model.results import (
    NO_WORK,
    CriterionResult,
    Flag,
    flag,
    reader_fields,
)
from studio.model.rubric import Criterion, Rubric
from studio.model.submission import Submission
from studio.model.verdict import Verdict, review, unmet
from studio.run.sandbox import Sandbox
from studio.submission.history import open_history
from studio.submission.leaks import scrub

T = TypeVar("T")
_FAULT = "studio failed while checking this, so a person decides."


def gather_facts(rubric: Rubric, submission: Submission, sandbox: Sandbox) -> Facts:
    submission, history = open_history(submission, rubric)
    scrubbed, leaks = scrub(submission)
    return Facts(rubric, scrubbed, sandbox, leaks, history)


def _given_prerequisites(
    verdict: Verdict, criterion: Criterion, earlier: dict[str, Verdict], rubric: Rubric
) -> Verdict:
    if not criterion.requires:
        return verdict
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
    in_part = criterion.partial_credit and verdict.status == "unmet"
    share = 1 if verdict.status == "met" else verdict.fraction if in_part else 0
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


class Faults:
    """A crash in one step costs that step alone."""

    def __init__(self, earlier: Iterable[Flag] = ()) -> None:
        self.flags = list(earlier)

    def guard(self, where: str, fallback: T, step: Callable[..., T], *arguments: object) -> T:
        try:
            return step(*arguments)
        except Exception as error:
            if os.environ.get("STUDIO_DEBUG"):
                raise
            fault = fault_flag(where, error)
            if all(each["message"] != fault["message"] for each in self.flags):
                self.flags.append(fault)
            return fallback


def _verdict_on(facts: Facts, criterion: Criterion) -> Verdict:
    facts = facts.for_criterion(criterion)
    verdict = _given_partial_credit(check_named(criterion.check).run(facts, criterion.params), criterion)
    return given_unread_files(verdict, sources_of(criterion), facts)


class Judgement(NamedTuple):
    verdicts: list[Verdict]
    criteria: list[CriterionResult]
    flags: list[Flag]
    faults: list[Flag]


def judge_in_steps(facts: Facts) -> Steps[Judgement]:
    rubric, faults = facts.rubric, Faults()
    held: Verdict | None = faults.guard("the search for the work", None, without_work, facts)
    verdicts: dict[str, Verdict] = {}
    for criterion in rubric.criteria:
        yield
        verdict = held or faults.guard(criterion.id, review(_FAULT), _verdict_on, facts, criterion)
        verdicts[criterion.id] = _given_prerequisites(verdict, criterion, verdicts, rubric)
    yield
    results = [_result(criterion, verdicts[criterion.id], rubric) for criterion in rubric.criteria]
    flags: list[Flag] = faults.guard("the flags", [], edit_flags, facts)
    flags += [flag(NO_WORK, held.message, quotes_data(held.evidence))] if held else []
    return Judgement(list(verdicts.values()), results, flags, faults.flags)


def judge(facts: Facts) -> Judgement:
    return in_lockstep([judge_in_steps(facts)])[0]
