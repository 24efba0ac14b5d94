"""`tests-pass`: the staff's tests, on the student's code."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import Annotated

from studio.base.text import decode, first_few, is_text, plural, split_lines
from studio.checks.code.failures import brief
from studio.checks.code.quoting import quote_line
from studio.checks.spec import check
from studio.checks.tests import versions
from studio.checks.tests.expected import Expected, added_files, expected_tests
from studio.checks.tests.judging import SuiteName, judge_project, unknown_suite
from studio.checks.tests.outcomes import Outcomes, RubricSuite, last_words
from studio.checks.tests.versions import Files
from studio.facts import Facts
from studio.model.verdict import Finding, Quote, Verdict, review, unmet
from studio.submission.code_files import CodeFile
from studio.submission.project import Project

_Added = Annotated[
    Mapping[str, Annotated[str, {"format": "staff-file"}]] | None,
    "Further tests, as `{path in the project: staff file}`. Only these then count towards partial credit.",
    {"propertyNames": {"format": "project-path"}, "minProperties": 1},
]

_MOST_CITED, _MOST_NAMED, _MOST_PASSES_LISTED = 5, 3, 200
_MESSAGE_WIDTH = 600
_GUESSED = "There is no reference solution here, so every test was taken to count."


def _cite_code(project: Project) -> list[Quote]:
    """Where each changed file first parts from the starter's. A file that is new or as given has no such line."""
    code = {
        name: data for name, data in project.source.items() if versions.is_code(project.task, name) and is_text(data)
    }
    changed = [each for each in project.changes if each.path in code][:_MOST_CITED]
    lines: dict[str, int | None] = dict.fromkeys(
        [each.path for each in changed] or [name for name in code if code[name]][:_MOST_CITED]
    )
    for each in (each for each in changed if each.before):
        pairs = zip_longest(split_lines(decode(each.before or b"")), split_lines(decode(code[each.path])))
        lines[each.path] = next((number for number, (old, new) in enumerate(pairs, 1) if new and new != old), None)
    return [quote_line(CodeFile(project.path_of(name), code[name]), line) for name, line in lines.items()]


def _why_not(name: str, outcomes: Outcomes) -> str:
    if test := outcomes.tests.get(name):
        return brief(test.message or "It failed.", _MESSAGE_WIDTH) if test.outcome == "failed" else "It was skipped."
    return "It did not run."


def _trouble(ready: RubricSuite, outcomes: Outcomes, expected: Expected) -> str:
    """Why tests did not run. It may quote anything that was in the run's folder."""
    run = outcomes.run
    if run.overrun:
        return f"The run {ready.passed_limit(run.overrun)}."
    if not run.tests:
        return f"The run ended without reporting any test. {last_words(run)}"
    unloaded = [name for name in run.named("failed") if name not in expected.tests]
    if unloaded and not expected.tests.keys() <= run.tests.keys():
        lines = [line.strip() for line in split_lines(run.tests[unloaded[0]].message) if line.strip(" ^~")]
        ending = " ".join(
            [line[1:].strip() for line in lines if line.startswith("E  ") and line.strip("E ^~")] or lines[-3:]
        )
        return f"{brief(unloaded[0], 80)} could not be loaded: {brief(ending, _MESSAGE_WIDTH)}"
    return ""


def _findings(suite: str, names: Sequence[str], outcomes: Outcomes, told: Outcomes) -> list[Finding]:
    """`told` is a run whose messages the student may see."""
    failed = [
        Finding(
            "unmet", Quote(suite, None, name), [], "It did not pass." if told.passes(name) else _why_not(name, told)
        )
        for name in names
        if not outcomes.passes(name)
    ]
    passed = [Finding("met", Quote(suite, None, name), [], "") for name in names if outcomes.passes(name)]
    return failed + passed[:_MOST_PASSES_LISTED]


