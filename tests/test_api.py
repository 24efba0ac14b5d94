from pathlib import Path

import pytest

import studio
from tests.project_logs import COMMIT, FIX, GREEN, log

SAMPLES = Path(__file__).resolve().parent.parent / "sample-submissions" / "a1"


def test_a_log_is_read_as_a_trace(tmp_path):
    (tmp_path / "log.jsonl").write_text(log(FIX, GREEN, COMMIT))
    kinds = [event.kind for event in studio.read_trace(tmp_path / "log.jsonl").events]
    assert [kind for kind in kinds if kind in ("prompt", "edit", "tests")] == ["prompt", "edit", "tests"]


def test_a_submission_is_graded():
    row = studio.grade_submission(studio.load_rubric("a1"), SAMPLES / "ada-example")
    assert (row["id"], row["score"], row["pending"]) == ("ada-example", 90, 10)


def test_bad_input_raises_the_one_error(tmp_path):
    with pytest.raises(studio.StudioError, match="no-such-rubric"):
        studio.load_rubric("no-such-rubric")
    with pytest.raises(studio.StudioError, match="absent"):
        studio.read_trace(tmp_path / "absent.jsonl")
    with pytest.raises(studio.StudioError, match="absent"):
        studio.grade_submission(studio.load_rubric("a1"), tmp_path / "absent")
