import subprocess

import pytest

from tests.drafts import write
from tests.trace.sessions import CHECK, REPAIRED, STARTER


def git(folder, *words):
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
