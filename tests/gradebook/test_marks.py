import errno
import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from studio.base.errors import StudioError
from studio.gradebook import current_grades, current_notices, publishing
from studio.gradebook.marks import parse_marks
from tests.gradebook.classes import grade, mark, published, standing

LINE = {
    "format": 1,
    "student": "ann",
    "criterion": "essay",
    "points": 7,
    "out_of": 10,
    "comment": "",
    "by": "ana",
    "time": "",
    "automatic": "review",
    "basis": "first",
    "id": "1",
    "replaces": [],
}


@pytest.fixture
def file(tmp_path):
    """Ana gave ann 3 and then 7, and gave bob 5."""
    grade(tmp_path, ["ann", "bob"])
    mark(tmp_path, "ann", 3)
    mark(tmp_path, "ann", 7, comment="Très bien\nTwo lines.")
    mark(tmp_path, "bob", 5)
    return tmp_path / "marks/ana.jsonl"


def scores(out):
    return [row["score"] for row in current_grades(out)[1]]


def disk_is_full(*_, **__):
    raise OSError(errno.ENOSPC, "No space left on device")


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.rstrip().encode(),
        lambda text: text.replace("\n", "").encode(),
        lambda text: "\n\n".join(reversed(text.split("\n"))).encode(),
        lambda text: f"<<<<<<< HEAD\n{text}||||||| base\n=======\n{text}>>>>>>> theirs\n".encode(),
    ],
)
def test_a_file_as_tools_leave_it_reads_the_same_and_takes_more(file, tmp_path, resave):
    file.write_bytes(resave(file.read_text("ascii")))
    assert (scores(tmp_path), current_notices(tmp_path)) == ([22, 20], [])
    mark(tmp_path, "bob", 9)
    assert (scores(tmp_path), current_notices(tmp_path)) == ([22, 24], [])


@pytest.mark.parametrize("field", ["confirms", "files"])
def test_a_criterion_or_a_file_may_be_called_format(field):
    line = json.dumps(LINE | {field: {"format": "0a1b"}})
    marks, unreadable = parse_marks((line + line).encode(), "ana.jsonl")
    assert ([getattr(each, field) for each in marks], unreadable) == ([{"format": "0a1b"}] * 2, [])


def test_a_torn_line_is_reported_and_spoils_no_other(file, tmp_path, studio):
    file.write_bytes(file.read_bytes()[:-30])
    status, _, error = studio("mark", tmp_path, "ann", "essay", 9, "--by", "ana")
    assert (status, scores(tmp_path)) == (0, [24, 15])
    for told in (error, published(tmp_path)["notices"][0], (tmp_path / "overview.html").read_text("utf-8")):
        assert "marks/ana.jsonl, line 3, is not a whole mark" in told


def test_a_conflicted_copy_is_read(file, tmp_path):
    before = file.read_bytes()
    mark(tmp_path, "bob", 9)
    file.rename(file.with_name("ana (conflicted copy 2030-01-01).jsonl"))
    file.write_bytes(before)
    file.with_name("README.md").write_text("Our marks.\n", "utf-8")
    assert (scores(tmp_path), current_notices(tmp_path)) == ([22, 24], [])


def test_a_wrong_clock_changes_nothing(file, tmp_path):
    lines = [json.loads(line) for line in file.read_text("ascii").splitlines()]
    lines[1]["time"] = "1999-01-01T00:00:00+00:00"
    file.write_text("".join(json.dumps(line) + "\n" for line in lines), "ascii")
    assert scores(tmp_path) == [22, 20]


@pytest.mark.needs("git")
def test_one_markers_two_branches_merge_in_git(file, tmp_path):
    def git(*words):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.test"]
        subprocess.run(["git", *identity, *words], cwd=file.parent, check=True, capture_output=True)

    for words in (["init", "-b", "one"], ["add", "."], ["commit", "-m", "Start"], ["branch", "two"]):
        git(*words)
    for branch, student in (("one", "ann"), ("two", "bob")):
        git("checkout", branch)
        mark(tmp_path, student, 10)
        git("commit", "-am", "Mark")
    git("merge", "one", "-m", "Merge")
    assert (scores(tmp_path), current_notices(tmp_path)) == ([25, 25], [])


def test_a_mark_that_does_not_reach_the_disk_is_not_confirmed(file, tmp_path, studio, monkeypatch):
    before = file.read_bytes()
    monkeypatch.setattr(os, "fsync", disk_is_full)
    status, printed, error = studio("mark", tmp_path, "ann", "essay", 1, "--by", "ana")
    assert (status, printed, file.read_bytes()) == (2, "", before)
    assert "not saved" in error


def test_a_saved_mark_is_published_once_there_is_room(file, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(publishing, "write_atomically", disk_is_full)
        assert "The mark is saved" in mark(tmp_path, "ann", 1).warning
    assert standing(tmp_path, "ann")[0] == 22
    assert scores(tmp_path)[0] == standing(tmp_path, "ann")[0] == 16


def test_the_marks_alone_rebuild_the_grades(file, tmp_path_factory):
    fresh = tmp_path_factory.mktemp("fresh")
    shutil.copytree(file.parent, fresh / "marks")
    grade(fresh, ["ann", "bob"])
    assert standing(fresh, "ann")[0] == 22


def test_a_newer_format_is_refused():
    with pytest.raises(StudioError, match=r"line 1, is in format 3.*Upgrade"):
        parse_marks(json.dumps(LINE | {"format": 3}).encode(), "ana.jsonl")


@pytest.mark.parametrize(
    "change", [{"points": value} for value in (float("nan"), -1, 11, True, "7")] + [{"replaces": [[]]}, {"by": None}]
)
def test_an_edited_line_with_an_impossible_value_is_unreadable(change):
    marks, unreadable = parse_marks(json.dumps(LINE | change).encode(), "ana.jsonl")
    assert (marks, len(unreadable)) == ([], 1)


@given(st.text(), st.text(), st.integers(1, 150))
def test_a_mark_is_read_whatever_its_comment_and_its_neighbours(comment, junk, cut):
    line = json.dumps(LINE | {"comment": comment + '{"format": 1'})
    marks, unreadable = parse_marks(f"{line[:cut]}{line}\n{junk}".encode(), "ana.jsonl")
    assert [mark.comment for mark in marks] == [comment + '{"format": 1']
    assert unreadable


@given(st.binary())
def test_any_bytes_are_survived(data):
    assert parse_marks(data, "ana.jsonl")[0] == []


def test_a_full_disk_leaves_no_empty_merge_rule(tmp_path, monkeypatch):
    grade(tmp_path, ["ann"])
    with monkeypatch.context() as full:
        full.setattr(Path, "replace", disk_is_full)
        with pytest.raises(StudioError, match="No space left"):
            mark(tmp_path, "ann", 3)
    assert list((tmp_path / "marks").iterdir()) == []
    mark(tmp_path, "ann", 3)
    assert "merge=union" in (tmp_path / "marks/.gitattributes").read_text("ascii")
