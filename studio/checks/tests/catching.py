"""`tests-catch`: the student's tests, on the staff's code.

Those tests can read the reference and the faulty versions, so nothing that they say there is shown to the student,
not even a test's name. Only their run on the starter is.
"""

import posixpath
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from studio.base.text import decode, is_text, plural
from studio.checks.code.failures import brief
from studio.checks.code.quoting import quote_line
from studio.checks.spec import check
from studio.checks.tests import versions
from studio.checks.tests.judging import SuiteName, judge_project, unknown_suite
from studio.checks.tests.outcomes import Outcomes, RubricSuite, Wanted, last_words
from studio.checks.tests.versions import Files
from studio.facts import Facts
from studio.model.verdict import Finding, Quote, Verdict, review, unmet
from studio.run.suites.results import NamedTest
from studio.submission.code_files import CodeFile
from studio.submission.project import Project

_Faulty = Annotated[
    Sequence[Annotated[str, {"format": "staff-folder"}]],
    "Folders that each make the reference wrong when laid over it. They are tried in place of the starter, "
    "and partial credit is the share that is caught.",
    {"minItems": 1, "uniqueItems": True},
]
_MOST_NAMED = 5
_WRITE_ONE = "Write a test that fails while the bug is there, and passes once it is fixed."


@dataclass(frozen=True)
class _Attempt:
    """One set of tests, on right code and on wrong code."""

    on_right: Outcomes
    on_wrong: Outcomes
    caught_by: list[str]

    @property
    def whole(self) -> bool:
        return self.on_right.whole and self.on_wrong.whole


def _attempt(ready: RubricSuite, right: Files, wrong: Files, tests: Files) -> _Attempt:
    task = ready.rubric.task
    on_right = ready.outcomes(tested := versions.with_tests(task, right, tests))
    sound = {name: test for name, test in on_right.tests.items() if test.outcome == "passed"}
    on_wrong = ready.outcomes(versions.with_tests(task, wrong, tests), Wanted(sound, tested, on_right.run.seconds))
    failed = {name for name, test in on_wrong.tests.items() if test.outcome == "failed"}
    # Tests that cannot be loaded or compiled with the wrong code are not listed one by one.
    unloaded = on_wrong.whole and (not on_wrong.tests or not failed <= on_right.tests.keys())
    return _Attempt(
        on_right, on_wrong, [name for name in sound if name in failed or (unloaded and name not in on_wrong.tests)]
    )


def _own_attempt(ready: RubricSuite, right: Files, wrong: Files, project: Project) -> _Attempt:
    """What the template's own tests catch is not the student's doing."""
    attempt = _attempt(ready, right, wrong, project.files)
    given = _attempt(ready, right, wrong, ready.rubric.task.template).caught_by if attempt.caught_by else []
    return _Attempt(attempt.on_right, attempt.on_wrong, [name for name in attempt.caught_by if name not in given])


def _cite(project: Project, test: NamedTest | None) -> list[Quote]:
    """The line that names the test, or else the top of the student's first new or changed file of tests."""
    changed = [
        each.path for each in project.changes if each.path in project.tests and is_text(project.tests[each.path])
    ]
    wanted = test.name.partition("[")[0].partition("(")[0].strip() if test else ""
    for name in changed if wanted else ():
        if (at := (text := decode(project.tests[name])).find(wanted)) >= 0:
            return [quote_line(CodeFile(project.path_of(name), project.tests[name]), text.count("\n", 0, at) + 1)]
    return [quote_line(CodeFile(project.path_of(name), project.tests[name]), 1) for name in changed[:1]]


def _staff_note(attempt: _Attempt) -> str:
    run = attempt.on_right.run
    failed = [(name, test) for name, test in attempt.on_right.tests.items() if test.outcome == "failed"]
    notes = [
        f"On the reference, {brief(name, 100)} fails: {brief(test.message)}" for name, test in failed[:_MOST_NAMED]
    ]
    return "\n".join(
        notes if attempt.on_right.tests else [f"On the reference, no test was reported. {last_words(run)}"]
    )


def _cut_short(project: Project, attempt: _Attempt) -> Verdict:
    message = "A test did not finish, so not every test could be tried, and a person decides."
    step = "Look for a test that never ends, or that stops the whole run."
    return Verdict("review", message, _cite(project, None), step, staff_note=_staff_note(attempt), repeatable=False)


def _failing_on_starter(ready: RubricSuite, attempt: _Attempt) -> dict[str, NamedTest]:
    given = ready.run(versions.starter(ready.rubric.task)).named("failed")
    return {
        name: test for name, test in attempt.on_wrong.tests.items() if test.outcome == "failed" and name not in given
    }


