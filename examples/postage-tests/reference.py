import pytest
from post import postage


@pytest.mark.parametrize(("grams", "cents"), [(1, 85), (100, 85), (101, 155)])
def test_prices(grams, cents):
    assert postage(grams) == cents


@pytest.mark.parametrize("grams", [0, -1])
def test_a_letter_must_weigh_something(grams):
    with pytest.raises(ValueError):
        postage(grams)
