"""`tests-catch`: the student's tests, on the staff's code.

Those tests can read the reference and the faulty versions, so nothing that they say there is shown to the student,
not even a test's name. Only their run on the starter is.
"""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Annotated

from studio.base.text import decode, is_text, plural
from studio.checks.code.failures import brief
from studio.checks.code.quoting import quote_line
from studio.checks.spec import check
from studio.checks.tests import versions
from studio.checks.tests.disguise import disguised, may_read_code
from studio.checks.tests.judging import SuiteName, judge_project, unknown_suite
from studio.checks.tests.outcomes import Outcomes, RubricSuite, Wanted, last_words
from studio.checks.tests.own_names import with_optional_imports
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
_MOST_NAMED, _MOST_LEFT_OUT = 5, 6
_WRITE_ONE = "Write a test that fails while the bug is there, and passes once it is fixed."
_NOT_INSTALLED = re.compile(r"(?:No module named|Cannot find package|Cannot find module|fixture) '([\w@-]+)")
_NOT_IMPORTED = re.compile("cannot import name|No module named")
_LISTED = re.compile(r'"([\w@./-]+)"\s*:')
_IMPORTED = re.compile(r"""\b(?:from|import|require)[ (]*["']((?:@[\w.-]+/)?[\w.-]+)""")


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
    # Tests that cannot be loaded or compiled with the wrong code are not listed one by one. Jest leaves them out.
    listed = on_wrong.run.tests.keys()
    left_out = listed < on_right.tests.keys() and not on_wrong.run.overrun
    unloaded = on_wrong.whole and (not on_wrong.tests or left_out or not failed <= on_right.tests.keys())
    absent = {name for name in sound if unloaded and name not in listed and not on_wrong.passes(name)}
    return _Attempt(on_right, on_wrong, [name for name in sound if name in failed or name in absent])


def _may_lack_something(ready: RubricSuite, attempt: _Attempt) -> bool:
    """Whether, on the right code, a test failed or no new one was listed."""
    run, given = attempt.on_right.run, ready.run(versions.starter(ready.rubric.task)).tests
    return not run.overrun and bool(run.named("failed") or run.tests.keys() <= given.keys())


def _loadable(ready: RubricSuite, right: Files, project: Project) -> Iterator[Files]:
    """The student's tests with one changed file as it was given out, then with only one as the student has it."""
    task = ready.rubric.task
    changed = [each.path for each in project.changes if each.path in project.tests][:_MOST_LEFT_OUT]
    kept = [set(changed) - {name} for name in changed] + [{name} for name in changed]
    for names in dict.fromkeys(map(frozenset, kept if len(changed) > 1 else ())):
        tests = {name: data for name, data in project.tests.items() if name in names or name not in changed}
        tests |= {name: task.template[name] for name in changed if name not in names and name in task.template}
        if ready.run(versions.with_tests(task, right, tests)).named("passed"):
            yield tests


def _attempts(ready: RubricSuite, right: Files, wrong: Files, project: Project) -> Iterator[_Attempt]:
    """A sound test may fail for want of a file outside `tests`, or because other tests do not load."""
    yield (first := _attempt(ready, right, wrong, project.files))
    if not _may_lack_something(ready, first):
        return
    support, with_given = (versions.support(project.task, project.files, given_too) for given_too in (False, True))
    right, wrong = {**right, **support}, {**wrong, **support}
    yield _attempt(ready, right, wrong, project.files)
    yield _attempt(ready, {**right, **with_given}, {**wrong, **with_given}, project.files)
    if not first.on_right.run.named("passed"):
        yield from (_attempt(ready, right, wrong, tests) for tests in _loadable(ready, right, project))
    if any(_NOT_IMPORTED.search(test.message) for test in first.on_right.run.tests.values()):
        yield _attempt(ready, right, wrong, with_optional_imports(project.tests))


def _own_attempt(ready: RubricSuite, right: Files, wrong: Files, project: Project) -> _Attempt:
    """What the template's own tests catch is not the student's doing."""
    missed = []
    for attempt in _attempts(ready, right, wrong, project):
        given = _attempt(ready, right, wrong, ready.rubric.task.template).caught_by if attempt.caught_by else []
        own = replace(attempt, caught_by=[name for name in attempt.caught_by if name not in given])
        if own.caught_by:
            return own
        missed.append(own)
    return missed[0]


def _goes_by_text(ready: RubricSuite, right: Files, wrong: Files, project: Project) -> bool:
    """Whether the tests catch nothing once each version also holds the other's text."""
    if not may_read_code(project.tests | versions.support(project.task, project.files), project.task.template):
        return False
    return not _own_attempt(ready, disguised(right, wrong), disguised(wrong, right), project).caught_by


def _by_text(project: Project) -> Verdict:
    return review(
        "Your tests seem to tell right code from wrong by its text, not by what it does, so a person reads them.",
        *_cite(project, None),
        next_step="Call the code, and check what it gives back.",
    )


