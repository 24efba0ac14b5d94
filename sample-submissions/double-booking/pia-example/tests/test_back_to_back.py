from rooms.diary import Diary


def test_back_to_back():
    diary = Diary()
    diary.book("Loft", "10:00-11:00")
    diary.book("Loft", "11:00-12:00")
    assert "11:00-12:00" in diary.bookings("Loft")
