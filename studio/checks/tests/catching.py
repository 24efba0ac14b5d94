"""`tests-catch`: the student's tests, on the staff's code."""

from collections.abc import Sequence
from typing import Annotated

from studio.checks.spec import check
from studio.checks.tests.parameters import SuiteName, unknown_suite
from studio.facts import Facts
from studio.model.verdict import Verdict, review

_Faulty = Annotated[
    Sequence[Annotated[str, {"format": "staff-folder"}]],
    "Folders that each make the reference wrong when laid over it. They are tried in place of the starter.",
    {"minItems": 1, "uniqueItems": True},
]


@check("tests-catch", reads=("code",), needs=("template", "source", "tests"), problems=unknown_suite)
def tests_catch(
    facts: Facts,
    *,
    suite: SuiteName,
    faulty: _Faulty = (),
    staff_only: Annotated[bool, "Students see only how many faulty versions were missed."] = False,
) -> Verdict:
    """One of the student's `tests` fails on the starter, or on each faulty version, and passes on the reference."""
    return review("The tests were not run, so a person decides.")
