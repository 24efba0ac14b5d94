"""A row cut down to what views of the whole class need, so that they can hold thousands."""

from typing import NamedTuple

from studio.base.text import clip
from studio.gradebook.rows import WAITING, CriterionRow, CriterionState, Grade, Row
from studio.gradebook.spreadsheet import tidy
from studio.model.verdict import Status

_MARK_TROUBLE = {"stale": "A mark is stale.", "conflict": "Marks are in conflict."}
_REASON_CHARACTERS = 240


class CriterionSummary(NamedTuple):
    status: Status
    state: CriterionState
    score: float


class Summary(Grade):
    met: int
    unmet: int
    review: int
    """Counts of the automatic verdicts."""
    flags: list[str]
    mistakes: list[str]
    penalty_percent: float
    adjustment: float
    criteria: dict[str, CriterionSummary]
    reasons: dict[str, str]
    """For each criterion that was not earned in full, why not."""
    unconfirmed: list[str]
    """The criteria whose points are provisional."""


def outcome_of(criterion: CriterionRow) -> CriterionSummary:
    return CriterionSummary(criterion["status"], criterion["state"], criterion["score"])


def credit(outcome: CriterionSummary, points: float) -> str:
    """`full`, `part`, `none` or `waiting`; or `covered`, by a mark on the whole submission."""
    if outcome.state == "covered":
        return "covered"
    if outcome.state in WAITING:
        return "waiting"
    if outcome.score >= tidy(points) and (points or outcome.status != "unmet"):
        return "full"
    return "part" if outcome.score else "none"


def standing_mistakes(row: Row) -> list[str]:
    """Those that were recognised, but for any on a criterion to which a person then gave full marks."""
    return list(
        dict.fromkeys(
            mistake
            for criterion in row["criteria"]
            if criterion["state"] != "marked" or criterion["score"] < criterion["max_score"]
            for mistake in criterion["mistakes"]
        )
    )


def _reason(criterion: CriterionRow) -> str:
    if credit(outcome_of(criterion), criterion["max_score"]) in ("full", "covered"):
        return ""
    if criterion["state"] in _MARK_TROUBLE:
        return _MARK_TROUBLE[criterion["state"]]
    if criterion["state"] != "marked":
        return clip(criterion["message"], _REASON_CHARACTERS)
    level = (each["description"] for each in criterion.get("levels", ()) if each["points"] == criterion["score"])
    automatic = criterion["message"] if criterion["status"] == "unmet" else "No comment."
    return clip(f"Marked: {criterion['comment'] or next(level, automatic)}", _REASON_CHARACTERS)


def summarise(row: Row) -> Summary:
    statuses = [criterion["status"] for criterion in row["criteria"]]
    return {
        "id": row["id"],
        "name": row["name"],
        "score": row["score"],
        "max_score": row["max_score"],
        "pending": row["pending"],
        "provisional": row["provisional"],
        "state": row["state"],
        "met": statuses.count("met"),
        "unmet": statuses.count("unmet"),
        "review": statuses.count("review"),
        "flags": list(dict.fromkeys(flag["id"] for flag in row["flags"] if "resolved" not in flag)),
        "mistakes": standing_mistakes(row),
        "penalty_percent": row["penalty_percent"],
        "criteria": {each["id"]: outcome_of(each) for each in row["criteria"]},
        "adjustment": tidy(sum(each["points"] or 0 for each in row["adjustments"])),
        "reasons": {each["id"]: reason for each in row["criteria"] if (reason := _reason(each))},
        "unconfirmed": [each["id"] for each in row["criteria"] if each["unconfirmed"]],
    }
