"""Without a sandbox too, a run leaves no process that could hold a port or a file in the next one."""

import psutil
import pytest

from studio.base import limits
from studio.model.rubric import Suite
from studio.run.suites.environment import Environment
from studio.run.suites.job import SuiteJob
from studio.run.suites.plain import Plain
from tests.run.waiting import eventually

STARTS_A_SERVER = """
import subprocess, sys
server = "import os, time; print(os.getpid(), flush=True); time.sleep(300)"
with open("report", "wb") as report:
    report.write(subprocess.Popen([sys.executable, "-Sc", server], stdout=subprocess.PIPE).stdout.readline())
"""


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize(
    ("then", "overrun"), [("", None), ("import time; print('x' * 999, flush=True); time.sleep(300)", "output")]
)
def test_what_a_run_started_ends_with_it(offline_pytest, monkeypatch, then, overrun):
    monkeypatch.setattr(limits, "SUITE_OUTPUT_BYTES", 100)
    suite = Suite("unit", "python main.py", "report", ("pytest",))
    job = SuiteJob({"main.py": (STARTS_A_SERVER + then).encode()}, suite.run, suite.report, 60, 10**9)
    ending = Plain(Environment(suite, {})).run(job)
    assert ending.overrun == overrun
    assert eventually(lambda: has_ended(int(ending.reports[0])))