def _revised_guess(expected: Expected, outcomes: Outcomes) -> Expected:
    """On the starter, a file of tests may not even load. It is then listed as one failure, in place of its tests."""
    new = {name: test for name, test in outcomes.tests.items() if test.outcome != "skipped"}
    if new.keys() <= expected.tests.keys():
        return expected
    kept = {name: test for name, test in expected.tests.items() if test.outcome == "passed" or name in outcomes.tests}
    return replace(expected, tests=kept | new)


def _judge(ready: RubricSuite, project: Project, added: Files, staff_only: bool) -> Verdict:
    task = ready.rubric.task
    if not any(versions.is_code(task, name) for name in project.files):
        missing = f"No code was handed in: no file matches {', '.join(task.source)}."
        return unmet(missing, next_step="Hand in the whole project. `studio pack` zips it.")
    expected, own = expected_tests(ready, added), versions.with_code(task, project.files)
    outcomes = ready.outcomes({**own, **added}, expected)
    expected = _revised_guess(expected, outcomes) if expected.guessed else expected
    if not expected.tests:
        printed = "" if staff_only else f" {last_words(outcomes.run)}"
        return review(f"No test ran, and there is no reference solution to compare with.{printed}")

    failed = [name for name in expected.tests if not outcomes.passes(name)]
    counted = [name for name in expected.tests if name not in expected.given] or list(expected.tests)
    # Code that shares a folder with staff-only tests can read them, so nothing that it says there is passed on.
    public = [name for name in expected.tests if not staff_only or (name in expected.given and name not in counted)]
    shown, hidden = [name for name in failed if name in public], [name for name in failed if name not in public]
    told = outcomes
    if staff_only and shown:
        told = ready.outcomes(own, replace(expected, tests={name: expected.tests[name] for name in public}))

    total, run = len(expected.tests), outcomes.run
    verdict = Verdict("met", f"{total:,} of {plural(total, 'test')} passed.", _cite_code(project))
    verdict.findings = _findings(ready.suite.name, public, outcomes, told)
    # A thread or a server that is left running keeps the runner alive after its last test.
    lingered = run.overrun == "time" and expected.tests.keys() <= set(run.named("passed"))
    if failed or (run.overrun and not lingered):
        trouble = _trouble(ready, outcomes, expected)
        is_untouched = not any(versions.is_code(task, each.path) for each in project.changes)
        named = first_few([brief(name, 100) for name in shown], _MOST_NAMED)
        sentences = [
            f"{len(failed):,} of {plural(total, 'test')} did not pass{f': {named}' * bool(shown)}." * bool(failed),
            f"Staff-only tests, which are not shown, account for {len(hidden):,}." * bool(hidden),
            "The code is still the starter's." * is_untouched,
            trouble if not staff_only or run.overrun else _trouble(ready, told, expected) * bool(shown),
        ]
        verdict.status, verdict.message = "unmet", " ".join(filter(None, sentences))
        verdict.fraction = sum(map(outcomes.passes, counted)) / len(counted)
        verdict.fraction_known = outcomes.whole and bool(failed)
        verdict.repeatable = run.overrun != "time"
        if run.overrun:
            verdict.next_step = "Look for a loop that never ends, or for work that the task does not need."
        notes = [f"{name}: {_why_not(name, outcomes)}" for name in hidden]
        verdict.staff_note = "\n".join(filter(None, [*notes, trouble * bool(hidden)]))
    if expected.guessed:
        verdict.message = f"{_GUESSED} {verdict.message}"
    return verdict


@check("tests-pass", reads=("code",), needs=("template", "source"), problems=unknown_suite)
def tests_pass(
    facts: Facts,
    *,
    suite: SuiteName,
    add: _Added = None,
    staff_only: Annotated[bool, "Students see only how many of these tests failed."] = False,
) -> Verdict:
    """Every test that passes on the reference passes on the template with the student's `source` files. The
    student's own tests and runner settings play no part. A test that is missing or skipped has not passed."""
    added = added_files(facts.rubric, add)
    return judge_project(
        facts,
        suite,
        facts.rubric.task.source,
        lambda ready, project: _judge(ready, project, added, staff_only),
    )
