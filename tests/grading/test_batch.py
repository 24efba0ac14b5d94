import shutil
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from studio.base.shipped import RUBRICS
from studio.checks import all_checks, check_named
from tests.drafts import HONEST, KEY, flags, rows, statuses, write, write_class
from tests.trace.sessions import STARTER

SAMPLES = RUBRICS.parent / "sample-submissions" / "a1"
forked_workers = pytest.mark.skipif(sys.platform != "linux", reason="the patch reaches only forked workers")


@pytest.fixture
def grade(studio, tmp_path):
    def run(source, *options, out="out"):
        status, printed, error = studio("grade", source, "--out", tmp_path / out, *options)
        assert status == 0, error
        return rows(tmp_path / out), printed

    return run


def test_neither_the_cache_nor_the_jobs_change_a_verdict(grade):
    first, _ = grade(SAMPLES, "--jobs", 1)
    cached, printed = grade(SAMPLES)
    assert f"({len(first)} unchanged)" in printed
    assert first == cached == grade(SAMPLES, "--jobs", 5, out="other")[0] == grade(SAMPLES, "--fresh")[0]


@forked_workers
@pytest.mark.parametrize("limit", ["_MOST_SIDE_BY_SIDE", "_MOST_BYTES_SIDE_BY_SIDE"])
def test_submissions_get_the_same_results_side_by_side_as_alone(grade, monkeypatch, limit):
    together, _ = grade(SAMPLES, "--jobs", 1)
    monkeypatch.setattr(f"studio.grading.batch.{limit}", 1)
    assert grade(SAMPLES, "--jobs", 1, out="alone")[0] == together


def test_a_changed_file_or_rubric_is_graded_again(grade, tmp_path):
    source = write_class(tmp_path / "class", 2)
    grade(source)
    write(source / "s000", {"status_label.py": STARTER})
    graded, printed = grade(source)
    assert "(1 unchanged)" in printed
    assert statuses(graded["s000"])["check-passes"] == "unmet"

    write(tmp_path, {"r.yaml": "format: 1\nid: mine\nextends: a1\ncriteria: [{id: check-passes, points: 50}]\n"})
    assert grade(source, "--rubric", tmp_path / "r.yaml")[0]["s001"]["score"] == graded["s001"]["score"] + 45


def test_a_regrade_does_not_fall_back_to_the_default_rubric(studio, grade, tmp_path):
    write(tmp_path, {"r.yaml": "format: 1\nid: mine\nextends: a1\n"})
    grade(write_class(tmp_path / "class", 2), "--rubric", tmp_path / "r.yaml")
    status, _, error = studio("grade", tmp_path / "class", "--out", tmp_path / "out")
    assert status == 2
    assert "'mine'" in error


def test_a_damaged_cache_is_made_again(grade, tmp_path):
    first, _ = grade(write_class(tmp_path / "class", 2))
    for result in (tmp_path / "out" / "results").iterdir():
        result.write_text("{")
    assert grade(tmp_path / "class")[0] == first


def test_a_bad_submission_gets_a_row_and_spoils_no_other(grade, tmp_path):
    source = write(write_class(tmp_path / "class", 1), {"cut.zip": b"PK\x03\x04 cut short"})
    (source / "empty").mkdir()
    graded, _ = grade(source)
    assert statuses(graded["s000"])["baseline-failure"] == "met"
    assert set(statuses(graded["cut"]).values()) == {"review"}
    assert set(statuses(graded["empty"]).values()) == {"review"}


def test_no_output_repeats_a_key(grade, tmp_path):
    write(write_class(tmp_path / "class", 1) / "leaky", HONEST | {"A1.md": f"# Decision\nAccept {KEY}\n"})
    graded, printed = grade(tmp_path / "class")
    written = b"".join(path.read_bytes() for path in (tmp_path / "out").rglob("*") if path.is_file())
    assert statuses(graded["leaky"])["no-credentials"] == "unmet"
    assert KEY[:24].encode() not in written + printed.encode()


@forked_workers
def test_a_crash_in_one_check_costs_that_criterion_alone(grade, tmp_path, monkeypatch):
    source = write_class(tmp_path / "class", 1)
    with monkeypatch.context() as patch:
        patch.setitem(all_checks(), "failing-run", replace(check_named("failing-run"), run=lambda facts, params: 1 / 0))
        crashed = grade(source)[0]["s000"]
    healthy = grade(source)[0]["s000"]
    assert flags(crashed) == {"grader-error"}
    details = Path(crashed["flags"][0]["message"].partition("The details are in ")[2].rstrip(".")).expanduser()
    assert "ZeroDivisionError" in details.read_text("utf-8")
    assert statuses(crashed) == statuses(healthy) | {"baseline-failure": "review"}
    assert (flags(healthy), statuses(healthy)["baseline-failure"]) == (set(), "met")


@forked_workers
def test_a_full_disk_stops_the_batch_and_keeps_the_old_grades(studio, grade, tmp_path, monkeypatch):
    def full(out, key, assessment):
        raise OSError(28, "No space left on device", str(out))

    before, _ = grade(write_class(tmp_path / "class", 2))
    monkeypatch.setattr("studio.grading.batch.store_assessment", full)
    status, _, error = studio("grade", write_class(tmp_path / "class", 4), "--out", tmp_path / "out")
    assert (status, rows(tmp_path / "out")) == (2, before)
    assert "No space left on device" in error


def test_out_may_lie_inside_the_source(studio, tmp_path):
    source = shutil.copytree(write_class(tmp_path / "made", 2), tmp_path / "class")
    for _ in range(2):
        studio("grade", source, "--out", source / "out")
    assert sorted(rows(source / "out")) == ["s000", "s001"]
