from post import postage


def test_a_light_letter():
    assert postage(20) == 85


def test_the_limit():
    assert postage(100) == 155
