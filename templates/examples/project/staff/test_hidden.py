from initials import initials


def test_padding():
    assert initials("  sam example ") == "SE"


def test_a_line_break():
    assert initials("sam\nexample") == "SE"
