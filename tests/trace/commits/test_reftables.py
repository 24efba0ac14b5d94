import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from studio.trace.commits.reftables import read_reftables
from tests.repositories import Repo, raw_files

HEADER = b"REFT\1\0\x10\0" + bytes(16)


def table(records):
    block = records + b"\0\0\x1c\0\1"
    return HEADER + b"r" + (len(HEADER) + 4 + len(block)).to_bytes(3, "big") + block + HEADER + bytes(44)


def stack(*tables):
    files = {f"reftable/{number}.ref": data for number, data in enumerate(tables)}
    return files | {"reftable/tables.list": "\n".join(name.removeprefix("reftable/") for name in files).encode()}


def test_a_later_table_overrides_an_earlier_one():
    first = table(b"\0\x23HEAD\0\x0crefs/heads/a" + b"\0\x61refs/heads/a\0" + b"\1" * 20 + b"\x0b\x09b\0" + b"\2" * 20)
    refs = read_reftables(stack(first, table(b"\0\x60refs/heads/b\0")))
    assert refs == {"HEAD": "ref: refs/heads/a", "refs/heads/a": "01" * 20, "refs/heads/b": ""}
    assert read_reftables(stack(first, first[:-1])) == {}


@given(st.binary(max_size=40))
def test_nonsense_does_not_crash(records):
    assert all(isinstance(target, str) for target in read_reftables(stack(table(records))).values())


@pytest.mark.parametrize("algorithm", ["sha1", "sha256"])
def test_what_git_writes(tmp_path, algorithm):
    try:
        repo = Repo(tmp_path, "--ref-format=reftable", f"--object-format={algorithm}")
    except subprocess.CalledProcessError:
        pytest.skip("needs git 2.45 or later")
    first = repo.commit("a")
    repo.git("tag", "-a", "v1", "-m", "One")
    for number in range(60):  # More than fill a block.
        repo.git("branch", f"{number}-{'long' * 20}")
    repo.git("checkout", "-qb", "dropped")
    repo.commit("b")
    repo.git("checkout", "-q", "main")
    repo.git("pack-refs")
    repo.git("branch", "-D", "dropped")
    last = repo.commit("c")
    listed = dict(reversed(line.split()) for line in repo.git("show-ref").split("\n"))
    found = read_reftables(raw_files(tmp_path / ".git"))
    assert {name: target for name, target in found.items() if target} == listed | {"HEAD": "ref: refs/heads/main"}
    history = repo.history()
    assert ([commit.hash for commit in history.commits], history.head.hash, history.gaps) == ([first, last], last, [])
