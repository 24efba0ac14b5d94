"""Totals, zeros, adjustments, notes on flags, sheets of marks and second exports."""

import csv
import json
from pathlib import Path

import pytest

from studio.gradebook import feedback_path, publish
from studio.gradebook.decisions import Decision, record_all
from studio.model.results import flag
from tests.gradebook.classes import assessment, criterion, grade, mark, published, rows, standing


def work(digest="aa", **more):
    return assessment(**more) | {"files": {"all.7z": digest}}


@pytest.fixture
def out(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("STUDIO_MARKER", "ana")
    run = grade(tmp_path / "out", {"ann": work(), "bob": work(flags=[flag("check-touched", "It was touched.")])})
    publish(tmp_path / "out", run | {"missing": [{"id": "cy", "name": "Cy Absent"}]})
    return tmp_path / "out"


def exported(studio, out, *options):
    status, printed, _ = studio("export", out, "--to", "csv", "--output", "all.csv", *options)
    assert status == 0
    return {
        row["id"]: row["score"] for row in csv.DictReader(Path("all.csv").read_text("utf-8-sig").splitlines())
    }, printed


def test_a_total_finishes_a_submission_until_anything_in_it_changes(out, studio):
    assert studio("mark", out, "ann", "total", 20, "--comment", "Read by hand.")[0] == 0
    assert standing(out, "ann") == (20, 0, "final", [])
    assert "Read by hand." in feedback_path(out, "ann").read_text("utf-8")
    assert studio("mark", out, "ann", "total", 26)[0] == 2
    grade(out, {"ann": work("bb")})
    assert standing(out, "ann")[2:] == ("stale", ["stale-mark"])
    studio("mark", out, "ann", "total", "--withdraw")
    assert standing(out, "ann") == (15, 10, "pending", [])


def test_a_zero_for_nothing_is_exported_and_waits_again_if_work_arrives(out, studio):
    assert studio("mark", out, "cy", "essay", 0)[0] == 2
    studio("mark", out, "cy", "total", 0)
    assert (exported(studio, out)[0], published(out)["missing"], published(out)["notices"]) == ({"cy": "0"}, [], [])
    grade(out, {"cy": work()})
    assert standing(out, "cy")[2] == "stale"


def test_adjustments_add_up_after_the_penalty_and_can_be_withdrawn(out, studio):
    grade(out, {"ann": work()}, penalty_percent=20)
    mark(out, "ann", 10)
    for points in ("-5", "1,5"):
        studio("adjust", out, "ann", f"--points={points}", "--reason", "As agreed")
    assert standing(out, "ann")[0] == 16.5
    assert "Adjusted by -5: As agreed" in feedback_path(out, "ann").read_text("utf-8")
    studio("adjust", out, "ann", "--points=-25", "--reason", "All of it")
    assert standing(out, "ann")[0] == 0
    studio("adjust", out, "ann", "--withdraw")
    assert standing(out, "ann")[0] == 20


@pytest.mark.parametrize(("points", "reason"), [("0", "x"), ("-26", "x"), ("nan", "x"), ("--1", "x"), ("1", " ")])
def test_a_bad_adjustment_saves_nothing(out, studio, points, reason):
    assert (studio("adjust", out, "ann", f"--points={points}", "--reason", reason)[0], (out / "marks").exists()) == (
        2,
        False,
    )


def test_a_resolved_flag_keeps_its_note_from_the_student_and_opens_when_the_work_changes(out, studio):
    assert studio("mark", out, "bob", "--resolve", "check-touched")[0] == 2
    studio("mark", out, "bob", "--resolve", "check-touched", "--comment", "Only a comment.")
    assert rows(out)["bob"]["flags"][0]["resolved"]["note"] == "Only a comment."
    assert "check-touched" not in (out / "grades.csv").read_text("utf-8-sig")
    assert "Only a comment." not in feedback_path(out, "bob").read_text("utf-8")
    assert "Resolved by ana: Only a comment." in studio("result", out, "bob")[1]
    grade(out, {"bob": work("bb", flags=[flag("check-touched", "It was touched.")])})
    assert "resolved" not in rows(out)["bob"]["flags"][0]


def test_a_sheet_is_saved_whole_or_not_at_all(out, studio):
    Path("m.csv").write_text("id,criterion,points\nann,essay,8\nbob,essay,11\nbbo,essay,1\n")
    status, _, error = studio("mark", out, "--from", "m.csv")
    assert (status, (out / "marks").exists()) == (2, False)
    assert "line 3: essay takes" in error and "line 4: there is no submission" in error
    Path("m.csv").write_text("id,criterion,points\nann,essay,8\nann,essay,7\n")
    assert "line 2 gives ann a different mark" in studio("mark", out, "--from", "m.csv")[2]
    Path("m.csv").write_text("id,criterion,points,comment\nann,essay,7,5\n")
    assert "if 7,5 is the mark" in studio("mark", out, "--from", "m.csv")[2]
    sheet = "Points;ID;Criterion;Comment\r\n7,5;ann;Essay;Très bien\r\n;bob;essay;\r\n0;cy;Total;\r\n"
    Path("m.csv").write_bytes(sheet.encode("cp1252"))
    assert "Skipped 1 row" in studio("mark", out, "--from", "m.csv")[1]
    assert [standing(out, student)[:2] for student in ("ann", "bob", "cy")] == [(22.5, 0), (15, 10), (0, 0)]
    assert json.loads(studio("result", out, "ann", "--json")[1])["criteria"][1]["comment"] == "Très bien"


def test_a_decision_sent_twice_is_saved_once(out):
    for _ in range(2):
        (receipt,) = record_all(out, [Decision("ann", "essay", "8", "ana", id="0123456789abcdef")])
    assert len(receipt.criterion["marks"]) == 1


def test_changed_sends_what_differs_and_names_what_is_no_longer_final(out, studio):
    mark(out, "ann", 8)
    assert exported(studio, out, "--changed")[0] == {"ann": "23"}
    mark(out, "bob", 5)
    assert exported(studio, out, "--changed")[0] == {"bob": "20"}
    mark(out, "ann", 2, by="ben")
    scores, printed = exported(studio, out, "--changed")
    assert scores == {} and "ann was exported with 23 before" in printed


def test_a_grades_csv_that_is_held_open_stops_nothing(out, studio, monkeypatch):
    def replace(path, target, original=Path.replace):
        if target.name == "grades.csv":
            raise PermissionError(13, "Access is denied")
        return original(path, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", replace)
        assert "perhaps Excel" in studio("mark", out, "ann", "essay", 8)[2]
        assert exported(studio, out)[0] == {"ann": "23"}
    studio("result", out, "ann")
    assert "ann,Madeup Annson,23," in (out / "grades.csv").read_text("utf-8-sig")


def test_feedback_gives_reasons_levels_and_provisional_points(tmp_path):
    levels = [{"points": 10, "description": "Says why"}, {"points": 0, "description": "Off topic"}]
    result = assessment(
        criterion("run", "review", 15, staff_note="SECRET"),
        criterion("table", "met", 6, provisional=True),
        criterion("essay", "review", 10, check="human", confirms=True, levels=levels),
    )
    grade(tmp_path, {"ann": result})
    mark(tmp_path, "ann", 3, name="run")
    page = feedback_path(tmp_path, "ann").read_text("utf-8")
    assert all(
        text in page for text in ("Automatic reason for run", "10: Says why", "6 of the points earned are provisional")
    )
    assert "SECRET" not in page
    assert (tmp_path / "grades.csv").read_text("utf-8-sig").splitlines()[1].endswith(",6,table")
    mark(tmp_path, "ann", 10)
    assert "provisional" not in feedback_path(tmp_path, "ann").read_text("utf-8").partition("<main")[2]


def test_the_overview_groups_by_reason_and_tells_namesakes_apart(tmp_path):
    reasons = {"a": "Line 3 of a.jsonl is no run.", "b": "Line 40 of b.txt is no run.", "c": "There is no log."}
    grade(
        tmp_path,
        {id_: assessment(criterion("run", "unmet", 5, message=why)) for id_, why in reasons.items()},
        name="Sam",
    )
    page = (tmp_path / "overview.html").read_text("utf-8")
    assert "Line … of … is no run.<br><b>2:" in page and "There is no log.<br><b>1:" in page
    assert "Sam (b)" in page
