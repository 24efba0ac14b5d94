import shutil

import pytest

from studio.authoring.slips import MISTAKES
from studio.rubric import load_rubric, shipped_rubrics
from tests.drafts import write
from tests.rubric.assignments import CHECK, REFERENCE, STARTER, assignment, private

SCRIPT = "check: script-passes"


def reported(out, label, place, words):
    return any(line.startswith(label) and f"{place}: " in line and words in line for line in out.split("\n"))


def test_the_shipped_project_is_proved_and_says_that_its_hidden_tests_are_no_secret(studio, confined_pytest):
    status, out, _ = studio("rubric", "check", "double-booking")
    (warning,) = (line for line in out.split("\n") if line.startswith("warning"))
    assert status == 0
    assert "Students can read `staff_only` parts" in warning


@pytest.mark.parametrize("name", [name for name in shipped_rubrics() if name != "double-booking"])
def test_a_shipped_rubric_is_proved_without_a_warning(studio, name):
    status, out, _ = studio("rubric", "check", name)
    assert status == 0
    assert [line.split()[0] for line in out.split("\n")[1:-2]] == ["ok"] * 4


def test_an_invalid_rubric_exits_with_2(studio, tmp_path):
    status, out, err = studio("rubric", "check", assignment(tmp_path, "points: 4", "pionts: 4"))
    assert (status, out) == (2, "")
    assert "rubric.yaml:16: unknown key 'pionts'" in err


@pytest.mark.parametrize(
    ("old", "new", "files", "line", "words"),
    [
        ("", "", {"template/double.py": REFERENCE}, 9, "It must fail"),
        ("", "", {"template/double.py": "print('x' * 2_000_000)"}, 9, "output limit"),
        ("doubling]", "halving]", {}, 10, "no one line holds"),
        ("doubling]", "Traceback]", {}, 10, "no one line holds"),
        ("", "", {"template/double.py": f"print('PASS')\n{STARTER}"}, 11, "prints `passing_output` too"),
        ("", "", {"reference/double.py": STARTER}, 7, "On the reference, check.py fails"),
        ("output: PASS", "output: OK", {}, 11, "does not print `passing_output`"),
        ("", "", {"reference/double.py": f"print('AssertionError doubling')\n{REFERENCE}"}, 10, "baseline_output` too"),
        ("returns: 10", "returns: 11", {}, 18, "double(5) should return 11, but returned 10"),
        ("  reference: reference\n", "", {}, 4, "Without a `reference`"),
        ("reference: reference", "reference: gone", {}, 7, "no reference solution"),
        (
            "",
            "  - {id: x, title: X, points: 1, check: script-passes, with: {script: s.py}}",
            {"s.py": ""},
            28,
            "earns 1",
        ),
        (
            "",
            "  - {id: x, title: X, points: 1, check: no-keys}",
            {"template/notes.md": "sk-" + "ant-api03-" + "aB3dE6gH9jK2mN5p" * 5},
            28,
            "template itself does not meet x",
        ),
    ],
)
def test_a_proof_fails_at_the_line_to_change(studio, tmp_path, old, new, files, line, words):
    path = assignment(tmp_path, old, new)
    write(tmp_path, files)
    status, out, _ = studio("rubric", "check", path)
    assert status == 1
    assert reported(out, "FAILED", f"rubric.yaml:{line}", words)


def test_a_forgotten_support_file_gets_a_hint(studio, tmp_path):
    path = assignment(tmp_path)
    write(tmp_path, {"template/helper.py": "", "template/check.py": f"import helper\n{CHECK}"})
    assert "the files under `support`" in studio("rubric", "check", path)[1]


def test_staff_only_cases_are_proved_too(studio, tmp_path):
    assignment(tmp_path)
    text = "criteria: [{id: cases, with: {cases: [{args: [8], returns: 16}]}}]"
    assert "3 cases, 1 of them staff-only" in studio("rubric", "check", private(tmp_path, text))[1]
    status, out, _ = studio("rubric", "check", private(tmp_path, text.replace("16", "17")))
    assert status == 1
    assert reported(out, "FAILED", "private.yaml:4", "double(8) should return 17")


def test_code_that_requires_a_capture_is_proved_without_one(studio, tmp_path):
    path = assignment(tmp_path, f"{SCRIPT}\n  - id: cases", "check: failing-run\n  - id: cases\n    requires: [passes]")
    assert studio("rubric", "check", path)[0] == 0


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        (
            "returns: 10}",
            "returns: 10}\n        - {args: [0], returns: 0}\n    partial_credit: true",
            18,
            "earns 2 of 6",
        ),
        ("[5], returns: 10", "[3], returns: 6", 27, "same input"),
        ("returns: 10", "returns: 10, staff_only: true", 18, "Students can read"),
        (SCRIPT, f"{SCRIPT}\n    partial_credit: true", 18, "does nothing"),
        ("  - id: cases", "    optional: true\n  - id: cases\n    requires: [passes]", 20, "is not optional"),
        ("check: check.py", "check: check.py\n  prediction_file: double.py", 10, "unless the rubric has `cues`"),
        ("", "  - {id: x, title: X, points: 1, check: table-complete}\ncues: cues/session-report.yaml", 28, "columns"),
        (
            " and run check.py.\ncriteria:",
            "\ncriteria:\n  - {id: x, title: X, points: 1, check: failing-run}",
            12,
            "never",
        ),
        ("", "mistakes:\n  no-baselin: {name: N, correction: C}", 29, "did you mean 'no-baseline'"),
        ("", "deadline: {penalty_percent_per_day: 5}", 28, "no `due`"),
        ("", "deadline:\n  due: 2026-10-09\n  extensions: {bo: 2026-10-01}", 30, "before `due`"),
    ],
)
def test_a_likely_slip_is_only_a_warning(studio, tmp_path, old, new, line, words):
    status, out, _ = studio("rubric", "check", assignment(tmp_path, old, new))
    assert status == 0
    assert reported(out, "warning", f"rubric.yaml:{line}", words)


def test_staff_files_in_the_wrong_folder_are_warned_of(studio, tmp_path):
    assignment(tmp_path, "reference: reference", "reference: template/solution")
    shutil.move(tmp_path / "reference", tmp_path / "template/solution")
    write(tmp_path, {"template/solution/extra.py": ""})
    out = studio("rubric", "check", private(tmp_path / "template", "", "../../rubric.yaml"))[1]
    assert reported(out, "warning", "rubric.yaml:7", "The reference lies inside the template")
    assert reported(out, "warning", "rubric.yaml:7", "extra.py, which is not one of the `candidates`")
    assert reported(out, "warning", "private.yaml:1", "private rubric lies inside the template")


def test_the_known_mistakes_are_those_that_the_sample_class_raises():
    assert set(MISTAKES) == set(load_rubric("a1").mistakes)
