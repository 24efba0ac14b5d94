from tests.repositories import Repo, facts_for


def test_of_several_weeks_in_one_repository_the_tasks_own_folder_is_graded(tmp_path):
    repo = Repo(tmp_path / "course")
    repo.commit({f"{week}/{name}": week for week in ("earlier", "work") for name in ("PROCESS.md", "src/a")})
    rule = {"count": {"edits": "src/**"}, "at_least": 1}
    criterion = {"id": "code", "title": "Code", "points": 1, "check": "history", "with": rule}
    facts = facts_for(repo.path, criteria=[criterion], writeup={"file": "PROCESS.md", "sections": {"a": "Account"}})
    facts = facts.for_criterion(facts.rubric.criteria[0])
    assert facts.project.root == "work"
