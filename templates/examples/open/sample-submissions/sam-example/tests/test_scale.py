from scale import scale


def test_double():
    assert scale({"flour": 200}, 2) == {"flour": 400}


def test_eggs_stay_whole():
    assert scale({"eggs": 3}, 0.5) == {"eggs": 2}
