from initials import initials


def test_double_space():
    assert initials("ann  other") == "AO"
