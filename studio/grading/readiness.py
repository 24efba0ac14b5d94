"""Makes this machine ready for a rubric before anyone is scored."""

from studio.model.rubric import Rubric
from studio.run.sandbox import UNCONFINED, Sandbox, choose_sandbox, open_sandbox
from studio.run.suites.runner import SuiteRunner

_NO_CODE = "none needed"


def ready_sandbox(rubric: Rubric, unconfined: bool = False) -> Sandbox:
    """Proves the sandboxes that the rubric needs and builds its environments, or raises an error with the remedy."""
    suites = SuiteRunner("none" if unconfined else "required")
    names = [suites.prepare(rubric, suite) for suite in rubric.used_suites]
    if rubric.task.candidates:
        return open_sandbox(choose_sandbox(unconfined), suites)
    return open_sandbox(UNCONFINED if unconfined else " and ".join(dict.fromkeys(names)) or _NO_CODE, suites)
