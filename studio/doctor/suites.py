"""Whether this machine can run a project's test suites."""

from collections.abc import Iterator
from pathlib import Path

from studio.base.shipped import PACKAGE
from studio.doctor.item import ONLY_FOR_GRADING, ReportLine, problem
from studio.model.rubric import Rubric, Suite
from studio.run.suites import problems
from studio.run.suites.choice import SANDBOXES, choose_suite_sandbox, environment_for
from studio.run.suites.job import SuiteUnavailable

_NAME = "suites run in"


def _sandbox(suite: Suite, private: Path) -> ReportLine:
    try:
        name = choose_suite_sandbox(suite, private)
    except SuiteUnavailable as error:
        return problem(_NAME, "no sandbox", error, ONLY_FOR_GRADING)
    return ReportLine(_NAME, name, (f"{SANDBOXES[name]}. It passed its probe just now.",))


def _environment(rubric: Rubric, suite: Suite, sandbox: str) -> ReportLine:
    name, environment = f"suite {suite.name}", environment_for(sandbox, suite, rubric.task.template)
    try:
        environment.require_programs()
    except SuiteUnavailable as error:
        return problem(name, "a program is missing", error)
    if environment.is_built:
        return ReportLine(name, "ready", (f"It is kept in {environment.folder}.",) * environment.folder.is_dir())
    for file, failed, why in problems.remembered():
        if (file, failed) == (rubric.path.resolve(), suite.name):
            return problem(name, "could not be set up", why)
    return ReportLine(name, "not set up yet", ("The first command that runs it sets it up, which needs a network.",))


def examine_suites(rubric: Rubric | None) -> Iterator[ReportLine]:
    """Without a rubric, the sandbox that any suite would get, and the suites that last failed to be set up."""
    if rubric is None:
        yield _sandbox(Suite("probe", "sh", "report"), PACKAGE / "__init__.py")
        for file, suite, why in problems.remembered():
            yield problem(f"suite {suite}", f"could not be set up for {file}", why)
        return
    for used in rubric.used_suites:
        yield (sandbox := _sandbox(used, rubric.path))
        yield _environment(rubric, used, sandbox.value)
