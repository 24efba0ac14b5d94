import csv
import io
import zipfile

import pytest

from studio.base.text import decode
from studio.gradebook import publish, store_assessment
from tests.gradebook.classes import assessment, criterion, entry, run_of
from tests.lms import course
from tests.lms.course import downloaded, saved
from tests.submission.intake.packing import WORK, zipped

DOWNLOADS = {
    "canvas": {
        "invéntedinès_201_9001_a.py": b"",
        "invéntedinès_201_9002_guess.md": b"",
        "invéntedinès_201_9003_notes-1.md": b"",
        "team_7_202_9004_work.zip": zipped(WORK),
        "twintoni_203_9005_notes.pdf": b"",
    },
    "moodle": {
        f"{who}_assignsubmission_file/a.py": b"" for who in ("Inès Invénted_51", "Toni Twin_52", "Toni Twin_53")
    },
    "brightspace": {f"{who} - Mar 2, 2026 105 PM/a": b"" for who in ("31-9 - Inès Invénted", "32-9 - Toni Twin")},
    "blackboard": {f"Lab 1_{who}_attempt_2026-03-02-21-05-00_a.py": b"" for who in ("iinvented", "t_twin")},
}
ASSESSMENT = assessment(criterion("essay", "review", 10, staff_note="for staff only"))
ASSESSMENT["materials"]["documents"][0]["file"] = "notes.md"


@pytest.fixture
def graded(tmp_path, studio):
    """Grades a download on one criterion and marks it. Returns a function that exports."""
    out = tmp_path / "out"

    def grade(lms, marks):
        found, _ = downloaded(tmp_path / "in", DOWNLOADS[lms])
        entries = [entry(each.id, "k", name=each.name, aliases=each.aliases) for each in found.entries]
        store_assessment(out, "k", ASSESSMENT)
        publish(out, run_of(entries, ASSESSMENT["criteria"]) | {"lms": lms})
        for student, points in marks.items():
            assert studio("mark", out, student, "essay", points, "--by", "ta", "--comment", "=1+1 <b>")[0] == 0
        return export

    def export(to, roster, *options, encoding="utf-8"):
        given = ["--roster", saved(tmp_path, roster, encoding)] if roster else []
        status, said, error = studio("export", out, "--to", to, "--output", tmp_path / "up.csv", *given, *options)
        if status:
            assert status == 2 and not (tmp_path / "up.csv").exists()
            return None, error
        text = decode((tmp_path / "up.csv").read_bytes())
        return list(csv.reader(io.StringIO(text), delimiter="\t" if "\t" in text else ",")), said

    return grade


def test_canvas_gets_one_column_and_only_finished_grades(graded, studio, tmp_path):
    export = graded("canvas", {"201": 9.5, "202": 0})
    rows, said = export("canvas", course.CANVAS, "--column", "lab 1")
    assert rows == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Lab 1 (41)"],
        ["    Points Possible", "", "", "", "", "10"],
        ["Invénted, Inès", "201", "007", "iinvented", "Lab A", "9.5"],
        ["Twin, Toni", "202", "008", "t_twin", "Lab A", "0"],
    ]
    assert "203 (twintoni) waits for a mark on essay" in said
    assert "0 will replace 3" in said and "204 (Absent, Abe)" in said and "299" not in said
    studio("mark", tmp_path / "out", "201", "essay", 2, "--by", "other")
    rows, said = export("canvas", course.CANVAS, "--column", "Lab 1 (41)")
    assert [row[1] for row in rows[2:]] == ["202"] and "in conflict" in said


def test_other_points_need_a_choice_and_an_excusal_stands(graded):
    export = graded("canvas", {"201": 9, "202": 9})
    assert "out of 5 in Canvas, but the rubric is out of 10" in export("canvas", course.CANVAS, "--column", "Quiz")[1]
    for option, expected in (("--scale", "4.5"), ("--no-scale", "9")):
        rows, said = export("canvas", course.CANVAS, "--column", "Quiz", option)
        assert [(row[1], row[-1]) for row in rows[2:]] == [("201", expected)]
        assert "is excused" in said


@pytest.mark.parametrize(
    ("roster", "options", "message"),
    [
        (None, [], "needs --roster"),
        (course.MOODLE, [], "not an export of Canvas's"),
        (course.CANVAS, [], "  Lab 1 (41)"),
        (course.CANVAS, ["--column", "Lab"], "No grade column is called Lab"),
        (course.CANVAS.replace("Lab 1", "Final Grade"), ["--column", "Final Grade"], "for a total"),
        ("Student,ID,Section,Lab (1)\nOther,1,A,\n", [], "No submission in"),
    ],
)
def test_a_doubtful_export_is_refused(graded, roster, options, message):
    assert message in graded("canvas", {"201": 9})("canvas", roster, *options)[1]


