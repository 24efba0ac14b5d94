import shutil

import pytest

from tests.drafts import HONEST, write
from tests.gradebook.classes import rows
from tests.submission.intake.packing import zipped


def packed(note):
    files = HONEST | {"note.txt": note}
    return zipped({name: data if isinstance(data, bytes) else data.encode() for name, data in files.items()})


def flags(out, student):
    return [flag["id"] for flag in rows(out)[student]["flags"]]


@pytest.fixture
def out(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, {"class/ann.zip": packed("a"), "class/bo.zip": b"PK\x03\x04 cut", "mail/my work.zip": packed("b")})
    return tmp_path / "studio-out"


def test_added_work_outlives_regrades_and_a_newer_attempt_is_flagged(studio, out, tmp_path):
    studio("grade", "class")
    status, _, error = studio("grade", "mail/my work.zip")
    assert status == 2 and "use --add" in error
    assert studio("grade", "mail/my work.zip", "--add", "--id", "bo")[0] == 0
    added = rows(out)
    assert added["bo"]["score"] == added["ann"]["score"] > 0
    shutil.rmtree(tmp_path / "mail")
    studio("grade", "class")
    assert rows(out) == added
    write(tmp_path, {"class/bo.zip": packed("c")})
    assert "now holds other work" in studio("grade", "class")[2]
    assert "newer-attempt" in flags(out, "bo")
    shutil.rmtree(out / "added" / "1")
    studio("grade", "class")
    assert (rows(out)["bo"]["attempt"], "newer-attempt" in flags(out, "bo")) == (None, False)


def test_added_work_keeps_the_rubric_and_the_late_penalty(studio, out, tmp_path):
    rubric = "format: 1\nid: a1\nextends: a1\ndeadline: {due: 2026-10-20 23:59, penalty_percent_per_day: 10}\n"
    write(tmp_path, {"late.yaml": rubric, "ids.csv": "ID,Name,Submitted\nann,Ann,\nbo,Bo,2026-10-21 09:00\ncy,Cy,\n"})
    options = ("--rubric", "late.yaml")
    studio("grade", "class", *options, "--roster", "ids.csv")
    assert "late.yaml" in studio("grade", "mail/my work.zip", "--add", "--id", "bo")[2]
    studio("grade", "mail/my work.zip", "--add", "--id", "bo", *options)
    studio("grade", "mail/my work.zip", "--add", "--id", "cy", "--submitted", "2026-10-22 09:00", *options)
    for _ in range(2):
        assert [(row["name"], row["penalty_percent"]) for row in rows(out).values()] == [
            ("Ann", 0),
            ("Bo", 10),
            ("Cy", 20),
        ]
        studio("grade", "class", *options, "--roster", "ids.csv")


def test_added_work_is_due_when_the_roster_says(studio, out, tmp_path):
    rubric = "format: 1\nid: a1\nextends: a1\ndeadline: {due: 2026-10-20 23:59, penalty_percent_per_day: 10}\n"
    roster = "ID,Submitted,Due date\nann,,\nbo,2026-10-21 09:00,{}\ncy,,2026-10-25 23:59\n"
    write(tmp_path, {"late.yaml": rubric, "ids.csv": roster.format("")})
    studio("grade", "class", "--rubric", "late.yaml", "--roster", "ids.csv")
    adding = ("grade", "mail/my work.zip", "--add", "--rubric", "late.yaml", "--id")
    studio(*adding, "bo")
    studio(*adding, "cy", "--submitted", "2026-10-24 09:00")
    assert [row["penalty_percent"] for row in rows(out).values()] == [0, 10, 0]
    write(tmp_path, {"ids.csv": roster.format("2026-10-22 23:59")})
    studio("grade", "class", "--rubric", "late.yaml", "--roster", "ids.csv")
    assert [row["penalty_percent"] for row in rows(out).values()] == [0, 0, 0]


def test_one_added_file_in_place_of_many_loses_no_points_until_a_person_has_looked(studio, out, tmp_path):
    studio("grade", "class")
    write(tmp_path, {"mail/A1.md": "# A1\n\nCorrected."})
    assert "holds 1 file where" in studio("grade", "mail/A1.md", "--add", "--id", "ann")[2]
    studio("grade", "class")
    assert "partial-attempt" in flags(out, "ann")

    def states():
        return {each["state"] for each in rows(out)["ann"]["criteria"] if each["status"] == "unmet"}

    assert (states(), rows(out)["ann"]["state"]) == ({"pending"}, "pending")
    assert "see the flag partial-attempt first" in studio("export", out, "--to", "csv", "--output", "grades.csv")[1]
    studio("mark", out, "ann", "--resolve", "partial-attempt", "--comment", "Meant so.")
    assert states() == {"automatic"}


def test_work_added_after_a_zero_says_how_to_take_the_zero_back(studio, out, tmp_path):
    write(tmp_path, {"ids.csv": "ID\nann\nbo\ncy\n"})
    studio("grade", "class", "--roster", "ids.csv")
    studio("mark", out, "cy", "total", "0")
    assert "cy total --withdraw" in studio("grade", "mail/my work.zip", "--add", "--id", "cy")[2]
    assert rows(out)["cy"]["state"] == "stale"
