from benchmarks.accuracy import outcomes


def test_no_verdict_on_the_labelled_writeups_is_wrong():
    found = list(outcomes())
    assert [each for each in found if each[0] == "wrong"] == []
    assert sum(each[0] == "review" for each in found) <= 0.2 * len(found)
