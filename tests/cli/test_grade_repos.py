"""`studio grade --repos`, on repositories in local folders."""

import json
from datetime import datetime, timezone

import pytest

from tests.repositories import START, Repo, rubric_file

DUE = datetime.fromtimestamp(START + 3600, timezone.utc).isoformat()


@pytest.fixture
def ada(tmp_path):
    repo = Repo(tmp_path / "ada")
    repo.hashes = [repo.commit(name) for name in "ab"]
    return repo


@pytest.fixture
def grade(studio, tmp_path):
    def run(*rows, options=(), **more):
        (tmp_path / "sheet.csv").write_text("\n".join(["id,repository,commit", *rows]), "utf-8")
        rubric, out = rubric_file(tmp_path, **more), tmp_path / "out"
        status, _, run.notes = studio(
            "grade", "--repos", tmp_path / "sheet.csv", "--rubric", rubric, "--out", out, *options
        )
        assert status == 0, run.notes
        return {row["id"]: row for row in json.loads((out / "grades.json").read_text("utf-8"))["submissions"]}

    return run


def commits(row):
    return int(row["criteria"][0]["message"].split()[3])


def test_a_later_run_takes_in_new_and_rewritten_commits(ada, grade):
    assert grade("ada,ada,")["ada"]["score"] == 10
    ada.commit("c")
    assert commits(grade("ada,ada,")["ada"]) == 3
    ada.git("reset", "-q", "--hard", ada.hashes[0])
    assert grade("ada,ada,")["ada"]["score"] == 0


def test_the_given_commit_tag_or_branch_is_graded(ada, grade):
    ada.git("tag", "-a", "v1", "-m", "One")
    ada.commit("c")
    ada.git("branch", "week/3")
    ada.commit("d")
    rows = grade(f"hash,ada,{ada.hashes[0][:7]}", "tag,ada,v1", "branch,ada,week/3", "head,ada,")
    assert {name: commits(row) for name, row in rows.items()} == {"hash": 1, "tag": 2, "branch": 3, "head": 4}
    assert "same address: hash, tag, branch, head" in grade.notes


def test_the_last_commit_before_each_students_deadline_is_graded(ada, grade):
    ada.clock += 7200
    late = ada.commit("c")
    extended = datetime.fromtimestamp(START + 9000, timezone.utc).isoformat()
    deadline = {"due": DUE, "penalty_percent_per_day": 10, "extensions": {"more": extended}}
    rows = grade("ada,ada,", "more,ada,", f"given,ada,{late}", deadline=deadline)
    assert [(commits(row), row["score"]) for row in rows.values()] == [(2, 10), (3, 9), (3, 10)]
    assert "leaves out 1 later commit" in rows["ada"]["attempt"]


def test_later_work_on_another_branch_is_pointed_out(ada, grade):
    ada.git("checkout", "-qb", "draft")
    ada.commit("c")
    ada.git("checkout", "-q", "main")
    assert commits(grade("ada,ada,")["ada"]) == 3
    assert "The branch draft has later work" in grade.notes


def test_work_that_is_all_late_is_graded_as_late(grade, tmp_path):
    repo = Repo(tmp_path / "bo")
    repo.clock += 7200
    repo.commit("a"), repo.commit("b")
    assert grade("bo,bo,", deadline={"due": DUE, "penalty_percent_per_day": 10})["bo"]["score"] == 9


def test_the_starter_is_not_graded_in_place_of_late_work(grade, tmp_path):
    repo = Repo(tmp_path / "bo")
    repo.commit({"a.py": "pass\n"})
    repo.clock += 7200
    repo.commit("a.py"), repo.commit("b.py")
    deadline = {"due": DUE, "penalty_percent_per_day": 10}
    row = grade("bo,bo,", deadline=deadline, template={"a.py": "pass\n"})["bo"]
    assert (row["score"], [flag["id"] for flag in row["flags"]]) == (9, ["late"])


def test_a_bundle_a_bare_and_a_shallow_repository_can_be_listed(ada, grade, tmp_path):
    ada.git("bundle", "create", "-q", tmp_path / "ada.bundle", "--all")
    ada.git("clone", "-q", "--bare", ".", tmp_path / "bare.git")
    ada.git("clone", "-q", "--depth=1", ada.path.as_uri(), tmp_path / "shallow")
    rows = grade("bare,bare.git,", "bundle,ada.bundle,", "shallow,shallow,", f"url,{ada.path.as_uri()},")
    assert [row["criteria"][0]["status"] for row in rows.values()] == ["met", "met", "review", "met"]


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ("missing,", "not an https or ssh address"),
        (",", "gives no address"),
        ("plain,", "git said"),
        ("empty,", "no commits"),
        ("ada,9f8e7d6", "no commit, tag or branch '9f8e7d6'"),
        ("ada,--all", "no commit, tag or branch '--all'"),
        ("--version,", "not an https or ssh address"),
    ],
)
def test_one_that_fails_waits_and_the_rest_are_graded(ada, grade, tmp_path, cells, cause):
    (tmp_path / "plain").mkdir()
    Repo(tmp_path / "empty")
    rows = grade("ada,ada,", f"bo,{cells}")
    assert (rows["ada"]["state"], rows["bo"]["state"], rows["bo"]["pending"]) == ("final", "pending", 10)
    assert cause in rows["bo"]["attempt"]
    assert "bo is waiting" in grade.notes


def test_a_repositorys_settings_and_hooks_run_nothing(ada, grade, tmp_path):
    command = f"touch {(tmp_path / 'ran').as_posix()}"
    for key in ("core.fsmonitor", "core.alternateRefsCommand", "uploadpack.packObjectsHook"):
        ada.git("config", key, command)
    ada.write({f".git/hooks/{name}": f"#!/bin/sh\n{command}\n" for name in ("post-checkout", "reference-transaction")})
    for hook in (ada.path / ".git/hooks").iterdir():
        hook.chmod(0o755)
    assert grade("ada,ada,")["ada"]["score"] == 10
    assert not (tmp_path / "ran").exists()


def test_a_mark_outlasts_a_fetch_that_failed(ada, grade, studio, tmp_path):
    grade("ada,ada,")
    studio("mark", tmp_path / "out", "ada", "steps", "7", "--comment", "Thin")
    assert grade("ada,elsewhere,")["ada"]["state"] != "final"
    row = grade("ada,ada,")["ada"]
    assert (row["state"], row["score"]) == ("final", 7)


def test_the_roster_names_students_and_shows_who_is_missing(ada, grade, tmp_path):
    (tmp_path / "roster.csv").write_text("id,name\nada,Ada Example\nbo,Bo Example\n", "utf-8")
    assert grade("ada,ada,", options=("--roster", tmp_path / "roster.csv"))["ada"]["name"] == "Ada Example"
    assert [each["id"] for each in json.loads((tmp_path / "out/run.json").read_text("utf-8"))["missing"]] == ["bo"]


@pytest.mark.parametrize("words", [(), ("folder", "--repos", "sheet.csv"), ("--repos", "sheet.csv", "--add")])
def test_exactly_one_source_is_needed(studio, words):
    status, _, errors = studio("grade", *words)
    assert status == 2
    assert "--repos" in errors
