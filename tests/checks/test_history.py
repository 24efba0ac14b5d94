import shutil
from itertools import pairwise

import pytest

from studio.checks import check_named
from studio.grading import judging
from tests.repositories import Repo, facts_for

ORDER = {"in_order": [{"edits": "spec/**"}, {"edits": "src/**"}]}
STARTER = {"src/a.py": "pass\n", "spec/a.py": "assert True\n"}


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "work")


def judge(folder, rule, template=None):
    return check_named("history").run(facts_for(folder, template), rule)


def exactly(count):
    return {"count": {"event": "commit"}, "at_least": count, "at_most": count}


def test_a_verdict_cites_commits_by_hash_and_subject(repo):
    first, second = repo.commit("spec/a.py", "Test it\n\nAt length."), repo.commit("src/a.py", "Build it")
    verdict = judge(repo.path, ORDER)
    assert verdict.status == "met"
    assert [(each.file, each.line) for each in verdict.evidence] == [(first[:7], None), (second[:7], None)]
    assert first[:7] in verdict.message
    assert [each.quote for each in verdict.evidence] == ["Test it", "Build it"]
    assert judge(repo.path, {"never": {"message": "at length"}}).status == "unmet"


def test_one_commit_is_not_before_itself(repo):
    repo.commit({"spec/a.py": "", "src/a.py": ""})
    assert judge(repo.path, ORDER).status == "unmet"


def test_a_parent_comes_first_whatever_the_dates_say(repo):
    repo.commit("src/a.py")
    repo.clock -= 9999
    repo.commit("spec/a.py")
    assert judge(repo.path, ORDER).status == "unmet"


@pytest.mark.parametrize(
    ("before", "side", "main", "after", "status"),
    [
        ("spec/a", "src/a", "notes", "more", "met"),
        ("notes", "spec/a", "more", "src/a", "met"),
        ("src/a", "spec/a", "notes", "more", "unmet"),
        ("notes", "spec/a", "src/a", "more", "review"),
        ("notes", "src/a", "spec/a", "more", "review"),
    ],
)
def test_order_across_a_merge(repo, before, side, main, after, status):
    repo.commit(before)
    repo.git("checkout", "-qb", "side")
    repo.commit(side)
    repo.git("checkout", "-q", "main")
    repo.commit(main)
    repo.merge("side")
    repo.commit(after)
    assert judge(repo.path, ORDER).status == status
    assert judge(repo.path, exactly(5)).status == "met"


def test_a_rebased_commit_counts_once(repo):
    repo.commit("a")
    repo.git("checkout", "-qb", "side")
    repo.commit("b")
    repo.git("checkout", "-q", "main")
    repo.commit("c")
    repo.git("cherry-pick", "side")
    assert judge(repo.path, exactly(3)).status == "met"


def test_the_starters_commits_are_not_the_students(repo):
    repo.commit({"spec/a.py": "draft", "README.md": "Read me"})
    repo.commit({name: text.replace("\n", "\r\n") for name, text in STARTER.items()})
    repo.commit({"README.md": "Due soon"}, name="github-classroom[bot]")
    repo.commit("src/a.py")
    repo.commit("spec/a.py")
    assert judge(repo.path, exactly(2), STARTER).status == "met"
    assert judge(repo.path, ORDER, STARTER).status == "unmet"


def test_an_earlier_version_of_the_starter_that_github_copied_is_not_the_students(repo):
    repo.write(STARTER | {"spec/a.py": "before the course mended it"})
    repo.git("add", "-A")
    repo.git("commit", "-qm", "Initial commit", GIT_COMMITTER_NAME="GitHub", GIT_COMMITTER_EMAIL="noreply@github.com")
    repo.commit("src/a.py")
    assert judge(repo.path, exactly(1), STARTER).status == "met"
    assert judge(repo.path, ORDER, STARTER).status == "unmet"


@pytest.mark.parametrize(("added", "count"), [({}, 0), ({"spec/b.py": "mine"}, 1)])
def test_work_amended_into_the_commit_of_init_is_the_students(repo, added, count):
    repo.write(STARTER | {".studio.json": "{}"} | added)
    repo.git("add", "-A")
    repo.git("commit", "-qm", "Starter files", "--author=studio <studio@example.invalid>")
    assert judge(repo.path, exactly(count), STARTER).status == "met"


def test_commits_by_staff_are_not_the_students(repo):
    repo.commit("spec/a.py", name="Tess Teacher")
    repo.commit("src/a.py")
    repo.commit("spec/more.py", name="Tess Teacher")
    facts = facts_for(repo.path, task={"staff_authors": ["tess teacher"]})
    assert [check_named("history").run(facts, rule).status for rule in (ORDER, exactly(1))] == ["unmet", "met"]


