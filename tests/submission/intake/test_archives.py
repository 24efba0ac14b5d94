import bz2
import gzip
import lzma
import multiprocessing
import random
import struct
import tarfile
import tracemalloc
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from studio.base import limits
from studio.model.submission import Part
from studio.submission.intake import read_submission
from studio.submission.intake.names import tidy
from studio.submission.intake.zips import close_shared_zips, shared_zip
from tests.submission.intake.packing import WORK, tarred, under, written, zipped

ZIP_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA)
ARCHIVES = {f"zip-{method}": zipped(WORK, method) for method in ZIP_METHODS}
ARCHIVES |= {f"tar-{compression}": tarred(WORK, compression) for compression in ("", "gz", "bz2", "xz")}
NOISE = random.Random(1).randbytes(50_000)


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("archives") / "handed-in.bin"

    def read_bytes(data, name=""):
        path.write_bytes(data)
        return read_submission([Part(name, path)])

    return read_bytes


def reasons(submission):
    return {skip.name: skip.reason for skip in submission.skipped}


def patched(data, offset, value):
    """Changes a field in the directory record of a zip's last member."""
    place = data.rindex(b"PK\x01\x02") + offset
    return data[:place] + value + data[place + len(value) :]


@pytest.mark.parametrize("kind", ARCHIVES)
def test_archives_are_known_by_content(read, kind):
    assert read(ARCHIVES[kind]).files == WORK
    assert read(ARCHIVES[kind], "my work").files == under("my work/", WORK)


@pytest.mark.parametrize("module", [gzip, bz2, lzma])
def test_one_compressed_file(read, module):
    assert read(zipped({"run.jsonl.gz": module.compress(b"{}\n")})).files == {"run.jsonl.gz/run.jsonl": b"{}\n"}


def test_documents_and_zstd_stay_whole(read):
    files = {
        "renamed": zipped({"[Content_Types].xml": b"", "word/document.xml": b""}),
        "damaged.docx": zipped(WORK)[:80],
        "run.zst": b"\x28\xb5\x2f\xfd...",
        "not-really.zip": b"text",
    }
    assert read(zipped(files)).files == files


def test_an_unread_kind_of_archive_says_so(read):
    assert "RAR" in reasons(read(b"Rar!\x1a\x07\x00", "a.rar"))["a.rar"]


@pytest.mark.parametrize("encoded", ["café".encode(), "café".encode("cp437"), "cafe\u0301".encode()])
def test_names_without_the_utf8_flag(read, encoded):
    stand_in = "Q" * len(encoded)
    assert list(read(zipped({f"dir\\{stand_in}": b""}).replace(stand_in.encode(), encoded)).files) == ["dir/café"]


def test_the_unicode_path_field(read):
    info, name = zipfile.ZipInfo("__.md"), "報告.md".encode()
    info.extra = struct.pack("<HHBI", 0x7075, 5 + len(name), 1, 0) + name
    assert list(read(zipped([(info, b"")])).files) == ["報告.md"]


def test_climbing_and_repeated_names_stay_inside_and_lose_nothing(read):
    members = [
        ("a.py", b"old"),
        ("a.py", b"new"),
        ("b", b"1"),
        ("b", b"1"),
        ("../b", b"2"),
        ("C:\\c", b""),
        ("/d", b""),
    ]
    files = read(zipped(members)).files
    assert (files["a.py"], files["b"]) == (b"new", b"1")
    assert sorted(files.values()) == [b"", b"", b"1", b"2", b"new", b"old"]
    assert {"c", "d"} < set(files)


def test_links_and_devices_in_archives(read):
    link = zipfile.ZipInfo("link")
    link.external_attr = 0o120777 << 16
    assert "link" in reasons(read(zipped([(link, b"notes.md")])))["link"]
    extra = [tarfile.TarInfo(name) for name in ("soft", "hard", "pipe")]
    for info, kind in zip(extra, (tarfile.SYMTYPE, tarfile.LNKTYPE, tarfile.FIFOTYPE), strict=True):
        info.type, info.linkname = kind, "notes.md"
    submission = read(tarred(WORK, extra=extra))
    assert (submission.files, set(reasons(submission))) == (WORK, {"soft", "hard", "pipe"})


