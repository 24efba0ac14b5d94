"""Turns a job into one that runs a single test, so that a test which hangs or crashes need not take the rest along."""

import re
from dataclasses import replace

from studio.model.rubric import Suite
from studio.run.suites.job import SuiteJob
from studio.run.suites.results import NamedTest

NO_TEST = NamedTest("noSuchTest", "NoSuchClass", "skipped")
"""Asking for this one loads the code and runs nothing. pytest, and Node up to 20, then list every test as skipped."""

_NODE_TEST = re.compile(r"\bnode\b[^;&|]*?\s--test(?=\s|$)")
_SKIP_THE_OTHERS = b"""

@__import__("pytest").hookimpl(specname="pytest_collection_modifyitems")
def pytest_studio_runs_one_test(items):
    import os, pytest
    for item in items:
        path, bracket, case = item.nodeid.partition("[")
        name = path.replace(".py::", ".").replace("::", ".").replace("/", ".") + bracket + case
        if name != os.environ["TEST_CLASS"] + "." + os.environ["TEST_NAME"]:
            item.add_marker(pytest.mark.skip)
"""


def _uses_pytest(suite: Suite) -> bool:
    return any(re.search(r"\bpytest\b", text) for text in (suite.run, *suite.pip))


def can_run_alone(suite: Suite) -> bool:
    return bool(suite.run_one or _uses_pytest(suite) or _NODE_TEST.search(suite.run))


def alone(job: SuiteJob, suite: Suite, test: NamedTest) -> SuiteJob:
    job = replace(job, variables={"TEST_NAME": test.name, "TEST_CLASS": test.classname})
    if suite.run_one:
        return replace(job, command=suite.run_one)
    if _uses_pytest(suite):
        return replace(job, files={**job.files, "conftest.py": job.files.get("conftest.py", b"") + _SKIP_THE_OTHERS})
    # Spelled as code points, a name needs no quoting in any shell. Node escapes quotation marks twice in its report.
    units = test.name.replace("&quot;", '"').encode("utf-16-be", "replace").hex(" ", 2).split()
    pattern = "".join(f"\\u{unit}" for unit in units)
    option = f' "--test-name-pattern=^{pattern}$"'
    return replace(job, command=_NODE_TEST.sub(lambda found: found[0] + option, job.command, count=1))
