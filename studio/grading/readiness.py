"""Makes this machine ready for a rubric before anyone is scored."""

from studio.base import limits
from studio.model.rubric import Rubric
from studio.run.sandbox import UNCONFINED, Sandbox, open_sandbox, proved_sandbox
from studio.run.suites.runner import SuiteRunner

_NO_CODE = "none needed"
_ROOM_FOR_LOAD = 3


def patience(rubric: Rubric) -> float:
    """Seconds after which one submission's worker is taken to have hung. Code may use up the limits of every run."""
    seconds = float(limits.SUBMISSION_SECONDS)
    for criterion in rubric.criteria:
        if suite := rubric.suites.get(criterion.params.get("suite", "")):
            versions = 2 + len(criterion.params.get("faulty", ()))
            seconds += versions * (suite.seconds + limits.SUITE_RETRY_SECONDS) * _ROOM_FOR_LOAD
    return seconds


def ready_sandbox(rubric: Rubric, unconfined: bool = False) -> Sandbox:
    """Proves the sandboxes that the rubric needs and builds its environments, or raises an error with the remedy."""
    suites = SuiteRunner("none" if unconfined else "required")
    names = [suites.prepare(rubric, suite) for suite in rubric.used_suites]
    if rubric.task.candidates:
        return proved_sandbox(unconfined, suites)
    return open_sandbox(UNCONFINED if unconfined else " and ".join(dict.fromkeys(names)) or _NO_CODE, suites)
