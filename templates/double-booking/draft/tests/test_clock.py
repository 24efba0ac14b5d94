import pytest

from rooms.clock import to_minutes, to_text


def test_there_and_back():
    assert to_text(to_minutes("9:05")) == "09:05"


def test_no_such_time():
    with pytest.raises(ValueError):
        to_minutes("25:00")
