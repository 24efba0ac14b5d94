import io
import tarfile
import zipfile

import pytest
import zstandard

from studio.base import limits
from studio.base.errors import StudioError
from studio.submission.opening import open_capture
from studio.trace.readers import read_captures
from tests.trace.readers.logs import fixture, hidden, read, runs


def refusal(data):
    captures = read_captures({"log": data})
    assert not captures.sessions
    return captures.refused[0].reason


def test_only_logs_are_consumed_whatever_their_names():
    files = {
        "a.py": fixture("dsh.jsonl"),
        "session.jsonl": b"print(1)\n",
        "p.json": b'{"name": "x"}',
        "b": b"\0\1",
        "e": b"",
    }
    captures = read_captures(files)
    assert (captures.files, captures.refused) == ({"a.py"}, [])


@pytest.mark.parametrize("quoted", [1, 3, 12])
def test_a_write_up_that_quotes_log_lines_is_not_a_log(quoted):
    lines = b"".join(fixture("codex.jsonl").splitlines(keepends=True)[:quoted])
    write_up = b"# My report\n\nThe log starts like this:\n\n" + lines + b"\n## Decision\n\nI accept it.\n"
    captures = read_captures({"A1.md": write_up})
    assert (captures.sessions, captures.refused) == ([], [])


def test_page_clutter_around_the_rows_keeps_physical_line_numbers():
    session = read(b"55 lines\n10 KiB\n" + fixture("dsh.jsonl").replace(b"\n", b"\n|\n|\n"))
    result = next(session.calls()).result
    assert "AssertionError" in session.lines["log"][result.span.line - 1]
    assert not hidden(session)


def test_a_line_separator_inside_a_string_does_not_shift_lines():
    data = fixture("dsh.jsonl")
    assert len(read(data.replace(b"Work only", "Work\u2028only".encode())).lines["log"]) == data.count(b"\n")


def test_a_cut_off_document_is_refused_with_its_cause():
    assert "cut off" in refusal(fixture("opencode.json")[:9000])


def test_a_torn_zstd_frame_keeps_the_frames_before_it():
    data = fixture("dsh.jsonl")
    last = data.rindex(b"\n", 0, -1) + 1
    assert runs(read(zstandard.compress(data[:last]) + zstandard.compress(data[last:])[:-6])) == runs(read(data))


def test_input_past_a_limit_is_refused(monkeypatch):
    log = fixture("dsh.jsonl")
    assert "levels deep" in refusal(log + b'{"a":' * 201 + b"1" + b"}" * 201)
    assert read(log + b'{"a": "' + b"[" * 5000 + b'"}')
    monkeypatch.setattr(limits, "LOG_LINE_BYTES", 100)
    assert "line longer" in refusal(log)
    monkeypatch.setattr(limits, "LOG_BYTES", 5000)
    assert "limit" in refusal(log)
    assert "limit" in refusal(zstandard.compress(b" " * 1_000_000))


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("dsh.jsonl", b'"version":4', b'"version":5'),
        ("course-session.jsonl", b'"format_version":1', b'"format_version":2'),
        ("atif.json", b"ATIF-v1.7", b"ATIF-v2.0"),
    ],
)
def test_a_newer_format_is_refused(name, old, new):
    assert "update it" in refusal(fixture(name).replace(old, new, 1))


def test_archives_are_opened(tmp_path):
    data = fixture("dsh.jsonl")
    with zipfile.ZipFile(tmp_path / "export.zip", "w") as archive:
        archive.writestr("session.v4.jsonl", data)
    with tarfile.open(tmp_path / "export.tgz", "w:gz") as tar:
        member = tarfile.TarInfo("logs/one")
        member.size = len(data)
        tar.addfile(member, io.BytesIO(data))
    assert open_capture(tmp_path / "export.zip").file == "export.zip/session.v4.jsonl"
    assert open_capture(tmp_path / "export.tgz").request_count == 5
    (tmp_path / "torn.zip").write_bytes((tmp_path / "export.zip").read_bytes()[:200])
    with pytest.raises(StudioError, match="damaged"):
        open_capture(tmp_path / "torn.zip")


def test_an_archive_cannot_swell(tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "bomb.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a", b"0" * 1_000_000)
    monkeypatch.setattr(limits, "FILE_BYTES", 100_000)
    with pytest.raises(StudioError, match="larger than the limit"):
        open_capture(tmp_path / "bomb.zip")


def test_a_file_that_is_no_capture_gets_the_list_of_forms(tmp_path):
    (tmp_path / "notes.txt").write_text("milk, eggs\n", encoding="utf-8")
    with pytest.raises(StudioError, match="Codex rollouts"):
        open_capture(tmp_path / "notes.txt")
    with pytest.raises(StudioError, match="is a folder"):
        open_capture(tmp_path)