@pytest.mark.parametrize(
    ("offset", "value", "reason"),
    [(8, b"\x01\x00", "encrypted"), (10, b"\x09\x00", "method 9"), (16, b"oops", "damaged"), (27, b"\x7f", "larger")],
)
def test_one_bad_member_leaves_the_rest(read, offset, value, reason):
    submission = read(patched(zipped(WORK | {"bad": b"data"}), offset, value))
    assert submission.files == WORK
    assert reason in reasons(submission)["bad"]


@pytest.mark.parametrize("method", ZIP_METHODS[1:])
def test_an_understated_size_is_never_expanded(read, method):
    data = patched(zipped({"bomb": bytes(24 * limits.MB)}, method), 24, struct.pack("<I", 10))
    tracemalloc.start()
    submission = read(data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert "damaged" in reasons(submission)["bomb"]
    assert peak < 16 * limits.MB


def test_a_compressed_file_stops_at_the_limit(read, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 20_000)
    submission = read(zipped(WORK | {"bomb.gz": gzip.compress(bytes(5 * limits.MB))}))
    assert submission.files == WORK
    assert "when unpacked" in reasons(submission)["bomb.gz"]


def test_a_large_archive_on_disk_is_opened_in_place(read, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 1000)
    assert read(zipped(WORK | {".venv/big": NOISE})).files == WORK


def test_nesting_is_limited(read):
    data = zipped(WORK)
    for _ in range(limits.ARCHIVE_DEPTH - 1):
        data = zipped({"in": data})
    assert len(read(data).files) == len(WORK)
    assert "nested more than" in read(zipped({"in": data})).skipped[0].reason


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_entries_are_limited(read, monkeypatch, pack):
    monkeypatch.setattr(limits, "ARCHIVE_ENTRIES", 20)
    assert "limit of 20 entries" in reasons(read(pack({str(n): b"" for n in range(21)}), "a"))["a"]


def test_a_torn_archive(read):
    assert "damaged" in reasons(read(zipped(WORK)[:150], "a.zip"))["a.zip"]
    submission = read(tarred(WORK | {"last": NOISE})[:-9000])
    assert submission.files == WORK
    assert "cut short" in reasons(submission)["last"]


def test_members_of_a_class_zip_are_read_alike_by_workers(tmp_path):
    members = {f"s{n}/{name}": data + NOISE[: 500 * n] for n in range(30) for name, data in WORK.items()}
    path = written(tmp_path, {"class.zip": zipped(members)}) / "class.zip"
    jobs = [[Part("", path, f"s{n}/")] for n in range(30)]
    expected = [read_submission(parts) for parts in jobs]
    assert expected[1].files["notes.md"] == WORK["notes.md"] + NOISE[:500]
    assert shared_zip(path) is shared_zip(path)
    for method in {"fork", "spawn"}.intersection(multiprocessing.get_all_start_methods()):
        with multiprocessing.get_context(method).Pool(2) as pool:
            assert pool.map(read_submission, jobs, chunksize=1) == expected
    close_shared_zips()


@given(st.sampled_from(sorted(ARCHIVES)), st.lists(st.tuples(st.integers(0, 3000), st.integers(0, 255)), max_size=6))
def test_damage_never_raises(read, kind, changes):
    data = bytearray(ARCHIVES[kind])
    for place, value in changes:
        data[place % len(data)] = value
    assert all(name == tidy(name) for name in read(bytes(data)).files)


@given(st.text(st.sampled_from("ab./\\:C é\u0301\udce9\ud800")))
def test_a_tidy_name_cannot_climb_and_can_be_encoded(name):
    tidied = tidy(name).encode("utf-8")
    assert not tidied or {b"", b".", b".."}.isdisjoint(tidied.split(b"/"))
