from post import postage


def test_a_light_letter():
    assert postage(20) == 85


def test_a_heavy_letter():
    assert postage(500) == 155