@pytest.mark.parametrize(
    ("authors", "template", "status"),
    [
        ("Tess Sam Sam", None, "review"),
        ("Tess Tess Tess Sam", None, "review"),
        ("Tess Sam Tess Sam", STARTER, "review"),
        ("Tess Sam Sam", STARTER, "met"),
        ("Sam Pat Sam Sam", None, "unmet"),
    ],
)
def test_whoever_began_the_repository_and_left_it_to_another_may_be_staff(repo, authors, template, status):
    first, *others = authors.split()
    repo.commit(STARTER, name=first)
    for number, name in enumerate(others):
        repo.commit(f"{'spec' if name == first else 'src'}/{number}.py", name=name)
    verdict = judge(repo.path, {"never": {"edits": "spec/**"}}, template)
    assert (verdict.status, "staff_authors" in verdict.message) == (status, status == "review")
    assert judge(repo.path, {"count": {"event": "commit"}, "at_least": 1}, template).status == "met"


@pytest.mark.parametrize(("tip", "path", "subject"), [("main", "b", "Build it"), ("side", "c", "wip")])
def test_an_amended_commit_counts_once_though_a_branch_holds_the_old_one(repo, tip, path, subject):
    repo.commit("a")
    repo.git("checkout", "-qB", tip)
    repo.commit("b", "wip")
    repo.git("branch", "pushed")
    repo.write({path: "better"})
    repo.git("add", "-A")
    repo.clock += 60
    repo.git("commit", "-q", "--amend", "-m", subject)
    repo.git("checkout", "-q", "main")
    assert judge(repo.path, exactly(2)).status == "met"


def test_work_committed_together_with_the_starter_is_the_students(repo):
    repo.commit(STARTER | {"spec/b.py": "mine"})
    assert judge(repo.path, exactly(1), STARTER).status == "met"
    assert judge(repo.path, {"never": {"edits": "src/**"}}, STARTER).status == "met"
    assert judge(repo.path, {"never": {"edits": "spec/**"}}, STARTER).status == "unmet"


def test_paths_start_from_the_project_inside_a_larger_repository(repo):
    repo.commit({f"week2/{name}": text for name, text in STARTER.items()})
    repo.commit("week2/spec/a.py")
    repo.commit("week3/notes.md")
    repo.commit("week2/src/a.py")
    assert [judge(repo.path, rule, STARTER).status for rule in (ORDER, exactly(2))] == ["met", "met"]


@pytest.mark.parametrize(
    ("rule", "status"),
    [
        (ORDER, "met"),
        ({"count": {"event": "commit"}, "at_least": 3}, "met"),
        ({"count": {"event": "commit"}, "at_least": 4}, "review"),
        ({"count": {"event": "commit"}, "at_most": 2}, "unmet"),
        ({"never": {"edits": ".env"}}, "review"),
        ({"never": {"edits": "src/**"}}, "unmet"),
    ],
)
def test_a_shallow_clone_leaves_open_only_what_it_could_change(repo, tmp_path, rule, status):
    for name in ("a", "b", "spec/a", "src/a"):
        repo.commit(name)
    repo.git("clone", "-q", "--depth=3", repo.path.as_uri(), tmp_path / "shallow")
    verdict = judge(tmp_path / "shallow", rule)
    assert verdict.status == status
    assert ("--unshallow" in verdict.next_step) == (status == "review")


def test_a_submodule_hides_only_its_own_files(repo):
    first = repo.commit("a")
    (repo.path / "src").mkdir()
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{first},src")
    repo.commit({}, "Link")
    assert judge(repo.path, {"never": {"edits": "src/*.py"}}).status == "review"
    assert judge(repo.path, {"never": {"edits": "spec/**"}}).status == "met"


def test_without_history_a_person_decides(tmp_path):
    (tmp_path / "work").mkdir()
    (tmp_path / "work/a.py").write_text("pass")
    assert judge(tmp_path / "work", ORDER).status == "review"


@pytest.mark.parametrize(("project", "writeup"), [("week5/game/", "week5/game/"), ("", "docs/"), ("", "")])
def test_an_open_brief_lies_where_the_paths_that_its_criteria_name_are(repo, project, writeup):
    for name in (f"{project}spec/a.py", f"{project}src/a.py", f"{writeup}PROCESS.md"):
        repo.commit(name)
    criterion = {"id": "order", "title": "Order", "points": 1, "check": "history", "with": ORDER}
    facts = facts_for(repo.path, criteria=[criterion], writeup={"file": "PROCESS.md", "sections": {"a": "Account"}})
    assert facts.for_criterion(facts.rubric.criteria[0]).project.root == project.rstrip("/")
    assert [each.status for each in judging.judge(facts).verdicts] == ["met"]


def test_a_file_that_only_keeps_a_folder_is_no_edit_of_its_tests(repo):
    repo.commit("spec/.gitkeep")
    repo.commit("src/a.py")
    assert judge(repo.path, ORDER).status == "unmet"


