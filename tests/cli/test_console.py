import os
import shlex
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from studio.base.quoting import shell_word
from studio.cli.console import say_wrapped
from tests.drafts import KEY


@pytest.mark.parametrize(
    ("path", "typed"),
    [
        ("week-1", "week-1"),
        ("Zoë", "Zoë"),
        ("my course", '"my course"'),
        (r"C:\Users\Sam\lab", r'"C:\Users\Sam\lab"'),
        ("Sam's R&D", '"Sam\'s R&D"'),
        ("Sam's $5", "'Sam''s $5'"),
        ("-lab", "./-lab"),
    ],
)
def test_a_path_is_quoted_as_windows_shells_want_it(path, typed):
    assert shell_word(path, windows=True) == typed


@given(st.text(min_size=1).filter(lambda text: text[0] not in "-~"))
def test_a_posix_shell_reads_the_path_back(path):
    assert shlex.split(shell_word(path, windows=False)) == [path]


def test_wrapping_splits_no_command_and_hides_keys(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "50")
    say_wrapped(f"{'word ' * 8}`studio show LOG --trace` {KEY}", lead="1. ")
    out = capsys.readouterr().out
    assert "\n   `studio show LOG --trace`" in out
    assert KEY[:30] not in out


def test_redirected_output_is_utf8_whatever_the_locale(tmp_path):
    command = [sys.executable, "-m", "studio", "init", tmp_path / "Zoë 中"]
    done = subprocess.run(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, capture_output=True, check=True)
    assert "Zoë 中".encode() in done.stdout


def test_submit_suggests_pack(studio):
    status, _, error = studio("submit")
    assert (status, "`studio pack`" in error) == (2, True)
