from datetime import datetime, timedelta, timezone
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from studio.base.errors import StudioError
from studio.lms.downloads import recognise
from studio.lms.tree import Node
from tests.lms import course
from tests.lms.course import downloaded
from tests.submission.intake.packing import WORK, under, zipped


def named(*names):
    return {name: str(number).encode() for number, name in enumerate(names)}


def listed(files):
    return {student: list(contents) for student, contents in files.items()}


def test_canvas(tmp_path):
    files = named(
        "invéntedinès_201_9001_my_2_notes é.md",
        "invéntedinès_201_9002_2026_03_run.jsonl",
        "twintoni_LATE_202_9003_solution-1.py",
        "twintoni_LATE_202_9004_a-0a1b2c3d-0000-4000-8000-0123456789ab.py",
        "twintoni_late_203_9005_run-1.txt",
        "twintoni_late_203_9006_run-2.txt",
        "droppeddee_250_text.html",
        "stray.pdf",
    )
    found, contents = downloaded(tmp_path, files, course.CANVAS)
    assert listed(contents) == {
        "201": ["2026_03_run.jsonl", "my_2_notes é.md"],
        "202": ["a.py", "solution.py"],
        "203": ["run-1.txt", "run-2.txt"],
        "250": ["text.html"],
    }
    assert [entry.marked_late for entry in found.entries] == [False, True, True, False]
    assert (found.lms, found.entries[0].name) == ("canvas", "Invénted, Inès")
    assert found.missing == [{"id": "204", "name": "Absent, Abe"}]
    assert found.unmatched == ["stray.pdf", "250 (droppeddee)"]


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["team_7_201_9001_a.py", "7_202_9002_b.py"], {"201": ["a.py"], "202": ["b.py"]}),
        (["team_700_201_9001_a.py", "team_700_201_9002_b.py"], {"201": ["a.py", "b.py"]}),
        (["LATE_anon_aB3x9_9001_a.py", "anon_12345_9002_7_b.py"], {"12345": ["7_b.py"], "aB3x9": ["a.py"]}),
        (["late_201_9001_a.py", "annlate_202_9002_LATE_1_2_b.py"], {"201": ["a.py"], "202": ["LATE_1_2_b.py"]}),
    ],
)
def test_canvas_groups_anonymity_and_awkward_names(tmp_path, names, expected):
    assert listed(downloaded(tmp_path, named(*names))[1]) == expected


@pytest.mark.parametrize(
    "names", [("ann_2026_10_lab", "bo_2026_10_lab"), ("hw_1_2041_ann", "hw_1_2042_bo"), ("ann_2026_10_a", "bo", "cy")]
)
def test_names_that_only_look_like_canvas(tmp_path, names):
    found, contents = downloaded(tmp_path, {f"{name}.zip": zipped(WORK) for name in names})
    assert (found.lms, contents) == (None, dict.fromkeys(names, WORK))


def test_a_files_own_name_cannot_make_it_someone_elses(tmp_path):
    _, contents = downloaded(tmp_path, named("droppeddee_250_9001_202_9002_a.py"), course.CANVAS)
    assert listed(contents) == {"250": ["202_9002_a.py"]}


MOODLE = named(
    "Inès Invénted_51_assignsubmission_file/evidence/run.jsonl",
    "Inès Invénted_51_assignsubmission_onlinetext/onlinetext.html",
    "Toni Twin_52_assignsubmission_file_/a.py",
    "Toni Twin_53_assignsubmission_file_my_a.py",
)


def test_moodle(tmp_path):
    found, contents = downloaded(tmp_path, MOODLE, course.MOODLE)
    assert listed(contents) == {
        "51": ["evidence/run.jsonl", "onlinetext/onlinetext.html"],
        "52": ["a.py"],
        "53": ["my_a.py"],
    }
    assert [(entry.submitted, entry.marked_late) for entry in found.entries] == [
        (datetime(2026, 3, 2, 21, 5), False),
        (datetime(2026, 3, 3, 1, 59), True),
        (datetime(2026, 3, 2, 0, 10), False),
    ]
    assert "never submitted" in found.entries[2].attempt
    assert found.missing == [{"id": "54", "name": "Abe Absent"}]


