from initials import initials


def test_two_words():
    assert initials("sam example") == "SE"
