"""Proves a rubric's suites on its reference solution."""

from collections.abc import Iterator

from studio.authoring.remarks import Places, Remark
from studio.base.text import clip, plural
from studio.checks.tests import versions
from studio.checks.tests.expected import added_files, expected_tests
from studio.checks.tests.outcomes import RubricSuite, last_words
from studio.model.rubric import Criterion, Rubric
from studio.run.suites.alone import can_run_alone
from studio.run.suites.runner import SuiteRunner

_MOST_NAMED = 5


def _tests_of(criterion: Criterion, ready: RubricSuite, places: Places) -> Iterator[Remark]:
    """Raises NothingExpected if the suite does not work at all."""
    added, place = added_files(ready.rubric, criterion.params.get("add")), places.of_criterion(criterion.id)
    expected = expected_tests(ready, added)
    run = ready.run({**versions.reference(ready.rubric.task), **added})
    replaces_tests = not added.keys().isdisjoint(ready.rubric.task.template)
    if added and not replaces_tests and expected.tests.keys() <= expected.given:
        text = f"No test that {criterion.id} adds passes on the reference. Check the paths under `add`."
        yield Remark("failed", f"{text} {last_words(run)}", place)
    elif failing := run.named("failed"):
        listed = "".join(f"\n  {name}: {clip(run.tests[name].message, 200)}" for name in failing[:_MOST_NAMED])
        text = f"{criterion.id} does not ask for {plural(len(failing), 'test')}, which the reference fails:{listed}"
        yield Remark("warning", text, place)
    else:
        yield Remark("proved", f"{criterion.id} asks for {plural(len(expected.tests), 'test')}.")
    if expected.seconds * 2 > ready.suite.seconds:
        text = f"The reference takes {expected.seconds:.0f} of the {ready.suite.seconds:g} `seconds`. Allow more."
        yield Remark("warning", text, places.of_suite(ready.suite.name))


def suites_work(rubric: Rubric, places: Places, runner: SuiteRunner) -> Iterator[Remark]:
    for suite in rubric.used_suites:
        ready = RubricSuite(rubric, suite, runner)
        yield Remark("proved", f"The suite '{suite.name}' is set up. Its sandbox: {runner.prepare(rubric, suite)}.")
        if not can_run_alone(suite):
            text = "Without `run_one`, a test that hangs stops the others, and a person decides on partial credit."
            yield Remark("warning", text, places.of_suite(suite.name))
        for criterion in rubric.criteria if rubric.task.reference else ():
            if criterion.check == "tests-pass" and criterion.params["suite"] == suite.name:
                yield from _tests_of(criterion, ready, places)
