from initials import initials


def test_two_spaces():
    assert initials("sam  example") == "SE"


def test_a_tab_and_three_words():
    assert initials("sam\tq example") == "SQE"
