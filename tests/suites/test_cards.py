"""What a student is told of a test that failed."""

import pytest

from grader.feedback.diagnosis import examples_to_trace, report_on
from grader.feedback.problems import diagnose
from grader.feedback.repairs import find_repair
from grader.reports.terminal.failures import Describer
from grader.reports.terminal.style import Style
from grader.runner.run_and_mark import grade_one

TESTS = """
    import unittest, pytest, lab

    @pytest.mark.parametrize("n, want", [(2, 4), (3, 6)])
    def test_rows(n, want):
        assert want == lab.twice(n), "Double it"

    def test_near():
        half = lab.half(1)
        assert half == pytest.approx(0.5)

    def test_refused():
        with pytest.raises(ValueError):
            lab.root(-1)

    def test_greeting(capsys):
        lab.greet("Ada")
        assert capsys.readouterr().out == "Hello, Ada\\nBye\\n"

    def test_truth():
        assert lab.is_even(4)

    @pytest.mark.grader(hidden=True)
    def test_later():
        assert lab.twice(987654) == 1975308, "SECRET"

    class Tests(unittest.TestCase):
        def check(self, items):
            self.assertEqual([2], lab.evens(items), "Keep the even ones")

        def test_helper(self):
            self.check([1, 2])

        def test_crash(self):
            for n in (1, 0, 2):
                with self.subTest(n=n):
                    lab.inverse(n)
"""
WRONG = """
    def twice(n): return n * 3
    def half(n): return n // 2
    def root(n): return 0
    def greet(name):
        print("Hello, " + name)
        print("bye")
    def is_even(n): return n % 2 == 1
    def evens(items): return [n for n in items if is_even(n)]
    def inverse(n): return 1 / n
"""


def cards(library, source):
    """By title: the student's line, and the card as the terminal has it."""
    assignment, runner, submission = library.assignment, library.runner, library.submission(source)
    result = grade_one(assignment, submission, runner, to_trace=examples_to_trace(assignment, runner.machine))
    report = report_on(assignment, result, runner.machine, "student")
    describer = Describer(report.assignment, submission, Style(), verbose=True)
    return {
        each.title: ([line.line for line in each.annotations], "\n".join(describer.body(each)), each)
        for each in report.problems
    }


def test_each_kind_of_assertion(imported):
    found = cards(imported({"test_lab.py": TESTS}), WRONG)
    assert {title: (lines, problem.contrast) for title, (lines, _, problem) in found.items()} == {
        "Wrong answer from twice": ([1], "`lab.twice(n)` gives `6` where `4` is expected"),
        "Wrong answer from half": ([2], ""),
        "Bad input is accepted, where it should raise ValueError": (
            [3],
            "`lab.root(-1)` raises nothing where `ValueError` is expected",
        ),
        "Wrong letter case": (
            [6],
            r"`capsys.readouterr().out` gives `'Hello, Ada\nbye\n'` where `'Hello, Ada\nBye\n'` is expected",
        ),
        "Wrong answer from is_even": ([7], ""),
        "Wrong answer from evens": ([], "`lab.evens(items)` gives `[1]` where `[2]` is expected"),
        "ZeroDivisionError at line 9 of lab.py": ([9], ""),
    }
    _, rows, problem = found["Wrong answer from twice"]
    for part in (
        "test_lab.py::test_rows[2-4]",
        "assert want == lab.twice(n)",
        "want = 4, n = 2",
        "| Double it",
    ):
        assert part in rows
    assert "- 4\n+ 6" in rows and problem.cases == ("rows-1", "rows-2")
    assert "- 0.5 ± 5.0e-07" in found["Wrong answer from half"][1]
    assert "self.check([1, 2])\n| # In check:" in found["Wrong answer from evens"][1]
    assert "Printed" not in found["ZeroDivisionError at line 9 of lab.py"][1]
    assert not any(word in text for _, text, _ in found.values() for word in ("SECRET", "987654"))


def test_unittests_own_words_are_not_taken_for_the_authors(imported):
    tests = """
        import unittest, lab
        class Tests(unittest.TestCase):
            def test_near(self): self.assertAlmostEqual(lab.half(1), 0.5)
            def test_in(self): self.assertIn(3, lab.items(), "Three\\nbelongs")
            def test_refused(self): self.assertRaises(KeyError, lab.find, "x")
    """
    source = "def half(n): return 0\ndef items(): return [1]\ndef find(key): return 1"
    near, within, refused = (
        text for _, text, _ in sorted(cards(imported({"test_lab.py": tests}), source).values())
    )
    assert "- about 0.5\n+ 0" in near and "The test says" not in near
    assert "3 not found in [1] : Three\n| belongs" in within
    assert "KeyError" in refused


def test_a_doctest_shows_its_examples_as_far_as_the_wrong_one(imported):
    library = imported({"notes.txt": ">>> from lab import f\n>>> f(1)\n2\n>>> f(2)\n4\n>>> f(3)\n6\n"})
    ((lines, text, problem),) = cards(library, "def f(n): return n + 1").values()
    assert (lines, problem.contrast) == ([1], "`f(2)` gives `3` where `4` is expected")
    assert "| >>> f(1)\n| >>> f(2)\n" in text and "f(3)" not in text


@pytest.mark.parametrize(
    "source",
    ["def twice(n):\n    n * 2", "def twcie(n):\n    return n * 2", "def twice(n):\n    print(n * 2)"],
)
def test_repairs(imported, source):
    library = imported({"test_lab.py": "from lab import twice\ndef test_a(): assert twice(2) == 4"})
    assert find_repair(library.assignment, library.grade(source), library.runner).score == 1


@pytest.mark.parametrize("head", ["", "import unittest\nclass Tests(unittest.TestCase):\n"])
def test_an_endless_loop_is_proved_and_costs_that_test_alone(imported, head):
    tests = [f"def test_{n}({'self' * bool(head)}): assert lab.f({n}) == {n}\n" for n in (1, 0, 2)]
    library = imported({"test_lab.py": f"import lab\n{head}" + "".join(" " * bool(head) + t for t in tests)})
    result = library.grade("def f(n):\n    while n == 0:\n        n *= 2\n    return n", seconds=20)
    (problem,) = diagnose(library.assignment, result).problems
    assert (result.score, problem.annotations[-1].line) == (2, 2)
    assert "The `while` on line 2 never ends: each pass leaves `n` at 0." in problem.hints


def test_a_test_can_have_its_own_time_limit(imported):
    library = imported({"test_lab.py": "import lab\ndef test_a(): lab.f()\ndef test_b(): lab.f()"})
    library.edit("cases.yaml", "- id: a\n", "- id: a\n    seconds: 0.1\n")
    assert library.verdicts("import time\nf = lambda: time.sleep(0.4)") == {"a": "timeout", "b": "passed"}
