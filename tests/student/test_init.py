import os
import subprocess

import pytest

from tests.drafts import write
from tests.needs import require
from tests.trace.sessions import CHECK, REPAIRED, STARTER


def git(folder, *words):
    require("git")
    return subprocess.run(["git", *words], cwd=folder, capture_output=True, text=True, check=True).stdout


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_it_writes_the_draft_and_shows_the_failure(studio, tmp_path):
    status, out, _ = studio("init")
    draft = tmp_path / "week01-studio"
    assert status == 0
    assert "AssertionError: (' OK ', 'passed', 'unknown')" in out
    assert (draft / "status_label.py").read_text() == STARTER
    assert (draft / "check_status.py").read_text() == CHECK
    assert list((draft / "evidence").iterdir()) == []


def test_plain_git_diff_works_without_an_identity(studio, tmp_path):
    studio("init", "mine")
    assert git(tmp_path / "mine", "status", "--short") == ""
    write(tmp_path / "mine", {"status_label.py": REPAIRED})
    assert "+    return" in git(tmp_path / "mine", "diff")


def test_it_keeps_work_and_brings_back_what_is_missing(studio, tmp_path):
    draft = write(tmp_path / "mine", {"status_label.py": REPAIRED})
    assert "Kept your status_label.py" in studio("init", draft)[1]
    assert (draft / "status_label.py").read_text() == REPAIRED
    assert (draft / "check_status.py").read_text() == CHECK


def test_it_leaves_an_enclosing_repository_alone(studio, tmp_path):
    git(tmp_path, "init", "-q")
    assert "left alone" in " ".join(studio("init")[1].split())
    assert not (tmp_path / "week01-studio" / ".git").exists()
    assert git(tmp_path, "ls-files") == ""


def test_it_works_without_git(studio, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "Git is not installed" in studio("init")[1]
    write(tmp_path / "week01-studio", {"status_label.py": REPAIRED})
    assert "+    return" in studio("verify")[1]


def test_a_file_in_the_way_is_named(studio, tmp_path):
    write(tmp_path, {"taken": "mine"})
    status, _, error = studio("init", "taken")
    assert (status, error) == (2, "studio: taken is a file. Name a directory for the draft.\n")


@pytest.mark.parametrize("inside", [".", "evidence"])
@pytest.mark.needs("git")
def test_inside_a_draft_it_restores_that_draft(studio, tmp_path, monkeypatch, inside):
    studio("init", "mine", "--assignment", "agent-loop")
    before = set(tmp_path.rglob("*"))
    (tmp_path / "mine" / "loop.py").unlink()
    monkeypatch.chdir(tmp_path / "mine" / inside)
    out = studio("init")[1]
    assert "Wrote loop.py." in out
    assert "Its git repository was left alone." in out
    assert set(tmp_path.rglob("*")) == before


def test_inside_a_draft_made_from_the_handout_it_adds_the_forms(studio, tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path / "week01-studio", {"check_status.py": CHECK, "status_label.py": REPAIRED}))
    assert "Wrote A1.md, prediction.md." in studio("init")[1]
    assert not (tmp_path / "week01-studio" / "week01-studio").exists()


@pytest.mark.parametrize(
    ("check", "heading"),
    [("import missing_module\n", "fails its check in an unexpected way"), ("print('fine')\n", "passes its check")],
)
def test_only_the_stated_failure_is_called_the_expected_one(studio, tmp_path, check, heading):
    studio("new", "lab")
    write(tmp_path, {"lab/template/check.py": check})
    for out in (studio("init", "--assignment", "lab")[1], studio("verify")[1]):
        assert f"The starter {heading}" in out
        assert "as it is meant to" not in out


def test_an_open_brief_gets_its_blank_form_and_a_commit(studio, tmp_path):
    studio("new", "tool", "--kind", "open")
    status, out, _ = studio("init", "--assignment", "tool")
    assert status == 0
    assert "## What I built" in (tmp_path / "tool-draft/PROCESS.md").read_text()
    assert git(tmp_path / "tool-draft", "ls-files").split() == [".studio.json", "PROCESS.md"]
    assert "Commit as you work" in out
    assert "studio capture" not in out


def test_commits_are_asked_for_before_the_log_is_copied(studio, tmp_path):
    studio("new", "tool", "--kind", "open")
    with (tmp_path / "tool/rubric.yaml").open("a") as rubric:
        rubric.write("  - {id: safe, title: Safe, points: 1, check: session, with: {never: {runs: sudo}}}\n")
    out = " ".join(studio("init", "--assignment", "tool")[1].split())
    assert out.index("Commit as you work") < out.index("studio capture")


def test_a_project_gets_its_starter_and_its_test_command_without_running_it(studio, tmp_path, monkeypatch):
    monkeypatch.setenv("STUDIO_CACHE", str(tmp_path / "cache"))
    out = studio("init", "--assignment", "double-booking")[1]
    assert {"rooms/slots.py", "REPORT.md"} <= set(git(tmp_path / "room-bookings", "ls-files").split())
    assert all(words in out for words in ("`python -m pip install pytest`", "studio capture", "Fill in REPORT.md."))
    assert "- A test failed before the code was changed" in out
    assert not (tmp_path / "cache").exists()


def test_in_a_clone_of_the_starter_it_adds_only_what_is_missing(studio, tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path / "room-bookings", {"rooms/slots.py": "# mine\n"}))
    assert "Kept your rooms/slots.py" in studio("init", "--assignment", "double-booking")[1]
    assert not (tmp_path / "room-bookings/room-bookings").exists()


def test_naming_a_moved_assignment_again_mends_the_draft(studio, tmp_path, monkeypatch):
    studio("new", "tool", "--kind", "open")
    studio("init", "--assignment", "tool")
    (tmp_path / "tool").rename(tmp_path / "moved")
    monkeypatch.chdir(write(tmp_path / "tool-draft", {"PROCESS.md": "Mine.\n"}))
    status, _, error = studio("verify")
    assert (status, "`studio init --assignment FOLDER`" in error) == (2, True)
    assert "Kept your PROCESS.md" in studio("init", "--assignment", "../moved")[1]
    assert studio("verify")[0] == 1


def test_scripts_can_be_started_and_odd_names_are_committed(studio, tmp_path):
    studio("new", "lab", "--kind", "project")
    write(tmp_path / "lab/template", {"build": "#!/bin/sh\n", "src/[id].py": "", "-x": ""})
    studio("init", "--assignment", "lab")
    assert os.access(tmp_path / "lab-draft/build", os.X_OK)
    assert git(tmp_path / "lab-draft", "status", "--short") == ""


@pytest.mark.needs("git")
def test_a_git_that_fails_costs_only_the_commit(studio, tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_AUTHOR_DATE", "not a date")
    status, out, _ = studio("init")
    assert (status, "nothing was committed" in " ".join(out.split())) == (0, True)
    assert not (tmp_path / "week01-studio/.git").exists()
