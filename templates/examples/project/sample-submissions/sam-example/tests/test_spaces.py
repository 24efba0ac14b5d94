from initials import initials


def test_double_space():
    assert initials("ann  other") == "AO"


def test_tabs():
    assert initials("ann\tn\tother") == "ANO"
