import shutil

import pytest

from studio.base import limits
from studio.checks import check_named
from tests.drafts import KEY
from tests.repositories import Repo, facts_for

FILES = {"PROCESS.md": b"Mine\n", "src/a.js": b"a\n", "src/b.js": b"b\n"}


@pytest.fixture
def repo(tmp_path):
    repo = Repo(tmp_path / "work")
    repo.commit(FILES | {"node_modules/x/index.js": "theirs"})
    return repo


@pytest.fixture
def handed(tmp_path):
    (tmp_path / "handed").mkdir()
    return tmp_path / "handed"


def no_keys(folder):
    return check_named("no-keys").run(facts_for(folder), {})


@pytest.mark.parametrize("archive", [None, "zip", "gztar"])
@pytest.mark.parametrize("form", ["clone", "bare", "bundle", "only .git"])
def test_every_form_gives_the_same_project(repo, handed, tmp_path, form, archive):
    inside = tmp_path / "inside" if archive else handed
    inside.mkdir(exist_ok=True)
    if form == "bundle":
        repo.git("bundle", "create", "-q", inside / "work.bundle", "--all")
    else:
        options = {"clone": [], "bare": ["--bare"], "only .git": ["--no-checkout"]}[form]
        repo.git("clone", "-q", *options, ".", inside / "work")
    if archive:
        shutil.make_archive(handed / "work", archive, inside)
    facts = facts_for(handed, writeup={"file": "PROCESS.md", "sections": {"all": "All"}})
    assert facts.project.files == FILES
    assert (len(facts.history.commits), facts.history.gaps) == (1, [])


def test_files_that_come_with_a_bundle_are_not_doubled_or_replaced(repo, handed):
    repo.git("bundle", "create", "-q", handed / "history.bundle", "--all")
    shutil.copytree(repo.path, handed / "mine", ignore=shutil.ignore_patterns(".git"))
    (handed / "mine/PROCESS.md").write_bytes(b"Newer\n")
    files = facts_for(handed).submission.files
    assert files == {f"mine/{name}": data for name, data in (FILES | {"PROCESS.md": b"Newer\n"}).items()}


def test_a_file_deleted_from_a_clone_stays_deleted(repo):
    (repo.path / "src/b.js").unlink()
    assert sorted(facts_for(repo.path).submission.files) == ["PROCESS.md", "src/a.js"]


def test_a_cut_bundle_is_unread_and_not_empty(repo, handed):
    repo.git("bundle", "create", "-q", handed / "b.bundle", "--all")
    data = (handed / "b.bundle").read_bytes()
    for end in (data.index(b"PACK") + 20, len(data) - 60):
        (handed / "b.bundle").write_bytes(data[:end])
        assert facts_for(handed).submission.unread


def test_a_deleted_key_is_found_in_its_commit(repo):
    added = repo.commit({"notes.txt": f"one\n{KEY}\n"})
    repo.commit({"notes.txt": "one\n"})
    verdict = no_keys(repo.path)
    assert verdict.status == "unmet"
    assert [(each.file, each.line) for each in verdict.evidence] == [(f"notes.txt in commit {added[:7]}", 2)]
    assert KEY not in repr(verdict)


def test_a_key_in_a_message_is_found(repo):
    commit = repo.commit("a", f"Use {KEY}")
    assert no_keys(repo.path).evidence[0].file == f"the message of commit {commit[:7]}"


def test_the_advice_takes_an_amended_key_out(repo):
    repo.commit({"notes.txt": KEY})
    repo.write({"notes.txt": "gone"})
    repo.git("commit", "-qa", "--amend", "--no-edit")
    verdict = no_keys(repo.path)
    assert verdict.status == "unmet"
    for command in verdict.next_step.split("`")[1::2]:
        repo.git(*command.split()[1:])
    assert no_keys(repo.path).status == "met"


def test_a_packages_sample_key_is_not_the_students(repo):
    repo.commit({"node_modules/x/test.js": KEY})
    assert no_keys(repo.path).status == "met"


def test_a_history_past_a_limit_was_not_searched(repo, monkeypatch):
    monkeypatch.setattr(limits, "HISTORY_OBJECTS", 2)
    assert no_keys(repo.path).status == "review"


def test_alternates_are_not_followed(repo, handed):
    repo.git("clone", "-q", "--shared", ".", handed / "work")
    history = facts_for(handed).history
    assert (history.commits, history.whole) == ([], False)


def test_a_git_file_that_points_elsewhere_is_not_followed(repo, handed):
    repo.git("worktree", "add", "-q", handed / "work")
    assert facts_for(handed).history is None