def _nothing_caught(ready: RubricSuite, project: Project, attempt: _Attempt, right_code: str) -> Verdict:
    failing, run = _failing_on_starter(ready, attempt), attempt.on_wrong.run
    verdict = unmet(
        "Your tests pass on the starter, so they would not have caught the bug.",
        *_cite(project, next(iter(failing.values()), None)),
        next_step=_WRITE_ONE,
    )
    if failing:
        names = ", ".join(brief(name, 100) for name in list(failing)[:_MOST_NAMED])
        verdict.message = f"What fails on the starter does not pass on {right_code} either: {names}."
        verdict.next_step = (
            "Test what the task asks for, through the names that it gives, and not how your code does it."
        )
        verdict.findings = [
            Finding(
                "unmet", Quote(ready.suite.name, None, brief(name, 200)), [], f"On the starter: {brief(test.message)}"
            )
            for name, test in list(failing.items())[:_MOST_NAMED]
        ]
    elif run.overrun:
        verdict.message = f"No test caught the bug. On the starter, the run {ready.passed_limit(run.overrun)}."
    elif not attempt.on_wrong.tests:
        verdict.message = f"No test caught the bug. On the starter, none was reported. {last_words(run)}"
    elif attempt.on_wrong.tests.keys() <= ready.run(versions.starter(ready.rubric.task)).tests.keys():
        verdict.message = "No new test ran, and no changed one fails on the starter."
    verdict.staff_note, verdict.repeatable = _staff_note(attempt), not (run.overrun or attempt.on_right.run.overrun)
    return verdict


def _against_starter(ready: RubricSuite, project: Project) -> Verdict:
    task = ready.rubric.task
    right_code = "the staff's solution" if task.reference else "your own code"
    right = versions.reference(task) if task.reference else versions.with_code(task, project.files)
    attempt = _own_attempt(ready, right, versions.starter(task), project)
    if attempt.caught_by:
        # A test that was run alone was asked for by a name from the reference's run.
        named = [name for name in attempt.caught_by if name in attempt.on_wrong.run.tests]
        subject = brief(named[0], 100) if named else "A test of yours"
        note = f"It fails on the starter and passes on {right_code}."
        verdict = Verdict(
            "met",
            f"{subject} fails on the starter and passes on {right_code}.",
            _cite(project, attempt.on_right.tests[(named or attempt.caught_by)[0]]),
            findings=[Finding("met", Quote(ready.suite.name, None, brief(name, 200)), [], note) for name in named[:50]],
        )
    else:
        verdict = (
            _nothing_caught(ready, project, attempt, right_code) if attempt.whole else _cut_short(project, attempt)
        )
    if not task.reference and (attempt.caught_by or _failing_on_starter(ready, attempt)):
        verdict.status = "review"
        verdict.message += " The grader will use the staff's solution in its place, which is not on this machine."
    return verdict


def _against_faulty(ready: RubricSuite, project: Project, faulty: Sequence[str], staff_only: bool) -> Verdict:
    rubric = ready.rubric
    if not rubric.task.reference:
        message = "The faulty versions are made from the staff's solution, which is not on this machine."
        return review(message, *_cite(project, None))
    right = versions.reference(rubric.task)
    attempts = {name: _own_attempt(ready, right, versions.faulty_version(rubric, name), project) for name in faulty}
    missed = [name for name in faulty if not attempts[name].caught_by]
    if unsure := [attempts[name] for name in missed if not attempts[name].whole]:
        return _cut_short(project, unsure[0])
    first = attempts[faulty[0]]
    caught = f"Your tests catch {len(faulty) - len(missed)} of {plural(len(faulty), 'faulty version')}."
    unsound = sum(test.outcome == "failed" for test in first.on_right.tests.values()) or not first.on_right.tests
    verdict = Verdict(
        "unmet" if missed else "met",
        caught + " A test counts only if it passes on the staff's solution, and not all do." * bool(missed and unsound),
        _cite(project, None),
        "Add tests for more of what the task asks for, such as its edge cases." * bool(missed),
        fraction=1 - len(missed) / len(faulty) if missed else 0,
        staff_note="\n".join(filter(None, [f"Missed: {', '.join(missed)}." * bool(missed), _staff_note(first)])),
        repeatable=not any(each.on_wrong.run.overrun or each.on_right.run.overrun for each in attempts.values()),
    )
    for name in () if staff_only else faulty:
        claim = Quote(ready.suite.name, None, posixpath.basename(name.rstrip("/")))
        verdict.findings.append(
            Finding("unmet", claim, [], "No test caught it.") if name in missed else Finding("met", claim, [], "")
        )
    return verdict


def _judge(ready: RubricSuite, project: Project, faulty: Sequence[str], staff_only: bool) -> Verdict:
    if not any(each.path in project.tests for each in project.changes):
        given = (Quote(project.path_of(name), None, "") for name in list(project.tests)[:_MOST_NAMED])
        where = ", ".join(ready.rubric.task.tests)
        return unmet(f"No test was added or changed in {where}.", *given, next_step=_WRITE_ONE)
    return _against_faulty(ready, project, faulty, staff_only) if faulty else _against_starter(ready, project)


@check("tests-catch", reads=("code",), needs=("template", "source", "tests"), problems=unknown_suite)
def tests_catch(
    facts: Facts,
    *,
    suite: SuiteName,
    faulty: _Faulty = (),
    staff_only: Annotated[bool, "Students see only how many faulty versions were missed, not their names."] = False,
) -> Verdict:
    """One of the student's `tests` passes on the reference and fails on the starter, or on each faulty version. A
    test that did so as it was given out does not count."""
    return judge_project(
        facts, suite, facts.rubric.task.tests, lambda ready, project: _judge(ready, project, faulty, staff_only)
    )
