import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from studio.cli.main import run
from studio.model.rubric import Suite
from studio.run.sandbox import proved_sandbox
from studio.run.suites.choice import VARIABLE, choose_suite_sandbox
from studio.run.suites.job import SuiteUnavailable
from tests.needs import has, require
from tests.projects import cache_with_pytest

settings.register_profile(
    "seeded", derandomize=True, max_examples=60, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_configure(config):
    config.addinivalue_line("markers", "needs(*what): skips it without these; see tests/needs.py")


def pytest_runtest_setup(item):
    require(*(need for mark in item.iter_markers("needs") for need in mark.args))


@pytest.fixture(autouse=True)
def scratch_home(tmp_path_factory, monkeypatch):
    """No test sees the real user's agent logs or git settings."""
    home = tmp_path_factory.mktemp("home")
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(home))
    for name in ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "COPILOT_HOME", "DSH_HOME", "GEMINI_CLI_HOME", "XDG_DATA_HOME"):
        monkeypatch.delenv(name, raising=False)
    for name in ("QWEN_HOME", "PI_CODING_AGENT_DIR", "APPDATA", "XDG_CONFIG_HOME"):
        monkeypatch.delenv(name, raising=False)
    for name in ("XDG_CACHE_HOME", "STUDIO_CACHE", "STUDIO_SUITE_SANDBOX"):
        monkeypatch.delenv(name, raising=False)
    if has("Windows"):  # There the cache's place is asked of the system, and does not follow the home.
        monkeypatch.setenv("STUDIO_CACHE", str(home / ".cache/studio"))
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(home.parent))
    return home


def _unless_one_is_named(unconfined, suites):
    return proved_sandbox(unconfined or "STUDIO_SANDBOX" not in os.environ, suites)


@pytest.fixture(autouse=True)
def _grade_without_a_sandbox_where_there_is_none(monkeypatch):
    """The tests' code is our own. A test of the sandbox itself says that it needs one."""
    if not has("a sandbox"):
        monkeypatch.setattr("studio.grading.readiness.proved_sandbox", _unless_one_is_named)


@pytest.fixture(scope="session")
def built_cache(tmp_path_factory):
    return cache_with_pytest(tmp_path_factory.mktemp("cache"))


@pytest.fixture
def offline_pytest(scratch_home, built_cache, monkeypatch):
    """A suite with `pip: [pytest]` finds its environment built, so it needs no network."""
    monkeypatch.setenv("STUDIO_CACHE", str(built_cache))


@pytest.fixture
def confined_pytest(offline_pytest, monkeypatch):
    """The same for `grade`, which insists on a sandbox. It is never a container, whose image would be downloaded."""
    try:
        monkeypatch.setenv(VARIABLE, choose_suite_sandbox(Suite("unit", "sh", "report.xml"), Path(__file__)))
    except SuiteUnavailable:
        pytest.skip("this machine has no sandbox for suites but a container")


@pytest.fixture
def studio(capsys):
    """Runs a command in this process and returns (exit status, standard output, standard error)."""

    def call(*arguments):
        status = run([str(argument) for argument in arguments])
        return (status, *capsys.readouterr())

    return call