def _unloaded(ready: RubricSuite, project: Project, attempt: _Attempt) -> list[str]:
    """The student's new tests that pass on their own code, and that were not even listed on the right code."""
    if not _may_lack_something(ready, attempt):
        return []
    task = project.task
    own = versions.with_code(task, project.files) | versions.support(task, project.files)
    passed = ready.run(versions.with_tests(task, own, project.files)).named("passed")
    given = ready.run(versions.reference(task)).tests
    return [name for name in passed if name not in attempt.on_right.tests and name not in given]


def _not_loaded(project: Project, attempt: _Attempt, unloaded: Sequence[str]) -> Verdict:
    """Among several tests, one may be sound although its neighbour needs a name that only the student's code has."""
    message = "Your new tests pass on your own code, but cannot be loaded with the staff's solution"
    return Verdict(
        "review" if unloaded[1:] else "unmet",
        f"{message}, so a person reads them." if unloaded[1:] else f"{message}.",
        _cite(project, None),
        "Import only names that the task gives. Put tests of your own helpers in a file of their own.",
        staff_note=_staff_note(attempt),
    )


def _added_npm_packages(project: Project) -> set[str]:
    """Those that a test names, and that only the student's `package.json` lists. Node's report gives no cause."""
    own, given = (
        set(_LISTED.findall(decode(files.get("package.json", b"")))) for files in (project.files, project.task.template)
    )
    return (own - given) & {name for data in project.tests.values() for name in _IMPORTED.findall(decode(data))}


def _untried(ready: RubricSuite, project: Project, attempt: _Attempt) -> Verdict | None:
    """For tests that caught nothing, but were never put to both versions."""
    run = attempt.on_right.run
    failed = set(run.named("failed")) - ready.run(versions.starter(project.task)).tests.keys()
    lacked = {name for test in failed for name in _NOT_INSTALLED.findall(run.tests[test].message)}
    lacked -= {part for path in project.files for part in re.split("[/.]", path)}
    if lacked or (failed and _added_npm_packages(project)):
        message = "A test of yours needs a package that the grader does not have, so a person reads it."
        step = "Use only the packages that the starter has."
    elif _failing_on_starter(ready, attempt).keys() - attempt.on_right.tests.keys():
        message = "What fails on the wrong code is not reported as a test on the right code, so a person reads it."
        step = "Put each check in a test, whose name is the same in every run."
    else:
        return None
    return Verdict("review", message, _cite(project, None), step, staff_note=_staff_note(attempt))


def _cite(project: Project, test: NamedTest | None) -> list[Quote]:
    """The line that names the test, or else the student's first new or changed file of tests."""
    changed = [
        each.path for each in project.changes if each.path in project.tests and is_text(project.tests[each.path])
    ]
    wanted = test.name.partition("[")[0].partition("(")[0].strip() if test else ""
    for name in changed if wanted else ():
        if (at := (text := decode(project.tests[name])).find(wanted)) >= 0:
            return [quote_line(CodeFile(project.path_of(name), project.tests[name]), text.count("\n", 0, at) + 1)]
    return [Quote(project.path_of(name), None, "") for name in changed[:1]]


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
    elif run.named("skipped") and run.named("skipped") != ready.run(versions.starter(project.task)).named("skipped"):
        verdict.message = "No test that ran fails on the starter, and a skipped test catches nothing."
    elif attempt.on_wrong.tests.keys() <= ready.run(versions.starter(ready.rubric.task)).tests.keys():
        verdict.message = "No new test ran, and no changed one fails on the starter."
    verdict.staff_note, verdict.repeatable = _staff_note(attempt), not (run.overrun or attempt.on_right.run.overrun)
    return verdict


def _against_starter(ready: RubricSuite, project: Project) -> Verdict:
    task = ready.rubric.task
    right_code = "the staff's solution" if task.reference else "your own code"
    right = versions.reference(task) if task.reference else versions.with_code(task, project.files)
    attempt = _own_attempt(ready, right, versions.starter(task), project)
    if attempt.caught_by and _goes_by_text(ready, right, versions.starter(task), project):
        return _by_text(project)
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
    elif attempt.whole and task.reference and (unloaded := _unloaded(ready, project, attempt)):
        verdict = _not_loaded(project, attempt, unloaded)
    else:
        verdict = _untried(ready, project, attempt) or (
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
    wrong = {name: versions.faulty_version(rubric, name) for name in faulty}
    attempts = {name: _own_attempt(ready, right, wrong[name], project) for name in faulty}
    missed = [name for name in faulty if not attempts[name].caught_by]
    if any(_goes_by_text(ready, right, wrong[name], project) for name in faulty if name not in missed):
        return _by_text(project)
    if unsure := [attempts[name] for name in missed if not attempts[name].whole]:
        return _cut_short(project, unsure[0])
    first = attempts[faulty[0]]
    if len(missed) == len(faulty) and (unloaded := _unloaded(ready, project, first)):
        return _not_loaded(project, first, unloaded)
    if untried := next(filter(None, (_untried(ready, project, attempts[name]) for name in missed)), None):
        return untried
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
    """One of the student's `tests` passes on the reference and fails on the starter, or on each faulty version.
    A starter's test that already did so does not count."""
    return judge_project(
        facts, suite, facts.rubric.task.tests, lambda ready, project: _judge(ready, project, faulty, staff_only)
    )