def test_a_moodle_group_id_is_not_taken_for_a_participant(tmp_path):
    files = named("Red Team_51_assignsubmission_file/a.py", "Participant_52_assignsubmission_file/a.py")
    found, _ = downloaded(tmp_path, files, course.MOODLE)
    assert [entry.name for entry in found.entries] == ["Red Team", "Toni Twin"]
    assert found.unmatched == ["51 (Red Team)"]


def test_one_systems_private_ids_never_match_anothers(tmp_path):
    found, _ = downloaded(tmp_path, named("Toni Twin_202_assignsubmission_file/a.py"), course.CANVAS)
    assert found.unmatched == ["202 (Toni Twin)"]
    assert "No submission matches" in found.notes[-1]


BRIGHTSPACE = named(
    "index.html",
    "31-900 - Inès Invénted - Mar 2, 2026 1120 AM/a.py",
    "31-900 - Inès Invénted - Mar 2, 2026 1120 AM/notes.md",
    "31-900 - Inès Invénted - Mar 2, 2026 105 PM/b.py",
    "32-900 - Toni Twin - Mar 2, 2026 1205 AM - a - final 2026 v2.py",
    "33-900 - Toni Twin - Mar 10, 2026 900 AM/new.py",
    "33-900 - Toni Twin - Mar 9, 2026 1000 PM/old.py",
)


def test_brightspace_grades_the_latest_attempt_and_warns_of_a_partial_one(tmp_path):
    found, contents = downloaded(tmp_path, BRIGHTSPACE)
    assert listed(contents) == {"31": ["b.py"], "32": ["a - final 2026 v2.py"], "33": ["new.py"]}
    assert found.entries[0].attempt.startswith("The latest of 2 attempts, handed in at 2026-03-02 13:05.")
    (note,) = found.notes
    assert note.startswith("31 ") and "only what changed" in note
    assert (found.entries[1].attempt, found.unmatched) == (None, [])


def test_brightspace_namesakes_are_neither_guessed_nor_called_missing(tmp_path):
    found, _ = downloaded(tmp_path, BRIGHTSPACE, course.BRIGHTSPACE)
    assert [entry.aliases.get("sid") for entry in found.entries] == ["007", None, None]
    assert [person["id"] for person in found.missing] == ["010"]
    assert "Download ID" in found.notes[-1]
    lines = zip(course.BRIGHTSPACE.splitlines(), ("Download ID", "", "33", "32", ""), strict=True)
    found, _ = downloaded(tmp_path, BRIGHTSPACE, "".join(f"{line},{cell}\n" for line, cell in lines))
    assert [entry.aliases["sid"] for entry in found.entries] == ["007", "009", "008"]


def test_brightspace_with_an_id_before_the_name(tmp_path):
    files = named("32-900 - ttwin2 - Toni Twin - Mar 2, 2026 105 PM/a", "33-900 - 008 Toni Twin - Mar 2, 2026 105 PM/a")
    found, _ = downloaded(tmp_path, files, course.BRIGHTSPACE)
    assert [entry.aliases["sid"] for entry in found.entries] == ["009", "008"]


def test_brightspace_dates_in_another_language_are_not_guessed(tmp_path):
    found, _ = downloaded(tmp_path, named(*(f"31-900 - Inès Invénted - {day} mars 2026 2105/a.py" for day in (2, 10))))
    assert found.entries[0].submitted is None
    assert "may not be the latest" in found.notes[0]


