from dataclasses import replace

import pytest

from studio.authoring import proofs
from studio.rubric import load_rubric
from studio.run.sandbox import UNCONFINED, open_sandbox
from tests.drafts import write
from tests.projects import CATCH, CODE, FAULTY, HIDDEN, RIGHT, SOLVED, TEMPLATE, assignment

pytestmark = pytest.mark.usefixtures("offline_pytest")
MISPLACED = HIDDEN | {"with": {"suite": "unit", "add": {"tests/staff.py": "staff/test_staff.py"}}}


def test_a_sound_project_is_proved(studio, tmp_path):
    status, out, _ = studio("rubric", "check", assignment(tmp_path))
    assert (status, "hidden asks for 4 tests" in out, "valid and proved" in out) == (0, True, True)


@pytest.mark.parametrize(
    ("criterion", "options", "status", "words"),
    [
        (MISPLACED, {}, 1, "No test that hidden adds passes on the reference"),
        (HIDDEN, {"template": TEMPLATE | {CODE: RIGHT}}, 1, "template earns 10 of 10 for hidden"),
        (FAULTY, {}, 1, "Missed: faulty/no-floor"),
        (CATCH, {"reference": {CODE: RIGHT}}, 0, "nothing shows that catch can be met"),
        (HIDDEN, {"reference": {CODE: "def total(p, off=0): return sum(p) - off"}}, 0, "which the reference fails"),
        (HIDDEN, {"report": "elsewhere.xml"}, 2, "no JUnit XML with tests in elsewhere.xml"),
    ],
)
def test_each_slip_is_named(studio, tmp_path, criterion, options, status, words):
    got, out, error = studio("rubric", "check", assignment(tmp_path, criterion, **options))
    assert (got, words in out + error) == (status, True)


def test_a_source_glob_that_matches_nothing_is_the_one_failure(studio, tmp_path):
    rubric = assignment(tmp_path)
    (tmp_path / "typo.yaml").write_text(f"format: 1\nid: x\nextends: {rubric}\ntask: {{source: [elsewhere/*]}}\n")
    status, out, _ = studio("rubric", "check", tmp_path / "typo.yaml")
    assert (status, out.count("FAILED"), "`source` matches no file" in out) == (1, 1, True)


def test_grade_warns_of_a_rubric_that_fails_its_proof(studio, tmp_path):
    write(tmp_path / "class/ann", SOLVED)
    rubric = assignment(tmp_path / "staff", MISPLACED)
    status, _, error = studio(
        "grade", tmp_path / "class", "--rubric", rubric, "--out", tmp_path / "out", "--unconfined"
    )
    assert (status, "The rubric fails its proof. No test that hidden adds" in error) == (0, True)


def test_a_proof_that_held_is_made_again_only_when_the_reference_changes(tmp_path, monkeypatch):
    rubric, made = load_rubric(assignment(tmp_path)), []
    changed = replace(rubric, task=replace(rubric.task, reference={CODE: b""}))
    monkeypatch.setenv("STUDIO_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(proofs, "prove", lambda rubric, *_: made.append(rubric) or [])
    for each in (rubric, rubric, changed):
        assert proofs.proof_warnings(each, open_sandbox(UNCONFINED), reuse=True) == []
    assert made == [rubric, changed]
