import os
import sys

import pytest

from studio.base.errors import StudioError
from studio.base.quoting import shell_word
from studio.gradebook import sole_grader
from tests.drafts import HONEST, write


@pytest.fixture(autouse=True)
def small_class(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "class" / "ann-madeup-with-a-long-name", HONEST)


def test_the_table_fits_a_narrow_terminal(studio, monkeypatch):
    def widest_row():
        return max(map(len, studio("grade", "class")[1].partition("\n\n")[0].splitlines()))

    monkeypatch.setenv("COLUMNS", "80")
    assert widest_row() > 80
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert widest_row() <= 80


def test_an_unreadable_submission_is_named_and_export_says_what_is_left(studio, tmp_path):
    write(tmp_path / "class", {"bo.zip": b"PK\x03\x04 cut short"})
    assert "No automatic verdict at all: bo\n" in studio("grade", "class")[1]
    out = studio("export", "studio-out", "--to", "csv", "--output", "all.csv")[1]
    assert "bo waits for a mark on 19 criteria" in out
    assert "needed for 2 grades: `studio review studio-out`" in out


def test_a_forgotten_rubric_or_roster_is_pointed_out(studio, tmp_path):
    write(tmp_path, {"private.yaml": "format: 1\nid: a1\nextends: a1\n", "people.csv": "ID,Name\n1,Bo Madeup\n"})
    for _ in range(2):
        assert "last run" not in studio("grade", "class", "--rubric", "private.yaml", "--roster", "people.csv")[2]
    error = studio("grade", "class")[2]
    assert "The last run had --rubric private.yaml" in error
    assert "The last run had --roster people.csv" in error


def test_a_private_rubric_that_was_passed_over_is_pointed_out(studio, tmp_path):
    head = "format: 1\nid: lab\nextends: "
    write(tmp_path / "lab", {"rubric.yaml": f"{head}a1\n", "private.yaml": f"{head}rubric.yaml\n"})
    assert "private.yaml adds" in studio("grade", "class", "--rubric", "lab")[2]
    assert "private.yaml adds" not in studio("grade", "class", "--rubric", "lab/private.yaml")[2]


def test_a_read_only_out_comes_with_a_remedy(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)  # Real permissions would not stop root.
    with pytest.raises(StudioError, match="work on a copy"), sole_grader(tmp_path):
        raise PermissionError(13, "Permission denied", "grades.json")


def test_the_next_commands_are_quoted_for_this_systems_shell(studio):
    review = f"`studio review {shell_word('my grades')}`"
    assert review in studio("grade", "class", "--out", "my grades")[1]
    assert review in studio("export", "my grades", "--to", "csv", "--output", "all.csv")[1]
    assert f"--out {shell_word('no grades')}`" in studio("export", "no grades", "--to", "csv", "--output", "all.csv")[2]


def test_a_class_of_another_assignment_is_not_silently_graded_as_the_default(studio):
    studio("new", "lab", "--kind", "project")
    assert "No --rubric was given, so this was graded as a1" in studio("grade", "lab/sample-submissions")[2]
    assert "No --rubric" not in studio("grade", "lab/sample-submissions", "--rubric", "a1")[2]
    assert "No --rubric" not in studio("grade", "class", "--out", "week1")[2]