def test_blackboard_with_receipts(tmp_path):
    stem = "Lab_1_t_twin_attempt_2026-03-02-21-05-00"
    receipt = (
        "Name: Toni Twin (t_twin)\r\nAssignment: Lab_1\r\n\r\nSubmission Field:\r\n"
        "There is no student submission text data for this assignment.\r\n\r\nComments:\r\nNone.\r\n\r\n"
        f"Files:\r\n\tOriginal filename: résumé.txt\r\n\tFilename: {stem}_r9sum9.txt\r\n"
    )
    files = named(f"{stem}_r9sum9.txt", "Lab_1_t_twin_attempt_2026-03-01-08-00-00_old.py")
    found, contents = downloaded(tmp_path, files | {f"{stem}.txt": receipt.encode()})
    assert listed(contents) == {"t_twin": ["résumé.txt"]}
    assert (found.entries[0].name, found.entries[0].submitted) == ("Toni Twin", datetime(2026, 3, 2, 21, 5))


@pytest.mark.parametrize(
    ("stems", "roster", "ids"),
    [
        (["Lab 1_t_twin"], None, ["t_twin"]),
        (["Lab_1_t_twin", "Lab_1_iinvented"], None, ["iinvented", "t_twin"]),
        (["Lab_1_t_twin", "Lab_1_t_other"], course.BLACKBOARD, ["t_other", "t_twin"]),
    ],
)
def test_blackboard_usernames_without_receipts(tmp_path, stems, roster, ids):
    files = named(*(f"{stem}_attempt_2026-03-02-21-05-00_a.py" for stem in stems))
    assert list(downloaded(tmp_path, files, roster)[1]) == ids


METADATA = """\
submission_1:
  :submitters:
  - {":name": Inès Invénted, ":sid": 007, ":email": ines@school.test}
  :created_at: 2026-03-02 21:05:00.123456000 -08:00
  :history:
  - {":id": 9, ":created_at": 2026-03-09 10:00:00 Z}
submission_2:
  :submitters:
  - {":name": Toni Twin, ":sid": "0", ":email": t1@school.test}
  - {":name": Toni Twin, ":sid": "0", ":email": t2@school.test}
"""


def gradescope(metadata):
    files = named(*(f"submission_{number}/a.py" for number in (1, 2, 3)))
    return under("assignment_5_export/", files | {"submission_metadata.yml": metadata.encode()})


def test_gradescope(tmp_path):
    found, contents = downloaded(tmp_path, gradescope(METADATA), course.CANVAS)
    assert list(contents) == ["007", "submission_3", "t1@school.test", "t2@school.test"]
    assert contents["t1@school.test"] == contents["t2@school.test"] == {"a.py": b"1"}
    first = found.entries[0]
    assert first.submitted == datetime(2026, 3, 2, 21, 5, tzinfo=timezone(timedelta(hours=-8)))
    assert (first.name, first.attempt[:28]) == ("Invénted, Inès", "The active one of 2 attempts")


@pytest.mark.parametrize("metadata", ["a: [1", "[" * 5000])
def test_damaged_gradescope_metadata_is_refused(tmp_path, metadata):
    with pytest.raises(StudioError, match="cannot be read"):
        downloaded(tmp_path, gradescope(metadata))


PIECES = ("_", " - ", "-", "7", "201", "31-900", "LATE", "anon", "é", ".txt", "text.html", "Mar 2, 2026 105 PM")
PIECES += ("_assignsubmission_file", "a_b_attempt_2026-03-02-21-05-00", "_attempt_2026-13-45-99-99-99", "a_201_9_")


@given(st.sets(st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map("".join), max_size=5))
def test_any_names_give_distinct_students_or_no_download(names):
    download = recognise([Node(name, Path("nowhere", name)) for name in sorted(names)], set())
    ids = [entry.id for entry in download.entries] if download else []
    assert all(ids) and len(set(ids)) == len(ids)


def test_attempts_that_cannot_be_put_in_order_are_flagged(tmp_path):
    files = {f"104-7 - Di Ab - {day} okt. 2026 10_01/a.py": b"" for day in (9, 10)}
    found = downloaded(tmp_path, files)[0]
    assert [flag["id"] for flag in found.flags["104"]] == ["partial-attempt"]
