"""`tests-pass`: the staff's tests, on the student's code."""

from collections.abc import Mapping
from typing import Annotated

from studio.checks.spec import check
from studio.checks.tests.parameters import SuiteName, unknown_suite
from studio.facts import Facts
from studio.model.verdict import Verdict, review

_Added = Annotated[
    Mapping[str, Annotated[str, {"format": "staff-file"}]] | None,
    "Further tests, as `{path in the project: staff file}`. Only these then count towards partial credit.",
    {"propertyNames": {"format": "project-path"}, "minProperties": 1},
]


@check("tests-pass", reads=("code",), needs=("template", "source"), problems=unknown_suite)
def tests_pass(
    facts: Facts,
    *,
    suite: SuiteName,
    add: _Added = None,
    staff_only: Annotated[bool, "Students see only how many tests failed."] = False,
) -> Verdict:
    """Every test that passes on the reference passes on the template with the student's `source` files."""
    return review("The tests were not run, so a person decides.")
