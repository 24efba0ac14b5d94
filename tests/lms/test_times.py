"""Hand-in times from a roster, and what they cost."""

from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from studio.base.errors import StudioError
from studio.lms import lateness
from studio.lms.times import parse_time, read_times
from studio.model.rubric import Deadline
from tests.lms.course import downloaded, opened, saved
from tests.submission.intake.packing import WORK, written, zipped

POLICY = Deadline(datetime(2026, 10, 20, 23, 59), penalty_percent_per_day=10)


def penalties(found):
    return [(late := lateness(entry, POLICY)) and late.penalty_percent for entry in found.entries]


def timed(tmp_path, first, second, deadline=POLICY):
    roster = saved(tmp_path, f'ID,Submitted\nann,"{first}"\nbo,"{second}"\n')
    return opened(written(tmp_path / "class", {"ann.zip": zipped(WORK), "bo.zip": zipped(WORK)}), roster, deadline)[0]


@pytest.mark.parametrize(
    "text",
    [
        *("10/21/2026 9:05 AM", "21.10.2026 09:05", "21/10/2026 09:05:00", "2026/10/21 9:05", "10/21/26 9:05"),
        *("21-Oct-26 09:05", "21-10-2026, 09.05", "October 21, 2026 at 9:05 a.m.", "Wed 21 Oct 2026 09:05"),
        *("46316.378472222", "46316,378472222", "21. 10. 2026 9:05"),
    ],
)
def test_as_spreadsheets_write_them(text):
    assert parse_time(text) == datetime(2026, 10, 21, 9, 5)


@given(st.lists(st.datetimes(datetime(2001, 1, 1), datetime(2099, 1, 1)), max_size=5), st.booleans())
def test_a_column_is_read_rightly_or_not_at_all(times, day_first):
    times = [time.replace(second=0, microsecond=0) for time in times]
    column = read_times(
        {n: f"{time:%d/%m/%Y %H:%M}" if day_first else f"{time:%m/%d/%Y %H:%M}" for n, time in enumerate(times)}
    )
    assert all(times[line] == time for line, time in column.times.items())
    assert len(column.times) + len(column.ambiguous) == len(times)
    assert not (column.ambiguous and any(time.day > 12 for time in times))


def test_one_cell_settles_the_order_for_its_column(tmp_path):
    assert penalties(timed(tmp_path, "11/10/2026 09:05", "21/10/2026 09:05")) == [None, 10]


@pytest.mark.parametrize(
    ("second", "said"),
    [
        ("12/10/2026 09:05", r"day cannot be told.*line 2 \(11/10/2026 09:05\), line 3"),
        ("Tuesday", r"line 3 \(Tuesday\)"),
    ],
)
def test_a_time_that_could_cost_points_is_refused_if_unclear(tmp_path, second, said):
    with pytest.raises(StudioError, match=said):
        timed(tmp_path, "11/10/2026 09:05", second)
    assert "no grade depends on that" in timed(tmp_path, "11/10/2026 09:05", second, Deadline()).notes[0]


def test_moodles_own_due_dates_and_extensions(tmp_path):
    rows = {
        1: ("Submitted for grading", "Friday, 23"),
        2: ("Submitted for grading", "Tuesday, 20"),
        3: ("Submitted for grading - Extension granted until: Wednesday, 21 October 2026, 11:59 PM", "Tuesday, 20"),
    }
    sheet = "Identifier,Full name,Status,Due date,Grade,Maximum grade,Last modified (submission)\n" + "".join(
        f'Participant {n},Ann,"{status}","{due} October 2026, 11:59 PM",,100.00,"Thursday, 22 October 2026, 10:00 AM"\n'
        for n, (status, due) in rows.items()
    )
    found, _ = downloaded(tmp_path, {f"Ann_{n}_assignsubmission_file/a.py": b"" for n in rows}, sheet, POLICY)
    assert penalties(found) == [None, 20, 10]


def test_a_lone_late_file_after_a_timely_zip_says_both(tmp_path):
    files = {
        "Lab_ann_attempt_2026-10-19-09-00-00_all.zip": zipped(WORK),
        "Lab_ann_attempt_2026-10-21-09-00-00_A1.md": b"x",
    }
    found, _ = downloaded(tmp_path, files, deadline=POLICY)
    assert "only what changed" in found.entries[0].attempt
    assert "replaces one that was on time at 2026-10-19 09:00" in found.notes[-1]
    assert [flag["id"] for flag in found.flags["ann"]] == ["partial-attempt"]


def test_ids_written_as_decimals_keep_their_times(tmp_path):
    roster = saved(tmp_path, "ID,Submitted\n1001.0,2026-10-21 09:05\n1002.0,\n")
    found, _ = opened(written(tmp_path / "class", {"1001.zip": zipped(WORK), "1002.zip": zipped(WORK)}), roster, POLICY)
    assert penalties(found) == [10, None]
