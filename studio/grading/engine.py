"""Makes the result that is stored: the verdicts, with what marks, markers and the search for copies need."""

from studio.base.keys import without_keys
from studio.checks import sources_of
from studio.facts import Facts
from studio.grading.basis import Bases, file_hashes, short_hashes
from studio.grading.first_release import FirstReleaseBases
from studio.grading.judging import Faults, Judgement, gather_facts, judge
from studio.grading.likeness import likeness_prints
from studio.grading.materials import gather_materials
from studio.model.results import (
    RESULT_FORMAT,
    Assessment,
    CriterionResult,
    no_materials,
)
from studio.model.rubric import Rubric
from studio.model.submission import Submission
from studio.run.sandbox import Sandbox
from studio.trace.fingerprints import fingerprints


def _run_prints(facts: Facts) -> list[str]:
    return list(
        dict.fromkeys([*(each for log in facts.sessions for each in fingerprints(log)), *likeness_prints(facts)])
    )


def _add_bases(facts: Facts, results: list[CriterionResult]) -> dict[str, str]:
    """Returns the hash of each file."""
    bases = Bases(facts)
    earlier = FirstReleaseBases(facts, bases.hashes)
    for criterion, result in zip(facts.rubric.criteria, results, strict=True):
        result["basis"], result["earlier_bases"] = bases.of(sources_of(criterion)), earlier.of(criterion)
    return short_hashes(bases.hashes)


def assessment_of(facts: Facts, judgement: Judgement) -> Assessment:
    """It may still hold a key, which is taken out when it is stored or printed."""
    faults = Faults(judgement.faults)
    files = faults.guard("the list of files", None, _add_bases, facts, judgement.criteria)
    prints: list[str] = faults.guard("the search for copies", [], _run_prints, facts)
    materials = faults.guard("the marker's materials", no_materials(), gather_materials, facts, judgement.verdicts)
    return {
        "format": RESULT_FORMAT,
        "sandbox": facts.sandbox.name,
        "repeatable": not faults.flags and all(verdict.repeatable for verdict in judgement.verdicts),
        "criteria": judgement.criteria,
        "flags": [*judgement.flags, *faults.flags],
        "fingerprints": prints,
        "materials": materials,
        "files": files or short_hashes(file_hashes(facts.submission)),
    }


def assess_facts(facts: Facts) -> Assessment:
    return without_keys(assessment_of(facts, judge(facts)))


def assess(rubric: Rubric, submission: Submission, sandbox: Sandbox) -> Assessment:
    return assess_facts(gather_facts(rubric, submission, sandbox))
