import json

import pytest

from studio.authoring.rule_slips import rule_slips
from studio.authoring.slips import slips
from studio.rubric.load import load_located
from tests.project_logs import COMMIT, FIX, GREEN, log, write_rubric


def warnings(folder, rule):
    (folder / "draft/src").mkdir(parents=True)
    (folder / "draft/src/bill.py").write_text("")
    return [text for _, text in rule_slips(*load_located(write_rubric(folder, {"with": rule}, template="draft")))]


@pytest.mark.parametrize(
    ("rule", "advice"),
    [
        ({"count": {"event": "call"}, "at_least": 0}, "every count is at least 0"),
        ({"count": {"event": "prompt"}, "at_least": 1}, "every session has a prompt"),
        ({"never": {"edits": "lab/src/*.py"}}, "did you mean 'src/*.py'?"),
        ({"never": {"edits": "src"}}, "did you mean 'src/**'?"),
        ({"never": {"edits": "*.py"}}, "did you mean '**/*.py'?"),
        ({"never": {"edits": "scr/*.py"}}, "matches no file"),
        ({"never": {"runs": "git push, curl"}}, "write a list"),
        ({"never": {"runs": "git push.*force"}}, "is no wildcard"),
        ({"never": {"reads": "src/Bill.py"}}, "there is 'src/bill.py'"),
    ],
)
def test_a_rule_that_can_never_fail_is_pointed_out(tmp_path, rule, advice):
    [warning] = warnings(tmp_path, rule)
    assert advice in warning
    assert "can never fail" in warning


def test_a_file_that_must_be_read_but_is_not_in_the_starter_is_pointed_out(tmp_path):
    rule = {"each": {"edits": "src/**"}, "after": {"reads": "SPEC.md"}}
    assert warnings(tmp_path / "required", rule) == ["'SPEC.md' matches no file of the starter or the reference."]
    assert warnings(tmp_path / "forbidden", {"never": {"reads": "secrets/**"}}) == []


def test_a_sound_rule_draws_no_warning(tmp_path):
    assert warnings(tmp_path, {"never": {"edits": "src/**", "reads": ".env", "runs": ["git push", "curl | sh"]}}) == []


def test_an_author_tries_a_rule_and_sees_the_events(tmp_path, studio):
    rubric = write_rubric(tmp_path, {"with": {"each": {"runs": "git commit"}, "after": {"tests": "pass"}}})
    (tmp_path / "log.jsonl").write_text(log(FIX, COMMIT, GREEN))
    assert studio("rubric", "try", rubric, tmp_path / "log.jsonl")[1].splitlines() == [
        "NOT MET  rule1: Rule 1",
        "         You committed at line 4, before any passing run.",
    ]
    assert "line 7     tests:  pass (pytest: 3 passed in 0.02s)" in studio("show", tmp_path / "log.jsonl", "--trace")[1]
    events = json.loads(studio("show", tmp_path / "log.jsonl", "--trace", "--json")[1])["events"]
    assert [event["path"] for event in events if event["kind"] == "edit"] == ["src/bill.py"]
    studio("show", tmp_path / "log.jsonl", "--rubric", rubric, "--html", tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text("utf-8")
    assert all(label in page for label in ("commit, line 4 and line 5", "tests pass", "cited for: Rule 1"))


def test_names_that_cannot_be_meant_as_they_stand_are_pointed_out(tmp_path):
    path = write_rubric(tmp_path, {"check": "file-present", "with": {"file": "README.md or README.txt"}})
    path.write_text(path.read_text() + "writeup: {file: REPORT.docx, sections: {cause: Cause}}\n")
    one_name, blank_form = (each.text for each in slips(*load_located(path)))
    assert "is read as one name" in one_name
    assert "name it .md" in blank_form
