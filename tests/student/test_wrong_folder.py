"""Commands that are run in the wrong folder, or given the wrong name."""

import zipfile

import pytest

from studio.student.draft import MARKER
from tests.drafts import HONEST, TRANSCRIPT, write

DRAFT = HONEST | {MARKER: '{"format": 1, "assignment": "a1"}', "A1.md": "", "prediction.md": ""}


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("words", [(), (".",), ("..",)])
def test_a_home_folder_with_the_agents_logs_is_never_packed(studio, scratch_home, tmp_path, monkeypatch, words):
    monkeypatch.chdir(write(scratch_home, {".claude/projects/other/1.txt": TRANSCRIPT}))
    status, _, error = studio("pack", *words, "--output", tmp_path / "a.zip")
    assert (status, "is not a draft" in error, (tmp_path / "a.zip").exists()) == (2, True, False)


@pytest.mark.parametrize("names", [("one", "two"), ("course/one",)])
def test_a_folder_of_drafts_names_them(studio, tmp_path, names):
    for name in names:
        write(tmp_path / name, DRAFT)
    status, _, error = studio("pack")
    assert status == 2
    assert error.replace("\\", "/").endswith(f"Go to the one that you mean: {', '.join(names)}.\n")
    assert studio("show", f"{names[0]}/evidence/session.txt")[0] == 0


def test_taking_week_one_from_among_others_is_said(studio, tmp_path):
    write(tmp_path / "week01-studio", DRAFT)
    assert studio("pack")[2] == ""
    write(tmp_path / "later", DRAFT)
    assert studio("pack")[2] == "Using week01-studio. For later, go into that folder first.\n"


@pytest.mark.parametrize("part", ["evidence", "A1.md"])
def test_a_part_of_the_draft_means_the_draft(studio, tmp_path, part):
    studio("pack", write(tmp_path / "draft", DRAFT) / part)
    assert "status_label.py" in zipfile.ZipFile(tmp_path / "draft.zip").namelist()


def test_a_copy_of_the_work_in_the_draft_stands_for_itself(studio, tmp_path):
    copy = write(write(tmp_path / "draft", DRAFT) / "old", HONEST)
    assert str(copy) in studio("verify", copy)[1].partition("\n")[0]


@pytest.mark.parametrize("name", ["session.txt", "evidence", "evidence/session.txt"])
def test_show_finds_a_log_by_the_name_that_is_cited(studio, tmp_path, name):
    write(tmp_path / "draft", DRAFT)
    assert studio("show", name)[1].startswith("session.txt\n")


@pytest.mark.parametrize("name", ["double-booking", "lab", "lab/rubric.yaml"])
def test_an_assignment_is_not_taken_for_the_name_of_a_draft(studio, tmp_path, name):
    write(tmp_path, {"lab/rubric.yaml": "format: 1"})
    status, _, error = studio("init", name)
    assert (status, "studio init --assignment" in error, list(tmp_path.rglob("A1.md"))) == (2, True, [])


def test_a_slip_is_told_what_to_type(studio, tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path / "draft", DRAFT))
    assert "`studio pack --output a1.zip`" in studio("pack", "a1.zip")[2]
    assert "leave the name out" in studio("pack", "draft", "--assignment", "a1")[2]
    assert studio("help", "predict") == studio("predict", "--help")
