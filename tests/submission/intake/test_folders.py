import os
import sys

import pytest

from studio.base import limits
from studio.model.submission import Part
from studio.submission.intake import read_submission
from tests.submission.intake.packing import WORK, tarred, under, written, zipped

CLUTTER = dict.fromkeys(
    (
        *(".git/config", ".venv/lib/a.py", "node_modules/b/index.js", "__pycache__/solution.pyc", "__MACOSX/a"),
        *("._notes.md", "evidence/.DS_Store", "~$notes.docx", ".~lock.notes.odt#", ".1-2-run.jsonl.studio-partial"),
        *("myenv/pyvenv.cfg", "myenv/Lib/c.py", "myenv/Scripts/python.exe", "conda/conda-meta/history", "conda/bin/d"),
    ),
    b"x",
)
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs links and pipes")


def read(folder):
    return read_submission([Part("", folder)])


@pytest.mark.parametrize("pack", [None, zipped, tarred])
def test_clutter_is_dropped_unlisted_and_other_hidden_files_are_kept(tmp_path, pack):
    kept = WORK | {".env": b"A=1", "env/settings.py": b"", "lib/helper.py": b""}
    written(tmp_path, {"a": pack(kept | CLUTTER)} if pack else under("a/", kept | CLUTTER))
    submission = read(tmp_path / "a")
    assert list(submission.files.items()) == sorted(kept.items())
    assert submission.skipped == []


@pytest.mark.parametrize("pack", [None, zipped])
def test_a_draft_that_is_itself_an_environment_keeps_its_work(tmp_path, pack):
    files = WORK | {"pyvenv.cfg": b"", "bin/activate": b"", "lib/python3/a.py": b""}
    written(tmp_path, {"a": pack(files)} if pack else under("a/", files))
    assert read(tmp_path / "a").files == WORK


@posix_only
def test_links_and_pipes_are_listed_and_never_opened(tmp_path):
    outside = written(tmp_path / "outside", {"answers.txt": b"private"})
    draft = written(tmp_path / "draft", WORK)
    (draft / "file-link").symlink_to(outside / "answers.txt")
    (draft / "folder-link").symlink_to(outside)
    os.mkfifo(draft / "pipe")
    submission = read(draft)
    assert submission.files == WORK
    assert {skip.name: "link" in skip.reason for skip in submission.skipped} == {
        "file-link": True,
        "folder-link": True,
        "pipe": False,
    }
    assert read(draft / "folder-link").files == {}
    assert read_submission([Part("a", draft / "pipe", "member")]).skipped[0].reason == "is not a regular file"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_names_that_are_not_utf8_or_not_composed(tmp_path):
    written(tmp_path, {os.fsdecode(b"caf\xe9.md"): b"1", "zoe\u0308.md": b"2"})
    assert read(tmp_path).files == {"café.md": b"1", "zoë.md": b"2"}


def test_parts_are_read_under_their_names_and_a_clash_loses_nothing(tmp_path):
    written(tmp_path, {"one": b"1", "two": b"2", "folder/three": b"3"})
    parts = [Part("a.py", tmp_path / "one"), Part("a.py", tmp_path / "two"), Part("sub", tmp_path / "folder")]
    assert read_submission(parts).files == {"a (2).py": b"2", "a.py": b"1", "sub/three": b"3"}


def test_a_part_that_has_gone_is_listed(tmp_path):
    (skip,) = read(tmp_path / "gone").skipped
    assert (skip.name, skip.reason[:17]) == ("gone", "could not be read")


def test_the_file_limit_cuts_off_the_crowd_and_not_the_work(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "SUBMISSION_FILES", 10)
    submission = read(written(tmp_path, WORK | {f"a-data/{n}.csv": b"" for n in range(150)}))
    assert len(submission.files) == 10
    assert WORK.items() <= submission.files.items()
    assert "limit of 10 files" in submission.skipped[0].reason
    assert submission.skipped[-1].reason == "was not read, nor were 42 more files"


def test_the_size_limits(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 1000)
    monkeypatch.setattr(limits, "SUBMISSION_BYTES", 1500)
    submission = read(written(tmp_path, WORK | {"huge": bytes(1001), "big": bytes(800), "bigger": bytes(900)}))
    assert set(submission.files) == {*WORK, "big"}
    reasons = {skip.name: skip.reason for skip in submission.skipped}
    assert "larger than the limit" in reasons["huge"]
    assert "past its limit" in reasons["bigger"]
