import hashlib
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from studio.base import limits
from studio.trace.commits import read_history
from tests.repositories import Repo, raw_files

LONG = "".join(f"line {number}\n" for number in range(300))
LOG = [("Start", ["a.txt", "src/b.txt"]), ("Extend", ["a.txt"]), ("Again", ["a.txt"])]


def filled(path, *options):
    repo = Repo(path, *options)
    repo.commit({"a.txt": LONG, "src/b.txt": "b\n"}, "Start")
    repo.commit({"a.txt": LONG + "more\n"}, "Extend")
    repo.commit({"a.txt": LONG + "most\n"}, "Again")
    return repo


def head_files(history):
    return {path: history.content(version) for path, version in history.head_versions.items() if version.is_file}


@pytest.fixture
def repo(tmp_path):
    return filled(tmp_path / "work")


@pytest.fixture(scope="module")
def bundle(tmp_path_factory):
    repo = filled(tmp_path_factory.mktemp("bundled"))
    repo.git("bundle", "create", "-q", "b", "--all")
    return (repo.path / "b").read_bytes()


def log(history):
    return [(commit.subject, [change.path for change in commit.changes]) for commit in history.commits]


def loose(kind, data):
    whole = f"{kind} {len(data)}\0".encode() + data
    name = hashlib.sha1(whole).hexdigest()
    return name, {f".git/objects/{name[:2]}/{name[2:]}": zlib.compress(whole)}


@pytest.mark.parametrize("algorithm", ["sha1", "sha256"])
@pytest.mark.parametrize("form", ["loose", "packed", "deltas by hash", "bare", "bundle"])
def test_every_form_gives_the_same_history(tmp_path, form, algorithm):
    repo, other = filled(tmp_path / "work", f"--object-format={algorithm}"), tmp_path / "other"
    other.mkdir()
    words = {
        "loose": ["status"],
        "packed": ["gc", "-q"],
        "deltas by hash": ["-c", "repack.useDeltaBaseOffset=false", "repack", "-adq"],
        "bare": ["clone", "-q", "--bare", ".", other / "work.git"],
        "bundle": ["bundle", "create", "-q", other / "any name", "main"],
    }
    repo.git(*words[form])
    history = read_history(raw_files(other) or raw_files(repo.path))
    assert log(history) == LOG
    assert history.head.hash == repo.git("rev-parse", "HEAD")
    assert head_files(history) == {"a.txt": (LONG + "most\n").encode(), "src/b.txt": b"b\n"}
    assert history.gaps == []
    assert history.has_work_tree == (form not in ("bare", "bundle"))


def test_without_a_repository_there_is_no_history():
    assert read_history({"notes.txt": b"hello"}) is None


def test_a_repository_without_commits_is_whole(tmp_path):
    history = Repo(tmp_path).history()
    assert (history.commits, history.whole) == ([], True)


def test_branches_and_tags_count_but_the_stash_and_checkpoints_do_not(repo):
    for ref in ("refs/heads/side", "refs/agent/checkpoint", "refs/stash", "tag"):
        repo.git("checkout", "-q", "--detach", "main")
        repo.commit("c.txt", ref)
        repo.git(*(["tag", "-a", "v1", "-m", "One"] if ref == "tag" else ["update-ref", ref, "HEAD"]))
    repo.git("checkout", "-q", "main")
    assert [subject for subject, _ in log(repo.history())[3:]] == ["refs/heads/side", "tag"]


def test_a_merge_edits_only_what_no_parent_brought(repo):
    repo.git("checkout", "-qb", "side")
    repo.commit({"a.txt": "top\n" + LONG + "most\n", "side.txt": ""})
    repo.git("checkout", "-q", "main")
    repo.commit({"a.txt": LONG + "end\n"})
    repo.git("merge", "-q", "--no-commit", "side")
    repo.commit("slipped-in.txt", "Merge")
    assert log(repo.history())[-1] == ("Merge", ["slipped-in.txt"])


def test_replace_refs_grafts_and_the_shallow_list_hide_nothing(repo):
    head = repo.git("rev-parse", "HEAD")
    repo.git("replace", "--graft", head)
    repo.write({".git/info/grafts": head, ".git/shallow": head})
    assert log(repo.history()) == LOG


