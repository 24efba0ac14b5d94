import pytest

from studio.checks import check_named
from studio.grading.completeness import given_unread_files
from studio.model.verdict import unmet
from tests.repositories import Repo, facts_for

STARTER = {"src/a.py": "pass\n"}
RUBRIC = {
    "task": {"source": ["src/**"], "staff_authors": ["Tess Teacher"]},
    "writeup": {"file": "REPORT.md", "sections": {"a": "Account"}},
}


@pytest.fixture
def repo(tmp_path):
    repo = Repo(tmp_path / "work")
    repo.commit(STARTER)
    return repo


def on_a_branch(repo, files, **who):
    repo.git("checkout", "-qb", "side")
    commit = repo.commit(files, **who)
    repo.git("checkout", "-q", "main")
    return commit


def doubted(folder):
    roles = facts_for(folder, STARTER, **RUBRIC).roles
    return [each.name for each in (*roles.missing_pieces, *roles.unreadable_documents)]


def test_later_code_and_a_later_writeup_are_not_taken_for_missing(repo, tmp_path):
    on_a_branch(repo, {"src/a.py": "mended", "REPORT.md": "Done", "notes.txt": "Mine"})
    (tmp_path / "sent").mkdir()
    repo.git("bundle", "create", tmp_path / "sent/work.bundle", "--all")
    assert doubted(repo.path) == doubted(tmp_path / "sent") == ["src/a.py", "REPORT.md"]


def test_code_that_was_given_up_is_no_reason_for_doubt(repo):
    on_a_branch(repo, "src/trial.py")
    repo.commit("README.md")
    assert doubted(repo.path) == ["src/trial.py"]
    repo.commit("src/b.py")
    assert doubted(repo.path) == []


def test_nor_is_a_branch_of_the_staffs(repo):
    on_a_branch(repo, "src/a.py", name="Tess Teacher")
    assert doubted(repo.path) == []


def test_nor_is_a_version_that_was_handed_in(repo):
    on_a_branch(repo, {"src/b.py": "mended\n"})
    repo.write({"src/b.py": "mended\r\n"})
    assert doubted(repo.path) == []


@pytest.mark.parametrize(("name", "names"), [("b.py", ["src/b.py"]), (".#a.py", [])])
def test_a_link_among_the_code_is_a_missing_piece(repo, name, names):
    try:
        (repo.path / "src" / name).symlink_to("a.py")
    except OSError:
        pytest.skip("Links cannot be made here.")
    assert doubted(repo.path) == names


def test_the_student_is_told_where_the_work_is(repo):
    on_a_branch(repo, {"src/a.py": "mended", "NOTES.md": "Mine"})
    facts = facts_for(repo.path, STARTER, **RUBRIC)
    assert "merge it" in given_unread_files(unmet("A test fails."), ["code"], facts).next_step
    assert "not merged" in check_named("file-present").run(facts, {"file": "NOTES.md"}).message
