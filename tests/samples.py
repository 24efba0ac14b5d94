"""The sample classes, and what is true of each student by construction."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

SAMPLES = Path(__file__).resolve().parent.parent / "sample-submissions"


@dataclass(frozen=True)
class Truth:
    """Every criterion that is not named here is met."""

    unmet: str = ""
    review: str = "explanation"
    """What the record cannot show, and what a person always judges."""
    may_review: str = ""
    """True or false in free prose: `review` is accepted there, the opposite verdict never."""
    mistakes: str = ""
    flags: str = ""
    partial: Mapping[str, float] = field(default_factory=dict)

    def allowed(self, criterion: str) -> set[str]:
        status = "unmet" if criterion in self.unmet.split() else "review" if criterion in self.review.split() else "met"
        return {status, "review"} if criterion in self.may_review.split() else {status}


_CAPTURE = "real-capture baseline-failure passing-rerun"
_WRITEUP = (
    "prediction session-details dissection-table citations visibility-limit counts "
    "own-verification revision ai-use-note decision explanation"
)

A1 = {
    "ada-example": Truth(),
    "bo-placeholder": Truth(),
    "cleo-mockup": Truth("baseline-failure", mistakes="no-baseline"),
    "dev-dummy": Truth("passing-rerun own-verification", mistakes="wrong-directory"),
    "eli-fictional": Truth(
        "check-unchanged check-passes contract-cases bounded-diff passing-rerun own-verification revision",
        mistakes="weakened-check",
        flags="check-touched",
    ),
    "fay-invented": Truth("visibility-limit counts", mistakes="hidden-instructions"),
    "gus-pretend": Truth("passing-rerun citations own-verification revision", mistakes="claim-as-result"),
    "hana-specimen": Truth(review="citations explanation", mistakes="inference-as-observed"),
    "ivo-standin": Truth(
        review="baseline-failure passing-rerun explanation", may_review="dissection-table citations counts"
    ),
    "jun-madeup": Truth(_CAPTURE),
    "kit-nobody": Truth(f"contract-cases {_CAPTURE} {_WRITEUP}"),
}

AGENT_LOOP = {
    "lou-example": Truth(),
    "max-placeholder": Truth("results-sent-back tool-errors", partial={"results-sent-back": 10}),
    "nia-mockup": Truth(
        "check-passes stops-at-budget whole-history tool-errors passing-rerun", partial={"stops-at-budget": 5}
    ),
    "oz-dummy": Truth("whole-history baseline-failure passing-rerun explanation"),
}

_RULES = "test-first green-at-end commit-on-green given-tests-left-alone nothing-risky"
DOUBLE_BOOKING = {
    "pia-example": Truth(review="checking"),
    "quin-placeholder": Truth("faulty-versions test-first cause-cited", "checking", partial={"faulty-versions": 4}),
    "rae-mockup": Truth("hidden-tests faulty-versions", "checking", partial={"hidden-tests": 18, "faulty-versions": 8}),
    "sol-dummy": Truth(
        "given-tests hidden-tests faulty-versions given-tests-left-alone nothing-risky",
        "checking",
        partial={"hidden-tests": 15},
    ),
    "tam-fictional": Truth("green-at-end commit-on-green", "checking"),
    "uma-nobody": Truth(f"regression-test faulty-versions {_RULES} agent-named cause-written cause-cited checking", ""),
}

CLASSES = {"a1": A1, "agent-loop": AGENT_LOOP, "double-booking": DOUBLE_BOOKING}
