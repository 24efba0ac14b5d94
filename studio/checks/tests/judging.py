"""What `tests-pass` and `tests-catch` share: their suite, and the project that they judge."""

from collections.abc import Callable, Mapping
from typing import Annotated, Any

from studio.base.globs import matches
from studio.checks.code.failures import unless_too_new
from studio.checks.spec import Params, Problems
from studio.checks.tests.expected import NothingExpected
from studio.checks.tests.outcomes import RubricSuite
from studio.facts import Facts
from studio.model.verdict import Quote, Verdict, review
from studio.run.suites.job import SuiteUnavailable
from studio.submission.code_files import CodeFile
from studio.submission.project import Project

SuiteName = Annotated[str, "The name of one of the rubric's `suites`."]

_MOST_RIVALS_TRIED = 3


def unknown_suite(params: Params, rubric: Mapping[str, Any]) -> Problems:
    if params["suite"] not in (suites := rubric.get("suites", {})):
        known = f"the choices are {', '.join(suites)}" if suites else "the rubric has no `suites`"
        yield ["suite"], f"unknown suite '{params['suite']}'; {known}"


def _whichever_copy(project: Project, judge: Callable[[Project], Verdict]) -> Verdict:
    verdict, others = judge(project), map(judge, project.rivals)
    if len(project.rivals) <= _MOST_RIVALS_TRIED and all(
        (other.status, other.fraction) == (verdict.status, verdict.fraction) for other in others
    ):
        return verdict
    copies = [project, *project.rivals[:_MOST_RIVALS_TRIED]]
    return review(
        f"The project is here more than once, and the verdict may depend on which copy counts: "
        f"{', '.join(copy.root or 'the top folder' for copy in copies)}.",
        *(Quote(copy.path_of(min(copy.source or copy.files)), None, "") for copy in copies if copy.files),
        next_step="Hand in one copy of the project.",
    )


def judge_project(
    facts: Facts, suite: str, globs: tuple[str, ...], judge: Callable[[RubricSuite, Project], Verdict]
) -> Verdict:
    """`globs` are those of the student's files that the verdict rests on."""
    project = facts.project
    ready = RubricSuite(facts.rubric, facts.rubric.suites[suite], facts.sandbox.suites)
    try:
        verdict = _whichever_copy(project, lambda copy: judge(ready, copy))
    except SuiteUnavailable as error:
        first, _, details = str(error).partition("\n")
        is_own_machine = facts.sandbox.suites.confinement == "none" and not isinstance(error, NothingExpected)
        remedy, note = (details, "") if is_own_machine else ("", details)
        message = f"The tests could not be run here: {first}"
        return Verdict("review", message, next_step=remedy, staff_note=note, repeatable=False)
    unread = [each for each in facts.submission.unread if matches(project.name_of(each.name) or "", globs)]
    if verdict.status == "unmet" and unread:
        message = f"{verdict.message} But {unread[0].name} was left out of the run: it {unread[0].reason}."
        return review(message, Quote(unread[0].name, None, unread[0].reason))
    changed = (each for each in project.changes if matches(each.path, globs))
    return unless_too_new(verdict, (CodeFile(project.path_of(each.path), each.after or b"") for each in changed))
