"""Which tests a student's code has to pass."""

from collections.abc import Mapping
from dataclasses import dataclass

from studio.checks.tests import versions
from studio.checks.tests.outcomes import RubricSuite, Wanted, last_words
from studio.checks.tests.versions import Files
from studio.model.rubric import Rubric
from studio.run.suites.job import SuiteUnavailable
from studio.run.suites.results import NamedTest, SuiteRun


class NothingExpected(SuiteUnavailable):
    """The reference passes no test. After its first line, the message may show staff-only tests."""


@dataclass(frozen=True)
class Expected(Wanted):
    given: frozenset[str]
    """Those that the template has without the added files. Any student can see them."""

    @property
    def guessed(self) -> bool:
        """There is no reference, so these are all the tests that run on the starter."""
        return self.right is None


def added_files(rubric: Rubric, add: Mapping[str, str] | None) -> dict[str, bytes]:
    return {path.removeprefix("./"): rubric.staff_files[file] for path, file in (add or {}).items()}


def _passing_on_reference(ready: RubricSuite, run: SuiteRun) -> dict[str, NamedTest]:
    if run.overrun or not run.named("passed"):
        report = "passes no test" if run.tests else f"leaves no JUnit XML with tests in {ready.suite.report}"
        how = ready.passed_limit(run.overrun) if run.overrun else report
        raise NothingExpected(f"on the reference, the suite '{ready.suite.name}' {how}.\n{last_words(run)}")
    return {name: run.tests[name] for name in run.named("passed")}


def expected_tests(ready: RubricSuite, added: Files) -> Expected:
    task = ready.rubric.task
    base = versions.reference(task)
    run = ready.run({**base, **added})
    ran = {name: test for name, test in run.tests.items() if test.outcome != "skipped"}
    tests = _passing_on_reference(ready, run) if task.reference else ran
    given = frozenset(tests.keys() & ready.run(base).tests.keys() if added else tests)
    return Expected(tests, {**base, **added} if task.reference else None, run.seconds, given)
