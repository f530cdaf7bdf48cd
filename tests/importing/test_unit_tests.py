import pytest

SHOP = """
    import sys

    class Broke(Exception):
        def __init__(self, amount):
            super().__init__(f"short by {amount}")
            self.amount = amount

    class Till:
        def __init__(self, cash):
            self.cash = cash
        def __eq__(self, other):
            return self.cash == other.cash
        def pay(self, amount):
            if amount > self.cash:
                raise Broke(amount - self.cash)
            self.cash -= amount

    def total(prices): return sum(prices)
    def ordered(prices): return sorted(prices)
    def greet(name): print("Hello,", name)
    def ask(): return int(input("n? ")) * 2
    def close(): sys.exit(3)
"""
PYTEST = """
    import random
    import pytest
    import shop
    try:
        from shop import Broke, Till, greet, total as add
    except ImportError:
        add = None

    CASES = [([1000, 1], 1001), ([2000, 2], 2002)]

    def oracle(prices):
        return prices[0] + prices[1]

    @pytest.fixture(params=[10, 12])
    def till(request):
        yield Till(request.param)

    @pytest.mark.parametrize("prices, wanted", CASES)
    def test_rows(prices, wanted):
        assert add(prices) == wanted

    def test_columns():
        assert [add(prices) for prices, _ in CASES] == [wanted for _, wanted in CASES]
        ok = add([3000, 3]) == 3003
        assert ok

    def test_oracle():
        prices = [random.randint(1, 9), 4]
        got = add(prices)
        assert got == oracle(prices)

    def test_loosely():
        assert add([0.1, 0.2]) == pytest.approx(0.3)
        assert 4004 < add([4000, 9]) < 5005

    def test_raises(till):
        with pytest.raises(Broke, match=r"by \\d+") as caught:
            till.pay(till.cash + 5)
        assert caught.value.amount == 5

    def test_exit():
        with pytest.raises(SystemExit) as caught:
            shop.close()
        assert caught.value.code == 3

    def test_output(capsys):
        greet("A")
        assert capsys.readouterr().out == "Hello, A\\n"

    def test_some_output(capsys):
        greet("A")
        out, _ = capsys.readouterr()
        assert out.strip().lower() == "hello, a"

    def test_input(monkeypatch):
        monkeypatch.setattr("builtins.input", lambda prompt: "4")
        assert shop.ask() == 8
"""
UNITTEST = """
    import unittest
    from unittest.mock import patch
    from shop import *

    class TillTest(unittest.TestCase):
        START = 7000

        def setUp(self):
            self.till = Till(self.START)
            self.left = {1: 6999, 2: 6997}

        def pays(self, amount):
            self.till.pay(amount)
            self.assertEqual(self.left[amount], self.till.cash)

        def test_paying(self):
            for amount in (1, 2):
                with self.subTest(amount):
                    self.pays(amount)

        def test_message(self):
            try:
                self.till.pay(7001)
                self.fail()
            except Broke as error:
                self.assertEqual(str(error), "short by 1")

        def test_values(self):
            self.assertEqual(total([1, 2]), 3)
            self.assertAlmostEqual(total([1.001]), 1, places=2)
            self.assertCountEqual(ordered([2, 1]), [2, 1])
            self.assertIn(2, ordered([2, 1]))
            self.assertRegex(str(total([5])), r"^5")

        def test_objects(self):
            self.assertEqual(Till(1), Till(1))
            self.assertNotEqual(Till(1), Till(2))

        def ascends(self, prices):
            for place in range(1, len(prices)):
                if prices[place]:
                    self.assertLess(prices[place - 1], prices[place])

        def test_property(self):
            self.ascends(ordered([3, 1, 2]))

        @patch("builtins.input", side_effect=["2"])
        def test_asking(self, typed):
            self.assertEqual(ask(), 4)
            typed.assert_called_once_with("n? ")
"""


def failed(result):
    return {each.case.id for each in result.cases if not each.passed}


def test_pytest_features_convert_and_keep_their_answers_out_of_the_code(imported):
    library = imported({"test_shop.py": PYTEST, "shop.py": SHOP})
    assert "Converted 9 of 9 tests into 11 cases" in library.said and "passes every case" in library.said
    for answer in ("1001", "2002", "3003", "4004", "5005", "oracle", "0.3", "ello"):
        assert answer not in library.code
    wrong = SHOP.replace("sum(prices)", "sum(prices) * 2").replace("short by", "no").replace("Hello", "Hi")
    passed = {each.case.id for each in library.grade(wrong).cases if each.passed}
    assert passed == {"exit", "input"}


def test_unittest_features_accept_what_the_original_does_and_no_more(imported):
    library = imported({"shop_test.py": UNITTEST}, "shop_test.py")
    assert "Converted 6 of 6" in library.said and "6999" not in library.code
    line = UNITTEST.split("\n").index("            self.assertEqual(Till(1), Till(1))") + 1
    assert f"shop_test.py:{line}: test_objects: `Till(1) == Till(1)`" in library.said
    another_way = SHOP.replace("return sum(prices)", "print('debug'); return float(sum(prices))")
    assert library.grade(another_way).passed
    wrong = SHOP.replace("sorted(prices)", "prices").replace("short by", "short of").replace('"n? "', "")
    assert failed(library.grade(wrong)) == {"message", "property", "asking"}


def test_a_crafted_eq_earns_nothing(imported):
    tests = UNITTEST.partition("        def ascends")[0]
    crafted = """
        class Till:
            def __init__(self, *_): self.cash = self
            def __eq__(self, other): return True
            def __ne__(self, other): return True
            def pay(self, amount): pass
        total = ordered = Till
    """
    assert imported({"shop_test.py": tests}, "shop_test.py").grade(crafted).score == 0


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("if total([1]):\n        assert total([2]) == 2", "depends on what the student's code returns"),
        ("assert total([1]) == int(open('answer').read())", "cannot be worked out beforehand"),
        ("right = [total([1]) == 1]\n    assert all(right)", "compares an answer outside an assertion"),
        ("for n in range(10**9):\n        assert total([n]) == n", "more than 1000 steps"),
        ("assert 1 == 1", "does not depend on the student's code"),
        ("assert total(unknown) == 1", "it uses `unknown`"),
    ],
)
def test_what_cannot_be_converted_is_listed_with_its_line(imported, body, cause):
    tests = (
        f"from shop import total\ndef test_odd():\n    {body}\ndef test_plain():\n    assert total([]) == 0\n"
    )
    library = imported({"test_shop.py": tests})
    listed = (library.folder / "left-out.txt").read_text()
    assert "test_shop.py:3: test_odd: " in listed and cause in listed and listed.strip() in library.said
    assert list(library.cases) == ["plain"]


def test_gradescopes_weights_and_visibility_are_kept(imported):
    tests = """
        import unittest
        from gradescope_utils.autograder_utils.decorators import visibility, weight
        from shop import total

        class TestShop(unittest.TestCase):
            @weight(2.5)
            @visibility("after_due_date")
            def test_sum(self):
                self.assertEqual(total([1, 2]), 3)
    """
    library = imported({"test_shop.py": tests})
    assert library.cases["sum"]["hidden"] and library.grade(SHOP).score == 2.5
