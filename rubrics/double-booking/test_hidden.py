"""Each test also tries a slot around a booking, so that the starter passes none of them."""

import pytest

from rooms.diary import Clash, Diary


@pytest.fixture
def diary():
    diary = Diary()
    diary.book("Loft", "10:00-11:00")
    diary.book("Loft", "15:00-16:00")
    return diary


@pytest.mark.parametrize("times", ["09:59-11:01", "14:00-17:00"])
def test_a_slot_around_a_booking_is_refused(diary, times):
    with pytest.raises(Clash):
        diary.book("Loft", times)
    assert diary.bookings("Loft") == ["10:00-11:00", "15:00-16:00"]


@pytest.mark.parametrize("times", ["10:15-10:45", "09:00-10:01", "10:59-12:00"])
def test_the_fix_keeps_other_overlaps_out(diary, times):
    for each in ("09:00-12:00", times):
        with pytest.raises(Clash):
            diary.book("Loft", each)


def test_the_gap_between_two_bookings_can_be_filled(diary):
    with pytest.raises(Clash):
        diary.book("Loft", "11:00-17:00")
    diary.book("Loft", "11:00-15:00")


def test_a_refused_slot_can_be_cut_short(diary):
    with pytest.raises(Clash):
        diary.book("Loft", "09:00-12:00")
    diary.book("Loft", "09:00-10:00")


def test_a_refused_slot_fits_in_another_room(diary):
    with pytest.raises(Clash):
        diary.book("Loft", "09:00-12:00")
    diary.book("Cellar", "09:00-12:00")
