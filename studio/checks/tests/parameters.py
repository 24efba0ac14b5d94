"""What `tests-pass` and `tests-catch` both take from a rubric."""

from collections.abc import Mapping
from typing import Annotated, Any

from studio.checks.spec import Params, Problems

SuiteName = Annotated[str, "The name of one of the rubric's `suites`."]


def unknown_suite(params: Params, rubric: Mapping[str, Any]) -> Problems:
    if params["suite"] not in (suites := rubric.get("suites", {})):
        known = f"the choices are {', '.join(suites)}" if suites else "the rubric has no `suites`"
        yield ["suite"], f"unknown suite '{params['suite']}'; {known}"