@pytest.mark.parametrize(
    ("option", "name"),
    [
        *(("--output", name) for name in ("out/../roster.csv", "out/grades.json", "out/marks/new.csv", "in", "no/x")),
        *(("--feedback", name) for name in ("in/download.zip", "up.csv")),
    ],
)
def test_nothing_of_value_is_overwritten(graded, tmp_path, option, name):
    export = graded("canvas", {"201": 9})
    assert export("canvas", course.CANVAS, "--column", "Lab 1", option, tmp_path / name)[0] is None
    assert (tmp_path / "roster.csv").read_text("utf-8") == course.CANVAS


def test_moodle_changes_only_the_grade(graded):
    rows, said = graded("moodle", {"52": 8, "53": 8})("moodle", course.MOODLE)
    before = list(csv.reader(io.StringIO(course.MOODLE[1:])))
    assert rows == [before[0], [*before[2][:4], "8", *before[2][5:]]]
    assert "53 (Toni Twin) has a locked grade" in said


def test_a_moodle_comment_like_a_formula_is_neither_sent_nor_altered(graded):
    rows, _ = graded("moodle", {"52": 8})("moodle", course.MOODLE.replace("Good,", "- Good,"))
    assert rows[0][-1] == "Last modified (grade)"


def test_a_translated_worksheet_and_moodles_maximum(graded):
    rows, said = graded("moodle", {"51": 8})("moodle", course.MOODLE_GERMAN.replace("10,00", "5,00"), "--no-scale")
    assert (rows[0][4], rows[1][0], rows[1][4:6], rows[1][-1]) == ("Bewertung", "Teilnehmer/in51", ["5", "5,00"], "-")
    assert "cut to that" in said


def test_brightspace(graded):
    rows, said = graded("brightspace", {"31": 7, "32": 6})("brightspace", course.BRIGHTSPACE)
    assert rows[1:] == [["#007", "#iinvented", "7", "#"]]
    assert rows[0][2].startswith("Lab 1 Points Grade") and "32 (Toni Twin) matches no one" in said


def test_blackboard_goes_back_as_it_came(graded, tmp_path):
    rows, _ = graded("blackboard", {"t_twin": 7})(
        "blackboard", course.BLACKBOARD, "--column", "Lab 1", encoding="utf-16"
    )
    assert [row[2:] for row in rows] == [
        ["Username", "Student ID", "Last Access", "Availability", "Lab 1 [Total Pts: 10 Score] |71"],
        ["t_twin", "008", "", "Yes", "7"],
    ]
    assert (tmp_path / "up.csv").read_bytes().startswith(b"\xff\xfe")


def test_no_text_becomes_a_formula(graded):
    export, roster = graded("canvas", {"201": 9}), course.CANVAS.replace("Invénted,", "=cmd,")
    assert export("canvas", roster, "--column", "Lab 1")[0][2][0] == "'=cmd, Inès"
    (row,) = export("csv", roster)[0][1:]
    assert (row[:3], row[5], row[-2]) == (["201", "'=cmd, Inès", "007"], "9", "essay: =1+1 <b>")


def test_canvas_feedback_answers_the_write_up_in_a_form_that_its_name_opens(graded, tmp_path):
    export = graded("canvas", {"201": 9, "202": 8, "203": 7})
    for _ in range(2):
        said = export("canvas", course.CANVAS, "--column", "Lab 1", "--feedback", tmp_path / "back.zip")[1]
    with zipfile.ZipFile(tmp_path / "back.zip") as archive:
        assert archive.namelist() == ["invéntedinès_201_9003_notes-1.md", "team_202_9004_work.zip"]
        text, inner = map(archive.read, archive.namelist())
    assert text.startswith(b"# Demo\n") and b"9 of 10" in text and b"=1+1 <b>" in text
    assert b"staff" not in text and b"<p" not in text
    assert zipfile.ZipFile(io.BytesIO(inner)).namelist() == ["feedback.html"]
    assert "203 (twintoni) handed in no text file" in said


def test_moodle_feedback_is_only_for_grades_that_were_sent(graded, tmp_path):
    export = graded("moodle", {"51": 9})
    assert "--feedback needs" in export("csv", None, "--feedback", tmp_path / "back.zip")[1]
    export("moodle", course.MOODLE, "--feedback", tmp_path / "back.zip")
    with zipfile.ZipFile(tmp_path / "back.zip") as archive:
        assert archive.namelist() == ["Inès Invénted_51_assignsubmission_file/feedback.html"]
