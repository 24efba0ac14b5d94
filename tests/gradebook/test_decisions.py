import shutil
import subprocess
import sys

import pytest

from studio.base.errors import StudioError
from studio.gradebook import current_grades, current_notices, feedback_path
from tests.gradebook.classes import assessment, criterion, grade, mark, rows, standing


def with_essay(**changes):
    return assessment(criterion("run", "met", 15), criterion("essay", "review", 10) | changes)


@pytest.fixture
def out(tmp_path):
    grade(tmp_path / "out", ["ann", "bob"])
    return tmp_path / "out"


def test_a_mark_counts_at_once_everywhere(out, studio):
    status, printed, _ = studio("mark", out, "ann", "essay", "7,5", "--by", "Ana", "--comment", "Name the stop.")
    assert (status, standing(out, "ann")) == (0, (22.5, 0, "final", []))
    assert "7.5 of 10" in printed
    assert rows(out)["ann"]["criteria"][1]["status"] == "review"
    assert "ann,Madeup Annson,22.5,25,0,final,0,,15,7.5" in (out / "grades.csv").read_text("utf-8-sig")
    assert "Name the stop." in feedback_path(out, "ann").read_text("utf-8")
    assert standing(out, "bob") == (15, 10, "pending", [])


@pytest.mark.parametrize("points", ["11", "10.01", "-1", "nan", "inf", "1e1", "", "seven", "1_0", "1,000", "٧"])
def test_bad_points_are_refused(out, studio, points):
    status, _, error = studio("mark", out, "--", "ann", "essay", points)
    assert (status, (out / "marks").exists()) == (2, False)
    assert "from 0 to 10" in error


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["anne", "essay", 1], "nearest: ann"),
        (["madeup annson", "essay", 1], "has the id ann"),
        (["ann", "esay", 1], "nearest: essay"),
        (["ann", "essay"], "either POINTS or --withdraw"),
        (["ann", "essay", "--withdraw"], "no mark on essay to withdraw"),
        (["ann", "essay", 1, "--by", " "], "who is marking"),
        (["ann", "essay", 1, "--comment", "x" * 10_001], "at most 10,000"),
    ],
)
def test_mistakes_are_named(out, studio, arguments, said):
    status, _, error = studio("mark", out, *arguments)
    assert status == 2
    assert said in error


def test_a_folder_without_grades_is_left_alone(tmp_path, studio):
    status, _, error = studio("mark", tmp_path, "ann", "essay", 1)
    assert (status, list(tmp_path.iterdir())) == (2, [])
    assert "studio grade" in error


def test_an_override_without_a_reason_is_recorded_as_such(out, studio):
    _, printed, _ = studio("mark", out, "ann", "run", 5)
    run = rows(out)["ann"]["criteria"][0]
    assert (run["status"], run["score"], run["automatic_score"], run["marks"][0]["comment"]) == ("met", 5, 15, "")
    assert "no reason" in printed


def test_ones_own_mark_is_replaced_and_kept(out):
    mark(out, "ann", 3)
    history = mark(out, "ann", 8, by="ANA").criterion["marks"]
    assert [(each["points"], each["standing"]) for each in history] == [(3, "replaced"), (8, "current")]
    assert standing(out, "ann") == (23, 0, "final", [])


def test_agreement_is_no_conflict(out):
    mark(out, "ann", 7, comment="One.")
    assert mark(out, "ann", 7, by="ben", comment="Two.").criterion["comment"] == "One.\nTwo."
    assert standing(out, "ann") == (22, 0, "final", [])


def test_a_conflict_waits_until_it_is_settled(out, studio):
    mark(out, "ann", 7)
    assert "--settle" in studio("mark", out, "ann", "essay", 4, "--by", "ben")[1]
    assert standing(out, "ann") == (15, 10, "conflict", ["mark-conflict"])
    studio("mark", out, "ann", "essay", 6, "--by", "head", "--settle")
    assert standing(out, "ann") == (21, 0, "final", [])
    assert len(rows(out)["ann"]["criteria"][1]["marks"]) == 3


def test_settling_does_not_cover_a_mark_that_had_not_arrived(out, tmp_path):
    elsewhere = shutil.copytree(out, tmp_path / "elsewhere")
    mark(elsewhere, "ann", 2, by="cy")
    mark(out, "ann", 6, by="head", settles=True)
    shutil.copy(elsewhere / "marks/cy.jsonl", out / "marks")
    assert current_grades(out)[1][0]["state"] == standing(out, "ann")[2] == "conflict"


def test_withdrawing(out, studio):
    mark(out, "ann", 7)
    mark(out, "ann", 4, by="ben")
    assert studio("mark", out, "ann", "essay", "--withdraw", "--by", "ben")[0] == 0
    assert standing(out, "ann") == (22, 0, "final", [])
    mark(out, "ann", None)
    assert standing(out, "ann") == (15, 10, "pending", [])


def test_a_resubmission_makes_only_the_marks_on_what_changed_stale(out):
    mark(out, "ann", 7)
    mark(out, "ann", 12, name="run")
    grade(out, {"ann": with_essay(basis="second")})
    assert standing(out, "ann") == (12, 10, "stale", ["stale-mark"])
    mark(out, "ann", 9, by="ben")
    assert standing(out, "ann") == (21, 0, "final", [])


def test_a_mark_keeps_its_share_when_the_points_change(out):
    mark(out, "ann", 7)
    grade(out, {"ann": with_essay(max_score=5)})
    assert standing(out, "ann") == (18.5, 0, "final", [])
    assert current_notices(out) == ["1 mark scaled: essay was out of 10 and is out of 5."]


def test_marks_outlive_their_criterion_and_their_student(out):
    mark(out, "ann", 7)
    mark(out, "bob", 8)
    grade(out, {"ann": assessment(criterion("run", "met", 15))})
    assert standing(out, "ann") == (15, 0, "final", [])
    assert [notice.split(": ")[1] for notice in current_notices(out)] == [
        "essay is not in the rubric.",
        "bob is not among the submissions.",
    ]
    grade(out, ["ann", "bob"])
    assert [row["score"] for row in rows(out).values()] == [22, 23]


def test_a_mark_on_a_view_from_before_a_regrade_is_refused(out):
    with pytest.raises(StudioError, match="regraded"):
        mark(out, "ann", 7, key="an-older-result")


def test_a_key_in_a_comment_is_not_stored(out):
    key = "sk-" + "ant-" + "a1B2" * 8
    mark(out, "ann", 7, comment=f"You left {key} in.")
    assert not any(key.encode() in path.read_bytes() for path in out.rglob("*") if path.is_file())


def test_commands_at_once_lose_nothing(tmp_path):
    students = [f"s{number}" for number in range(4)]
    grade(tmp_path, students)
    words = [sys.executable, "-m", "studio", "mark", tmp_path]
    commands = [subprocess.Popen([*words, student, "essay", "7", "--by", "ana"]) for student in students]
    assert [command.wait() for command in commands] == [0] * 4
    assert [row["score"] for row in rows(tmp_path).values()] == [22] * 4
