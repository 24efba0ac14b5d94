import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from studio import __version__
from studio.base.shipped import RUBRICS
from studio.cli.main import COMMANDS
from tests.samples import SAMPLES


def test_version(studio):
    assert studio("--version")[:2] == (0, f"studio {__version__}\n")


@pytest.mark.parametrize("name", COMMANDS)
def test_each_commands_help_has_an_example(studio, name):
    status, out, _ = studio(name, "--help")
    assert status == 0
    assert f"  studio {name}" in out.partition("Example")[2]


def test_help_imports_nothing_heavy():
    code = "import sys; from studio.cli.main import run; run(['--help']); print(*sys.modules, file=sys.stderr)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stderr.split()
    heavy = {"git", "flask", "jinja2", "yaml", "jsonschema_rs", "pypdf", "mammoth", "markdown_it", "studio.trace"}
    assert "studio.cli.grade" in loaded
    assert heavy.isdisjoint(loaded)


def test_verify_on_a1_imports_only_what_it_needs(tmp_path):
    draft = shutil.copytree(SAMPLES / "a1" / "ada-example", tmp_path / "draft")
    code = "import sys; from studio.cli.main import run; run(['verify']); print(*sys.modules, file=sys.stderr)"
    done = subprocess.run([sys.executable, "-X", "utf8", "-c", code], cwd=draft, capture_output=True, check=True)
    libraries = ("git", "dulwich", "flask", "jinja2", "pypdf", "mammoth", "PIL")
    ours = (
        "gradebook lms grading.engine checks.tests.passing checks.history checks.process trace.rules "
        "trace.commits.own_work trace.shell.powershell trace.agents.cursor.log trace.agents.claude_code.screen "
        "trace.agents.hand_copy.turns run.suites.job"
    )
    unneeded = {*libraries, *(f"studio.{name}" for name in ours.split())}
    assert b"Nothing is left to do" in done.stdout
    assert unneeded.intersection(done.stderr.decode().split()) == set()


def test_shell_completion_offers_commands():
    environment = {"_STUDIO_COMPLETE": "complete_bash", "COMP_WORDS": "studio ver", "COMP_CWORD": "1"}
    done = subprocess.run([sys.executable, "-m", "studio"], env=environment, capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["verify"]


def test_a_fault_of_ours_is_status_3(studio, monkeypatch):
    monkeypatch.setattr("studio.student.draft.open_draft", lambda *_: 1 / 0)
    status, _, error = studio("verify")
    assert status == 3
    assert "fault in studio" in error
    assert "Traceback" not in error
    assert "Traceback" in Path(error.partition("The details are in ")[2].rstrip(".\n")).expanduser().read_text("utf-8")


def test_the_package_holds_no_word_of_a_shipped_assignment():
    sources = {path: path.read_text("utf-8") for path in (RUBRICS.parent / "studio").rglob("*.py")}
    words = ("status_label", "check_status", "week01", "four status", "A1.md")
    assert [(path.name, word) for path, text in sources.items() for word in words if word in text] == []


@pytest.mark.parametrize("group", [(), ("rubric",), ("bundle",)])
def test_no_summary_is_cut_short_at_80_columns(studio, monkeypatch, group):
    monkeypatch.setenv("COLUMNS", "80")
    assert "..." not in studio(*group, "--help")[1].partition("Commands:")[2]
