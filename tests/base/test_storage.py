import os
import subprocess
import sys
from pathlib import Path

import pytest

from studio.base.storage import PARTIAL_SUFFIX, write_atomically

KILLED = """
import os, pathlib, sys
from studio.base.storage import replacing
with replacing(pathlib.Path(sys.argv[1]), durable=True) as stream:
    stream.write(bytes(100_000))
    os._exit(9)
"""


def test_a_killed_writer_leaves_the_old_file_and_on_linux_nothing_else(tmp_path):
    write_atomically(tmp_path / "a.zip", "old")
    assert subprocess.run([sys.executable, "-c", KILLED, tmp_path / "a.zip"], check=False).returncode == 9
    assert (tmp_path / "a.zip").read_text() == "old"
    assert sys.platform != "linux" or list(tmp_path.iterdir()) == [tmp_path / "a.zip"]


@pytest.mark.parametrize("lacking", ["O_TMPFILE", "link"])
def test_elsewhere_the_next_writer_clears_up(tmp_path, monkeypatch, lacking):
    def refuse(*_, **__):
        raise OSError

    monkeypatch.setattr(os, lacking, refuse if lacking == "link" else 0, raising=False)
    abandoned, in_use = tmp_path / f".1-a.zip{PARTIAL_SUFFIX}", tmp_path / f".2-b.zip{PARTIAL_SUFFIX}"
    abandoned.touch()
    in_use.touch()
    os.utime(abandoned, (0, 0))
    write_atomically(tmp_path / "a.zip", "new", durable=True)
    assert (tmp_path / "a.zip").read_text() == "new"
    assert set(tmp_path.iterdir()) == {in_use, tmp_path / "a.zip"}


@pytest.mark.parametrize(("refusals", "kept"), [(2, "new"), (99, "old")])
def test_a_file_that_windows_holds_open_is_waited_for_and_then_named(tmp_path, monkeypatch, refusals, kept):
    def replace(path, target, original=Path.replace):
        if next(left, None):
            raise PermissionError(13, "Access is denied")
        return original(path, target)

    target, left, said = tmp_path / "a.zip", iter([True] * refusals), ""
    target.write_text("old")
    monkeypatch.setattr(Path, "replace", replace)
    try:
        write_atomically(target, "new")
    except PermissionError as error:
        said = f"{error.filename}: {error.strerror}"
    assert [path.read_text() for path in tmp_path.iterdir()] == [kept]
    assert (str(target) in said and "close it" in said) == (kept == "old")
