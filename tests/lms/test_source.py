import errno
import sys
import tempfile
import zipfile

import pytest

from studio.base.errors import StudioError
from tests.lms.course import opened, saved
from tests.submission.intake.packing import WORK, tarred, under, written, zipped

CLASS = under("ann/", WORK) | {"bo.zip": zipped(WORK), "007.tar.gz": tarred(WORK)}
EXPECTED = {"007": WORK, "ann": WORK, "bo": WORK}
CANVAS = {"annlee_201_9001_a.py": b"1", "bowu_202_9002_a.py": b"2"}


@pytest.mark.parametrize(
    "layout",
    [
        under("source/", CLASS),
        under("source/course/week 1/", CLASS | {"README.md": b"", ".github/x": b""}),
        {"source": zipped(under("class/", CLASS) | {"__MACOSX/class/._ann": b""})},
        {"source": tarred(under("./class/", CLASS))},
        {"source": tarred(CLASS, "")},
        {"source": zipped({"again.zip": zipped(CLASS)})},
        {"source/class.zip": zipped(CLASS)},
    ],
)
def test_a_class_however_wrapped_leaves_no_scratch_files(tmp_path, monkeypatch, layout):
    monkeypatch.setattr(tempfile, "tempdir", str(written(tmp_path / "scratch", {})))
    found, files = opened(written(tmp_path, layout) / "source")
    assert (found.lms, found.unmatched, found.notes) == (None, [], [])
    assert list(files.items()) == list(EXPECTED.items())
    assert list((tmp_path / "scratch").iterdir()) == []


def test_empty_and_damaged_submissions_get_entries_and_loose_files_are_listed(tmp_path):
    written(tmp_path, CLASS | {"torn.zip": zipped(WORK)[:99], "helper.py": b"", "todo.txt": b""})
    (tmp_path / "empty").mkdir()
    found, files = opened(tmp_path)
    assert files == EXPECTED | {"empty": {}, "torn": {}}
    assert found.unmatched == ["helper.py", "todo.txt"]


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_a_student_with_only_clutter_in_an_archive_still_gets_an_entry(tmp_path, pack):
    written(tmp_path, {"source": pack(CLASS | {"cy/.git/HEAD": b""})})
    assert opened(tmp_path / "source")[1] == EXPECTED | {"cy": {}}


def test_a_folder_beside_an_archive_of_its_name(tmp_path):
    found, files = opened(written(tmp_path, under("a/", WORK) | {"a.zip": zipped({"b.py": b""})}))
    assert files == {"a": WORK, "a.zip": {"b.py": b""}}
    assert "graded as a.zip" in found.notes[0]


def test_out_and_the_roster_are_no_submissions(tmp_path):
    written(
        tmp_path,
        CLASS | {"out/grades.json": b"", "ann/out/grades.json": b"", "old/run.json": b"", "old/.published.json": b""},
    )
    found, files = opened(tmp_path, saved(tmp_path, "id\nann\nbo\n007\n"), ignore=tmp_path / "ann/out")
    assert (files, found.unmatched) == (EXPECTED | {"out": {"grades.json": b""}}, ["out"])
    assert "out" not in opened(tmp_path, ignore=tmp_path / "out")[1]


@pytest.mark.parametrize(
    "files",
    [
        WORK,
        WORK | {"check.py": b"", "old/solution.py": b"", "backup/solution.py": b""},
        {"notes.md": b"", "draft/solution.py": b""},
        {"draft/solution.py": b"", "draft/notes.md": b"", "evidence/run.jsonl": b""},
        {"notes.md": b"", "run.txt": b""},
        WORK | {"run_2026_10_09.jsonl": b""},
    ],
)
def test_one_submission_is_recognised_alone_or_as_a_class_of_one(tmp_path, files):
    written(tmp_path, under("class/ann/", files) | {"ann.zip": zipped(files), "zips/ann.zip": zipped(files)})
    for source in ("class/ann", "ann.zip", "class", "zips"):
        found, contents = opened(tmp_path / source)
        assert contents == {"ann": files}
        assert bool(found.notes) == source.startswith(("class/", "ann"))


def test_a_class_of_one_is_named_for_its_outer_folder(tmp_path):
    assert list(opened(written(tmp_path, under("ann/course/draft/", WORK)))[1]) == ["ann"]


def test_students_with_little_are_still_a_class(tmp_path):
    assert list(opened(written(tmp_path, {"ann/a.py": b"", "bo/notes.md": b""}))[1]) == ["ann", "bo"]


def test_a_download_in_a_folder_with_its_roster(tmp_path):
    found, files = opened(written(tmp_path, {"submissions.zip": zipped(CANVAS), "grades.csv": b""}))
    assert (found.lms, list(files)) == ("canvas", ["201", "202"])


@pytest.mark.skipif(sys.platform == "win32", reason="needs links")
def test_only_the_source_itself_may_be_a_link(tmp_path):
    written(tmp_path / "class", CLASS)
    (tmp_path / "class/linked").symlink_to(tmp_path / "class/ann")
    (tmp_path / "source").symlink_to(tmp_path / "class")
    assert opened(tmp_path / "source")[1] == EXPECTED | {"linked": {}}


@pytest.mark.parametrize(
    ("layout", "message"),
    [
        ({}, "does not exist"),
        ({"source": b"id,name\n"}, "not a folder, a zip or a tar"),
        ({"source": zipped(CLASS)[:-40]}, "damaged"),
        ({"source": tarred(CLASS)[:-40]}, "damaged"),
        ({"source/.DS_Store": b""}, "holds no submissions"),
        ({"source/part1.zip": zipped(CANVAS), "source/part2.zip": zipped(CANVAS)}, "whole Canvas download"),
    ],
)
def test_an_unusable_source_is_refused(tmp_path, layout, message):
    with pytest.raises(StudioError, match=message):
        opened(written(tmp_path, layout) / "source")


def test_cloned_repositories_join_on_the_login(tmp_path):
    clones = {
        f"lab-1-submissions/lab-1-{login}/{name}": b""
        for login in ("ann-lee", "Lee", "x")
        for name in (".git/HEAD", "a.py")
    }
    roster = saved(tmp_path, "github_username,Name,SID\nann-lee,Ann Lee,1\nlee,Bo Lee,2\ncy,Cy Absent,3\n")
    found, files = opened(written(tmp_path / "clones", clones), roster)
    assert {entry.id: entry.name for entry in found.entries} == {
        "lab-1-ann-lee": "Ann Lee",
        "lab-1-Lee": "Bo Lee",
        "lab-1-x": "lab-1-x",
    }
    assert (found.missing, found.unmatched) == ([{"id": "3", "name": "Cy Absent"}], ["lab-1-x"])
    assert files["lab-1-x"] == {"a.py": b""}


@pytest.mark.parametrize("name", ["source", "source/class.tar.gz"])
def test_a_full_scratch_disk_is_named_and_the_class_is_not_taken_for_one_student(tmp_path, monkeypatch, name):
    def disk_is_full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    written(tmp_path, {name: tarred(CLASS)})
    monkeypatch.setattr(zipfile.ZipFile, "writestr", disk_is_full)
    with pytest.raises(StudioError, match=r"No space left on device.*TMPDIR"):
        opened(tmp_path / "source")
