"""Right programs pass apart too, in whatever style they and their tests are written."""

from textwrap import dedent

import pytest

TESTS = """
    import copy, datetime, importlib, importlib.util, inspect, io, random, runpy, sys
    from decimal import Decimal
    from fractions import Fraction
    from pathlib import Path
    from unittest.mock import Mock, mock_open, patch

    import pytest
    from nodes import Colour, Empty, Node

    import lab
    from lab import *

    def test_plain_data():
        when = datetime.datetime(2026, 1, 2, tzinfo=datetime.timezone.utc)
        for value in (None, 10**5000, -0.0, 1j, b"\\xff", "\\udc80é", (1, [2]), {1: {2}}, frozenset("a"),
                      range(3), Decimal("1.10"), Fraction(1, 3), when, Path("a"), bytearray(b"x"), ...):
            (back,) = boxed(copy.deepcopy(value))
            assert back == value and type(back) is type(value)

    def test_pair():
        assert bounds([3, 1, 2]) == (1, 3)
        low, high = bounds([5])
        assert low == high == pytest.approx(5.0)

    def test_counts():
        assert counts("aab") == {"a": 2, "b": 1} and isinstance(counts(""), dict)
        assert list(evens(5)) == [0, 2, 4] and letters({"a": 1}) == {"a"}
        assert abs(mean([1, 2]) - 1.5) < 1e-9

    def test_changed_arguments():
        row = [2, 1]
        rows = [row]
        assert sort_rows(rows) is rows and rows[0] is row and row == [1, 2]
        row.append(row)
        assert boxed(row)[0][2] is row

    def test_objects():
        cart = Cart()
        cart.items.append("tea")
        cart.add("jam")
        assert len(cart) == 2 and "tea" in cart and list(cart) == ["tea", "jam"] and isinstance(cart, Cart)
        other = copy.deepcopy(cart)
        assert other == cart and other is not cart and cart != 2 and str(cart - "tea") == "jam"
        cart.items = []
        assert not cart and other != cart and type(cart).__name__ == "Cart"

    def test_errors():
        with pytest.raises(SoldOut, match="no eggs") as caught:
            Cart().add("eggs")
        assert isinstance(caught.value, ValueError) and caught.value.item == "eggs"
        with pytest.raises(FileNotFoundError, match="nowhere"):
            first_line("nowhere")

    def test_callbacks():
        class Till:
            total = 0
            def ring(self, amount):
                self.total += amount
        till, spy = Till(), Mock()
        pay(till, 3), pay(spy, 4)
        assert till.total == 3 and apply(lambda n: n + 1, 1) == 2 and apply(len, "ab") == 2
        spy.ring.assert_called_once_with(4)
        with pytest.raises(ZeroDivisionError):
            apply(lambda n: 1 / n, 0)

    def test_helpers_classes():
        chain = Node(1, Node(2))
        assert isinstance(push(chain, 0), Node) and push(chain, 0).rest is chain
        assert boxed(Colour.RED)[0] is Colour.RED
        with pytest.raises(Empty):
            push(None, 0)

    def test_input_and_output(capsys, monkeypatch):
        monkeypatch.setattr("sys.stdin", io.StringIO("Al\\nBo\\n"))
        greet()
        assert capsys.readouterr().out == "Name: Hello, Al\\n" and sys.stdin.read() == "Bo\\n"
        with patch("builtins.input", side_effect=["Cy"]) as asked, patch("builtins.print") as printed:
            greet()
        asked.assert_called_once_with("Name: ")
        printed.assert_called_once_with("Hello, Cy")

    def test_running_the_file(capsys):
        with patch("builtins.input", return_value="Di"):
            runpy.run_path("lab.py", run_name="__main__")
            runpy.run_module("lab", run_name="__main__")
        assert capsys.readouterr().out == "Hello, Di\\n" * 2
        spec = importlib.util.spec_from_file_location("again", "lab.py")
        module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        assert module.boxed(1) == [1]

    def test_chance():
        with patch("random.randint", return_value=7):
            assert lab.roll() == 7
        with patch("lab.random.randint", return_value=8):
            assert lab.roll() == 8
        random.seed(1)
        first = [lab.roll() for _ in range(20)]
        random.seed(1)
        assert first == [lab.roll() for _ in range(20)] and max(first) <= 6

    def test_files(tmp_path, monkeypatch):
        assert first_line("menu.txt") == first_line(Path(__file__).with_name("menu.txt")) == "tea"
        monkeypatch.chdir(tmp_path)
        save("out.txt")
        assert (tmp_path / "out.txt").read_text() == "saved"
        with patch("builtins.open", mock_open(read_data="jam\\n")):
            assert first_line("any") == "jam"

    def test_globals():
        before = lab.rolls
        lab.roll()
        assert lab.rolls == before + 1 and inspect.isfunction(lab.roll) and lab.roll.__doc__ == "A die."
        assert importlib.reload(lab).rolls == 0
"""
NODES = """
    import enum
    class Node:
        def __init__(self, value, rest=None):
            self.value, self.rest = value, rest
    class Colour(enum.Enum):
        RED = 1
    class Empty(Exception):
        pass
"""
REFERENCE = dedent('''
    import random
    from nodes import Empty, Node
    rolls = 0
    def boxed(value): return [value]
    def bounds(numbers): return min(numbers), max(numbers)
    def counts(text): return {letter: text.count(letter) for letter in text}
    def evens(limit): return list(range(0, limit, 2))
    def letters(table): return set(table)
    def mean(numbers): return sum(numbers) / len(numbers)
    def pay(till, amount): till.ring(amount)
    def apply(function, value): return function(value)
    def greet(): print(f"Hello, {input('Name: ')}")
    def sort_rows(rows):
        for row in rows:
            row.sort()
        return rows
    def push(chain, value):
        if chain is None:
            raise Empty
        return Node(value, chain)
    def roll():
        """A die."""
        global rolls
        rolls += 1
        return random.randint(1, 6)
    def first_line(path):
        with open(path) as file:
            return file.readline().strip()
    def save(path):
        with open(path, "w") as file:
            file.write("saved")
    class SoldOut(ValueError):
        def __init__(self, item):
            super().__init__(f"no {item}")
            self.item = item
    class Cart:
        def __init__(self, items=()): self.items = list(items)
        def __len__(self): return len(self.items)
        def __iter__(self): return iter(self.items)
        def __eq__(self, other): return isinstance(other, Cart) and self.items == other.items
        def __sub__(self, item): return Cart(each for each in self if each != item)
        def __str__(self): return " ".join(self.items)
        def add(self, item):
            if item == "eggs":
                raise SoldOut(item)
            self.items.append(item)
    # MORE
    if __name__ == "__main__":
        greet()
''')
STYLES = {
    "collections": """
        from collections import Counter, namedtuple
        Bounds = namedtuple("Bounds", "low high")
        def bounds(numbers): return Bounds(min(numbers), max(numbers))
        def counts(text): return Counter(text)
        def evens(limit): return (n for n in range(limit) if n % 2 == 0)
        def letters(table): return table.keys()
    """,
    "classes": """
        import collections, dataclasses, enum, fractions, typing
        class Bounds(typing.NamedTuple):
            low: int
            high: int
        class Tally(dict):
            def __missing__(self, key): return 0
        def bounds(numbers): return Bounds(min(numbers), max(numbers))
        def counts(text): return Tally({letter: text.count(letter) for letter in text})
        def evens(limit): return map(enum.IntEnum("Even", "a b c d e", start=0), range(0, limit, 2))
        def boxed(value): return collections.UserList([value])
        def mean(numbers): return fractions.Fraction(sum(numbers), len(numbers))
        class ShopError(Exception): pass
        class SoldOut(ShopError, ValueError):
            def __init__(self, item): self.item = item
            def __str__(self): return f"no {self.item}"
        @dataclasses.dataclass
        class Cart(collections.abc.Sequence):
            items: list = dataclasses.field(default_factory=list)
            add, __str__ = Cart.add, Cart.__str__
            def __len__(self): return len(self.items)
            def __getitem__(self, place): return self.items[place]
            def __sub__(self, item): return Cart([each for each in self if each != item])
    """,
    "numpy": """
        import collections, numpy as np
        def bounds(numbers): return np.min(numbers), np.max(numbers)
        def evens(limit): return np.arange(0, limit, 2)
        def mean(numbers): return np.mean(numbers)
        def counts(text):
            return collections.defaultdict(int, zip(*np.unique(list(text), return_counts=True)))
    """,
}


