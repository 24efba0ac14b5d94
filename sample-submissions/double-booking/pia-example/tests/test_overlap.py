import pytest

from rooms.diary import Clash, Diary


def test_around_a_booking():
    diary = Diary()
    diary.book("Loft", "10:00-11:00")
    with pytest.raises(Clash):
        diary.book("Loft", "09:00-12:00")


def test_inside_a_booking():
    diary = Diary()
    diary.book("Loft", "09:00-12:00")
    with pytest.raises(Clash):
        diary.book("Loft", "10:00-11:00")


def test_another_room():
    diary = Diary()
    diary.book("Loft", "10:00-11:00")
    diary.book("Cellar", "10:00-11:00")
    assert "10:00-11:00" in diary.bookings("Cellar")