def test_an_object_that_does_not_match_its_name_is_missing(repo):
    first = repo.git("rev-parse", "HEAD~2")
    raw = raw_files(repo.path)
    name = f".git/objects/{first[:2]}/{first[2:]}"
    raw[name] = zlib.compress(zlib.decompress(raw[name]).replace(b"Start", b"Faked"))
    history = read_history(raw)
    assert history.find(first) == []
    assert [commit.subject for commit in history.commits] == ["Extend", "Again"]
    assert history.gaps == ["commits missing from the repository"]


def test_a_shallow_clone_says_so(repo, tmp_path):
    repo.git("clone", "-q", "--depth=1", repo.path.as_uri(), tmp_path / "shallow")
    history = read_history(raw_files(tmp_path / "shallow"))
    assert history.gaps == ["the commits that a shallow clone leaves out"]
    assert history.head.changes is None
    assert "src/b.txt" in head_files(history)


def test_lost_branches_are_a_gap(repo):
    history = read_history({name: data for name, data in raw_files(repo.path).items() if "/refs/" not in name})
    assert log(history) == LOG
    assert not history.whole


def test_a_library_inside_is_left_out_and_a_repository_beside_is_a_gap(tmp_path):
    filled(tmp_path / "a")
    Repo(tmp_path / "a/vendor/lib").commit("lib.txt")
    inside = read_history(raw_files(tmp_path))
    assert (log(inside), inside.root, inside.whole) == (LOG, "a", True)
    Repo(tmp_path / "b").commit("b.txt")
    assert read_history(raw_files(tmp_path)).gaps == ["the commits of a second repository (b/.git)"]


def test_stored_texts_hold_what_was_deleted(repo):
    added = repo.commit({"notes.txt": "secret"})
    repo.git("rm", "-q", "notes.txt")
    repo.commit({}, "Tidy")
    assert (f"notes.txt in commit {added[:7]}", "notes.txt", b"secret") in repo.history().stored_texts()


@given(st.data())
def test_a_damaged_bundle_is_right_or_says_that_it_is_not_whole(bundle, data):
    place = data.draw(st.integers(bundle.index(b"PACK"), len(bundle) - 1))
    rest = data.draw(st.sampled_from([b"", bundle[place + 1 :]]))
    history = read_history({"b": bundle[:place] + data.draw(st.binary(min_size=1, max_size=3)) + rest})
    assert history.gaps or log(history) == LOG


@given(st.sampled_from(["commit", "tree", "tag"]), st.binary(max_size=60))
def test_nonsense_with_a_true_hash_does_not_crash(kind, data):
    name, files = loose(kind, data)
    commit, more = loose("commit", f"tree {name}\nauthor A <a> 1 +0000\ncommitter A <a> 1 +0000\n\nHi".encode())
    history = read_history(files | more | {".git/HEAD": commit.encode(), ".git/refs/tags/t": name.encode()})
    assert [each.subject for each in history.commits] == ["Hi"]


@pytest.mark.parametrize(
    ("limit", "words"),
    [
        ("HISTORY_COMMITS", "2 commits"),
        ("HISTORY_OBJECTS", "2 stored files"),
        ("HISTORY_CHANGES", "2 changes"),
        ("HISTORY_UNPACKED_BYTES", "once unpacked"),
    ],
)
def test_past_a_limit_nothing_is_read_and_the_limit_is_named(bundle, monkeypatch, limit, words):
    monkeypatch.setattr(limits, limit, 2)
    history = read_history({"b": bundle})
    assert history.commits == []
    assert words in history.gaps[0]


def test_a_path_that_leads_outside_is_no_file():
    blob, files = loose("blob", b"x")
    entries = (b"100644 %s\0%s" % (name, bytes.fromhex(blob)) for name in (b"../up", b"/top", b"fine"))
    tree, more = loose("tree", b"".join(entries) + b"120000 link\0" + bytes.fromhex(blob))
    commit, most = loose("commit", f"tree {tree}\nauthor A <a> 1 +0000\ncommitter A <a> 1 +0000\n\nHi".encode())
    assert head_files(read_history(files | more | most | {".git/HEAD": commit.encode()})) == {"fine": b"x"}