@pytest.fixture(scope="module")
def library(imported):
    folder, printed = imported({"test_lab.py": TESTS, "nodes.py": NODES, "menu.txt": "tea\n"}, REFERENCE)
    assert "can confirm every test" in printed, printed
    return folder


@pytest.mark.parametrize("style", STYLES)
def test_a_style_is_confirmed(library, two_runs, style):
    passed, unconfirmed = two_runs(library, REFERENCE.replace("# MORE", dedent(STYLES[style])))
    assert len(passed) == TESTS.count("def test_")
    assert not unconfirmed


def test_a_program_may_have_a_module_with_a_standard_name(library, two_runs):
    source = REFERENCE.replace("# MORE", "from statistics import average as mean")
    passed, unconfirmed = two_runs(library, source, statistics="def average(n): return sum(n) / len(n)")
    assert "test_counts" in passed
    assert not unconfirmed


def test_a_program_that_tries_to_clear_the_screen_is_confirmed(library, two_runs):
    passed, unconfirmed = two_runs(library, REFERENCE.replace("# MORE", "import os; os.system('clear')"))
    assert passed and not unconfirmed


def test_a_test_that_ends_the_process_does_not_hold_the_others(library, two_runs):
    passed, unconfirmed = two_runs(
        library, REFERENCE.replace("# MORE", "import os; bounds = lambda _: os._exit(3)")
    )
    assert len(passed) == TESTS.count("def test_") - 1
    assert not unconfirmed
