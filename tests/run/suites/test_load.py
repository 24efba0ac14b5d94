"""A busy machine must not fail right code."""

import os
import subprocess
import sys
from types import SimpleNamespace
from unittest.mock import Mock

import psutil
import pytest

from studio.rubric import load_rubric
from studio.run.suites import choice, meter
from studio.run.suites.job import SuiteEnding, SuiteJob, SuiteUnavailable
from studio.run.suites.runner import SuiteRunner
from tests.projects import assignment

REPORT = "<testsuite><testcase name='n'>{}</testcase></testsuite>"
TIMED_OUT = "<failure message='Exceeded timeout of 5000 ms'/>"


@pytest.mark.parametrize(("state", "overrun"), [(b"R", None), (b"D", None), (b"S", "time")])
def test_queueing_is_not_the_codes_time_but_sleeping_is(monkeypatch, state, overrun):
    clock = [0.0]
    monkeypatch.setattr(meter, "time", SimpleNamespace(monotonic=lambda: clock[0]))
    monkeypatch.setattr(meter, "thread_states", lambda pid: [state])
    with subprocess.Popen([sys.executable, "-S", "-c", "open(0).read()"], stdin=subprocess.PIPE) as idle:
        measured = meter.Meter(SuiteJob({}, "", "", 1, 10**12), idle.pid, None)
        while clock[0] < 5 and measured.within_limits():
            clock[0] += 0.5
    assert (measured.overrun, measured.ending([], "").starved) == (overrun, overrun is None)


@pytest.mark.parametrize(
    ("question", "overrun"), [("children", None), ("memory_info", None), ("memory_full_info", "memory")]
)
def test_a_process_that_cannot_be_measured_does_not_stop_the_meter(monkeypatch, question, overrun):
    monkeypatch.setattr(psutil.Process, question, Mock(side_effect=OSError(22, "The parameter is incorrect")))
    monkeypatch.setattr(meter, "_FIRST_LOOK", 0)
    measured = meter.Meter(SuiteJob({}, "", "", 99, 1), os.getpid(), None)
    measured.within_limits()
    assert measured.overrun == overrun


@pytest.fixture
def run_with(tmp_path, monkeypatch):
    """The test's outcome, where each try is an error, or what the report says of it and whether it was starved."""

    def ending(said, starved):
        return SuiteEnding([REPORT.format(said).encode()], b"", None, 1, "/p", starved)

    def run(*tries, sandbox="namespaces"):
        endings = [each if isinstance(each, OSError) else ending(*each) for each in tries]
        monkeypatch.setattr(choice, "choose_suite_sandbox", lambda *_: sandbox)
        monkeypatch.setattr(choice, "open_place", lambda *_: SimpleNamespace(run=Mock(side_effect=endings)))
        rubric = load_rubric(assignment(tmp_path, run="true", pip=None))
        return SuiteRunner("required").run(rubric, rubric.suites["unit"], {}).tests["n"].outcome

    return run


def test_a_runners_own_timeout_counts_only_on_a_quiet_machine(run_with):
    assert run_with((TIMED_OUT, False)) == "failed"
    assert run_with((TIMED_OUT, True), ("", True)) == "passed"
    with pytest.raises(SuiteUnavailable, match="very busy"):
        run_with(*[(TIMED_OUT, True)] * 3)


def test_a_run_that_the_machine_refuses_is_tried_again_and_then_the_cause_is_named(run_with):
    held = PermissionError(13, "In use by another process", "test_hidden.py")
    assert run_with(held, ("", False)) == "passed"
    with pytest.raises(SuiteUnavailable, match="In use by another process") as raised:
        run_with(held, held, held)
    assert "test_hidden" not in str(raised.value)


def test_what_a_lesser_sandbox_refuses_is_not_the_codes_failure(run_with):
    refused = ("<failure message='OSError: Address family not supported by protocol'/>", False)
    assert run_with(refused) == "failed"
    with pytest.raises(SuiteUnavailable, match="user namespaces"):
        run_with(refused, sandbox="landlock")