@pytest.mark.parametrize("place", ["", "week3"])
def test_one_folder_of_a_repository_comes_with_a_bundle_of_it_all(repo, tmp_path, place):
    repo.commit({f"week{week}/notes-{page}.txt": "Notes" for week in (1, 2) for page in range(3)})
    repo.commit("week3/spec/a.py")
    repo.commit("week3/src/a.py")
    handed_in = shutil.copytree(repo.path / "week3", tmp_path / "handed-in" / place)
    repo.git("bundle", "create", handed_in / "all.bundle", "--all")
    criteria = [{"id": "order", "title": "Order", "points": 1, "check": "history", "with": ORDER}]
    facts = facts_for(tmp_path / "handed-in", criteria=criteria)
    assert [each.status for each in judging.judge(facts).verdicts] == ["met"]


def test_the_paths_of_one_criterion_do_not_move_the_project_for_another(repo):
    repo.commit("site/PROCESS.md")
    for name in ("site/src/a.py", "site/lib/a.py", "site/spec/a.py", "notes/a.txt"):
        repo.commit(name)

    def statuses(*globs):
        rules = ({"count": {"edits": glob}, "at_least": 1} for glob in globs)
        criteria = [
            {"id": f"rule{number}", "title": "Rule", "points": 1, "check": "history", "with": rule}
            for number, rule in enumerate(rules)
        ]
        facts = facts_for(repo.path, criteria=criteria, writeup={"file": "PROCESS.md", "sections": {"a": "A"}})
        return [each.status for each in judging.judge(facts).verdicts]

    inside = ["src/**", "lib/**", "spec/**"]
    assert statuses("notes/**", inside) == [*statuses("notes/**"), *statuses(inside)] == ["met", "met"]


TESTS_FIRST = {"each": {"edits": "src/**"}, "after": {"edits": "spec/**"}}


def move(repo, old, new):
    (repo.path / new).mkdir(parents=True, exist_ok=True)
    repo.git("mv", f"{old}src", f"{old}spec", new or ".")
    repo.commit({}, "Move")


@pytest.mark.parametrize("places", [("", "lab/"), ("lab/", ""), ("one/", "two/"), ("", "one/", "labs/two/")])
def test_moving_the_project_keeps_its_history_and_edits_nothing(repo, places):
    repo.commit({places[0] + name: text for name, text in STARTER.items()})
    repo.commit(f"{places[0]}spec/b.py")
    repo.commit(f"{places[0]}src/a.py")
    for old, new in pairwise(places):
        move(repo, old, new)
    once = {"count": {"edits": "src/**"}, "at_least": 1, "at_most": 1}
    for rule in (ORDER, TESTS_FIRST, exactly(1 + len(places)), once, {"never": {"edits": "spec/a.py"}}):
        assert judge(repo.path, rule, STARTER).status == "met", rule


def test_an_edit_made_with_a_move_counts_and_later_work_outside_does_not(repo):
    repo.commit(STARTER)
    repo.write({"src/a.py": "mended"})
    move(repo, "", "lab/")
    repo.commit("spec/other.py")
    assert judge(repo.path, {"never": {"edits": "src/**"}}, STARTER).status == "unmet"
    assert judge(repo.path, exactly(1), STARTER).status == "met"


def test_an_earlier_project_of_the_same_shape_is_not_this_one(repo):
    repo.commit("one/src/a.py")
    repo.commit("one/spec/a.py")
    repo.git("rm", "-rq", "one")
    repo.commit({f"two/{name}": text for name, text in STARTER.items()} | {"two/spec/b.py": "mine"})
    assert judge(repo.path, exactly(1), STARTER).status == "met"


def test_a_file_that_leaves_its_folder_does_not_move_the_project(repo):
    repo.commit("src/a.py")
    repo.git("mv", "src/a.py", ".")
    repo.commit({}, "Move")
    assert judge(repo.path, {"count": {"edits": "src/**"}, "at_least": 2}).status == "met"


@pytest.mark.parametrize(("text", "status"), [("assert True\r\n", "met"), ("assert 1\r\n", "unmet")])
def test_other_line_ends_are_no_edit(repo, text, status):
    repo.commit(STARTER)
    repo.commit({"spec/a.py": text})
    assert judge(repo.path, {"never": {"edits": "spec/**"}}, STARTER).status == status


@pytest.mark.parametrize(
    ("names", "status"), [(("spec/b.py", "src/a.py"), "met"), (("src/a.py", "spec/b.py"), "unmet")]
)
def test_a_squash_follows_the_branch_that_it_took_in(repo, names, status):
    repo.commit(STARTER)
    repo.git("checkout", "-qb", "side")
    for name in names:
        repo.commit(name)
    repo.git("checkout", "-q", "main")
    repo.git("merge", "--squash", "side")
    repo.commit({}, "All of it")
    repo.commit("src/more.py")
    assert judge(repo.path, TESTS_FIRST, STARTER).status == status
