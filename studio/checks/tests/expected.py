"""Which tests a student's code has to pass."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from studio.checks.tests import versions
from studio.checks.tests.outcomes import RubricSuite, last_words
from studio.checks.tests.versions import Files
from studio.model.rubric import Rubric
from studio.run.suites.job import SuiteUnavailable
from studio.run.suites.results import NamedTest, SuiteRun


class NothingExpected(SuiteUnavailable):
    """The reference passes no test. After its first line, the message may show staff-only tests."""


@dataclass(frozen=True)
class Expected:
    tests: Mapping[str, NamedTest]
    given: frozenset[str]
    """Those that the template has without the added files. Any student can see them."""
    seconds: float
    """How long the staff's own run took."""
    guessed: bool = False
    """There is no reference, so these are all the tests that run on the starter."""


def added_files(rubric: Rubric, add: Mapping[str, str] | None) -> dict[str, bytes]:
    return {path.removeprefix("./"): rubric.staff_files[file] for path, file in (add or {}).items()}


def _passing_on_reference(ready: RubricSuite, run: SuiteRun) -> dict[str, NamedTest]:
    if run.overrun or not run.named("passed"):
        report = "passes no test" if run.tests else f"leaves no JUnit XML with tests in {ready.suite.report}"
        how = ready.passed_limit(run.overrun) if run.overrun else report
        raise NothingExpected(f"on the reference, the suite '{ready.suite.name}' {how}.\n{last_words(run)}")
    return {name: run.tests[name] for name in run.named("passed")}


def _by_name(full_name: str) -> NamedTest:
    classname, _, name = full_name.rpartition("::")
    return NamedTest(name, classname, "passed")


def expected_tests(ready: RubricSuite, added: Files, listed: Sequence[str] = ()) -> Expected:
    task = ready.rubric.task
    base = versions.reference(task)
    run = ready.run({**base, **added})
    if task.reference and not listed:
        tests = _passing_on_reference(ready, run)
    else:
        names = listed or [*run.named("passed"), *run.named("failed")]
        tests = {name: run.tests.get(name) or _by_name(name) for name in names}
    given = frozenset(tests.keys() & ready.run(base).tests.keys() if added else tests)
    return Expected(tests, given, run.seconds, guessed=not task.reference and not listed)
