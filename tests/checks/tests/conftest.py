from dataclasses import replace

import pytest

from studio.grading.engine import assess
from studio.model.submission import Submission
from studio.rubric import load_rubric
from studio.run.sandbox import UNCONFINED, open_sandbox
from studio.run.suites.runner import SuiteRunner
from tests.projects import assignment


@pytest.fixture(scope="session")
def runner():
    """One for all tests, so that the staff's runs are made once."""
    shared = SuiteRunner("preferred")
    yield shared
    shared.close()


@pytest.fixture
def grade(runner, tmp_path, offline_pytest):
    """The result of one criterion of the shop assignment. Further keywords are those of `assignment`."""

    def result(criterion, files, as_student=False, **options):
        rubric = load_rubric(assignment(tmp_path, criterion, **options))
        if as_student:
            rubric = replace(rubric, task=replace(rubric.task, reference={}))
        submission = Submission({name: text.encode() for name, text in sorted(files.items()) if text is not None})
        assessment = assess(rubric, submission, open_sandbox(UNCONFINED, runner))
        assert not [flag for flag in assessment["flags"] if flag["id"] == "grader-error"]
        return assessment["criteria"][0]

    return result
