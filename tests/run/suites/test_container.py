"""What is asked of Podman or Docker, with a script standing in for the engine."""

import pickle
import sys
from pathlib import Path

import pytest

from studio.model.rubric import Suite
from studio.rubric import load_rubric
from studio.run.suites import choice
from studio.run.suites.job import SuiteJob, SuiteUnavailable
from studio.run.suites.runner import SuiteRunner
from tests.projects import assignment

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the stand-in is a shell script")
SUITE = Suite("unit", "run-tests", "report.xml", image="course/image")


@pytest.fixture(params=["podman", "docker"])
def engine(request, tmp_path, monkeypatch):
    """Installs a script as the only program on PATH, and returns the engine's name."""

    def install(script):
        (tmp_path / request.param).write_text(f"#!/bin/sh\n{script}\n", "utf-8")
        (tmp_path / request.param).chmod(0o755)
        monkeypatch.setenv("PATH", str(tmp_path))
        monkeypatch.setenv(choice.VARIABLE, request.param)
        return request.param

    return install


def test_a_run_has_limits_no_network_and_no_folder_but_its_own(engine):
    name = engine("""echo "studio: the container has started"; printf '%s\\n' "$@" """)
    place = choice.open_place(name, choice.environment_for(name, SUITE, {}), Path("rubric.yaml"))
    words = place.run(SuiteJob({}, SUITE.run, SUITE.report, 20, 1000)).output.decode().split("\n")
    assert {"--network=none", "--read-only", "--cap-drop=ALL", "--memory=1000", "--pids-limit=512", "--rm"} <= set(
        words
    )
    assert [word.split(":", 1)[1] for word in words if word.startswith("--volume")] == ["/project", "/links:ro"]


def test_an_engine_that_does_not_start_is_refused_with_its_own_words(engine):
    name = engine("echo 'Is the daemon running?' >&2; exit 1")
    with pytest.raises(SuiteUnavailable, match=f"{name}: Is the daemon running"):
        choice.choose_suite_sandbox(SUITE, Path("rubric.yaml"))


def test_a_closed_runner_can_be_sent_to_a_worker_with_its_runs(tmp_path):
    rubric, runner = load_rubric(assignment(tmp_path, run="echo $$; date +%N", pip=None)), SuiteRunner("preferred")
    first = runner.run(rubric, rubric.suites["unit"], {})
    runner.close()
    assert pickle.loads(pickle.dumps(runner)).run(rubric, rubric.suites["unit"], {}) == first
