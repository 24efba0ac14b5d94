"""Turns a draft's verdicts into what its student should do, in the order of the work."""

from dataclasses import dataclass, field
from typing import Literal

from studio.checks import sources_of
from studio.model.results import CriterionResult
from studio.student.verify import Verification

Need = Literal["missing", "undecided", "doubtful", "extra"]
"""Points are not earned; a person would have to decide; it is met but for a detail; it is extra credit."""

# A key comes first. Then a prediction comes before the agent's run, and that before any repair by hand.
_ORDER_OF_WORK = ("everything", "prediction", "capture", "code", "history", "writeup")


@dataclass
class Chore:
    need: Need
    step: str
    """What to do, if the check says so."""
    criteria: list[CriterionResult] = field(default_factory=list)
    """Several when they share one reason, as when there is no write-up at all."""


def _need(criterion: CriterionResult, step: str) -> Need | None:
    doubted = any(finding["status"] != "met" for finding in criterion["findings"])
    if criterion["status"] == "unmet":
        return "extra" if criterion["optional"] else "missing"
    if criterion["status"] == "review":
        return "undecided" if step or doubted else None
    return "doubtful" if doubted else None


def chores(verification: Verification) -> list[Chore]:
    sources = {each.id: sources_of(each) for each in verification.facts.rubric.criteria}

    def place(criterion: CriterionResult) -> tuple[bool, int]:
        """What reads several parts of the work waits for the last of them."""
        known = [_ORDER_OF_WORK.index(each) for each in sources[criterion["id"]] if each in _ORDER_OF_WORK]
        reads_prediction = "prediction" in sources[criterion["id"]]
        return criterion["optional"], 1 if reads_prediction else max(known, default=len(_ORDER_OF_WORK))

    found: dict[str, Chore] = {}
    for criterion in sorted(verification.criteria, key=place):
        hidden = criterion["status"] == "review" and sources[criterion["id"]] == ("capture",)
        step = (verification.remedy if hidden else None) or criterion["next_step"]
        if need := _need(criterion, step):
            reason = repr([need, step, criterion["message"], criterion["evidence"], criterion["findings"]])
            found.setdefault(reason, Chore(need, step)).criteria.append(criterion)
    return list(found.values())
