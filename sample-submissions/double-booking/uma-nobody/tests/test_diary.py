import pytest

from rooms.diary import Clash, Diary


def test_bookings_are_listed_in_order():
    diary = Diary()
    diary.book("Loft", "14:00-15:00")
    diary.book("Loft", "09:00-10:00")
    assert diary.bookings("Loft") == ["09:00-10:00", "14:00-15:00"]


def test_starting_during_a_booking_is_refused():
    diary = Diary()
    diary.book("Loft", "10:00-11:00")
    with pytest.raises(Clash):
        diary.book("Loft", "10:30-11:30")
