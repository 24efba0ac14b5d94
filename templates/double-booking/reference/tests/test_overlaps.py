import pytest

from rooms.diary import Clash, Diary


@pytest.fixture
def diary():
    diary = Diary()
    diary.book("Loft", "10:00-11:00")
    return diary


@pytest.mark.parametrize("times", ["09:00-12:00", "10:15-10:45"])
def test_around_or_inside_a_booking_is_refused(diary, times):
    with pytest.raises(Clash):
        diary.book("Loft", times)


def test_back_to_back_is_allowed(diary):
    diary.book("Loft", "11:00-12:00")
    assert diary.bookings("Loft") == ["10:00-11:00", "11:00-12:00"]


def test_another_room_is_free(diary):
    diary.book("Cellar", "10:00-11:00")
    assert diary.bookings("Cellar") == ["10:00-11:00"]
