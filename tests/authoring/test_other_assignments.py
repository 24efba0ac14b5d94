"""The student's commands under rubrics that have no cues, no prediction and no table."""

import json
import shutil
import zipfile

import pytest

from tests.rubric.assignments import assignment
from tests.samples import SAMPLES


@pytest.fixture
def draft(studio, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    status, out, _ = studio("init", "--assignment", "agent-loop")
    assert status == 0
    assert "Fill in notes.md." in out
    assert "studio predict" not in out
    return tmp_path / "loop-studio"


def criteria(studio):
    return {each["id"]: each for each in json.loads(studio("verify", "--json")[1])["criteria"]}


def test_agent_loop_from_init_to_a_grade(studio, draft, tmp_path):
    assert studio("verify")[0] == 1
    shutil.copytree(SAMPLES / "agent-loop/lou-example", draft, dirs_exist_ok=True)
    assert studio("verify")[0] == 0
    assert studio("pack", "--output", "class/lou.zip")[0] == 0
    with zipfile.ZipFile("class/lou.zip") as archive:
        assert {"loop.py", "dispatch.py", "notes.md", "evidence/session.jsonl"} <= set(archive.namelist())
    assert studio("grade", "class", "--rubric", "agent-loop", "--out", "out")[0] == 0
    assert studio("mark", "out", "lou", "explanation", 10, "--by", "ta")[0] == 0
    (row,) = json.loads((tmp_path / "out/grades.json").read_text("utf-8"))["submissions"]
    assert (row["score"], row["max_score"], row["pending"]) == (105, 100, 0)


def test_a_missed_optional_criterion_does_not_fail_verify(studio, draft):
    shutil.copytree(SAMPLES / "agent-loop/lou-example", draft, dirs_exist_ok=True)
    shutil.copy(SAMPLES / "agent-loop/max-placeholder/dispatch.py", draft)
    assert criteria(studio)["tool-errors"]["status"] == "unmet"
    assert studio("verify")[0] == 0


@pytest.mark.parametrize(
    ("name", "content", "status"),
    [
        ("notes.md", b"# Notes\r\n\r\n", "unmet"),
        ("notes.md", b"Ids pair results with calls.", "review"),
        ("My Answers.txt", "Ids pair results with calls.".encode("utf-16"), "review"),
        ("answers.odt", b"\0\1\2", "review"),
    ],
)
def test_any_document_beyond_the_template_goes_to_a_person(studio, draft, name, content, status):
    (draft / name).write_bytes(content)
    assert criteria(studio)["explanation"]["status"] == status


def test_commands_that_do_not_apply_say_so(studio, draft):
    log = SAMPLES / "agent-loop/lou-example/evidence/session.jsonl"
    assert studio("predict")[::2] == (2, "studio: the assignment 'agent-loop' has no prediction to seal.\n")
    assert "has no table" in studio("show", log, "--table")[2]
    assert "Baseline failure: line 2 and line 3" in studio("show", log)[1]


def test_init_speaks_of_no_agent_when_no_capture_is_graded(studio, tmp_path):
    out = studio("init", tmp_path / "draft", "--assignment", assignment(tmp_path))[1]
    assert "The task\nRepair double.py and run check.py.\n" in out
    assert "2. Do the task.\n  3. Run `studio verify`" in out
