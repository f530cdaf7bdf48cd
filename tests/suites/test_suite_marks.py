"""Weights and partial credit are those of the suite's own runner."""

import json
from fractions import Fraction

from grader.model.results import checks_per_weight

GRADESCOPE = """
    import unittest, lab
    from gradescope_utils.autograder_utils.decorators import *
    from gradescope_utils.autograder_utils.files import check_submitted_files
    POINTS = 2 + 0.5
    class First(unittest.TestCase):
        @weight(10)
        def test_it(self):
            "Both of them"
            self.assertTrue(lab.A)
            self.assertTrue(lab.B)
        @partial_credit(4)
        def test_partly(self, set_score=None):
            set_score(lab.SCORE)
            self.assertTrue(lab.B)
        def test_files(self):
            self.assertEqual(check_submitted_files(["lab.py", "notes.txt"]), ["notes.txt"])
    class Second(unittest.TestCase):
        @weight(POINTS)
        def test_it(self):
            self.assertTrue(lab.A)
"""


def test_gradescopes_weights_and_partial_credit(imported):
    library = imported({"tests/test_lab.py": GRADESCOPE})
    assert library.assignment.rubric == {"it": 10, "partly": 4, "second": Fraction(5, 2)}
    assert library.cases["it"].about == "Both of them"
    assert library.grade("A = B = 1; SCORE = 4").passed
    assert library.grade("A = 1; B = 0; SCORE = 0.1").score == Fraction("2.6")
    assert library.grade("A = 0; B = 1; SCORE = 99").score == 4
    assert library.grade("A = 0; B = 1; SCORE = float('nan')").score == 0


def test_our_own_mark_on_modules_classes_tests_and_rows(imported):
    tests = """
        import lab, pytest
        pytestmark = pytest.mark.grader(marks=2)
        @pytest.mark.parametrize("n", [1, pytest.param(2, marks=pytest.mark.grader(marks=5))])
        def test_rows(n): assert lab.N == n
        @pytest.mark.grader(hidden=True)
        class TestMore:
            def test_inherits(self): assert lab.N == 3
            @pytest.mark.grader(marks=8)
            def test_partly(self, record_property): record_property("marks", lab.N)
        @pytest.mark.xfail
        def test_known(): assert False
    """
    library = imported({"test_lab.py": tests})
    assert library.assignment.max_score == 17 and library.hidden == ["inherits", "partly"]
    assert [library.grade(f"N = {n}").score for n in (1, 2, 3)] == [2 + 1, 5 + 2, 2 + 3]
    assert "test_known: it is expected to fail" in library.said


TMC = """
    point_register = {"suite": {}, "test": {}}
    def points(*names):
        def register(it):
            kind = "suite" if isinstance(it, type) else "test"
            point_register[kind][f"{it.__module__}.{it.__qualname__}"] = names
            return it
        return register
"""


def test_a_point_of_tmcs_needs_every_test_that_names_it(imported):
    tests = """
        import importlib, unittest
        from tmc import points
        lab = importlib.import_module("src.lab")
        @points("1.all")
        class Tests(unittest.TestCase):
            @points("1.start")
            def test_a(self): assert lab.N >= 1
            def test_b(self): assert lab.N >= 2
            def test_c(self): assert lab.N >= 3
    """
    files = {"tmc/points.py": TMC, "tmc/__init__.py": "from .points import points", "test/__init__.py": ""}
    library = imported(files | {"test/test_it.py": tests})
    assert [library.grade(f"N = {n}").score for n in range(4)] == [0, 1, 1, 2]
    assert checks_per_weight(library.grade("N = 1").credits) == {"1.all": 2, "1.start": 1}


def ok_file(*suites, **settings):
    return f"test = {dict(name='q', suites=list(suites), **settings)!r}"


def test_okpys_files_docstrings_and_way_of_reading_examples(imported):
    setup = "\n  >>> from lab import *\n  >>> print('not compared')\n"
    first = [{"code": ">>> f(1)\n2"}, {"code": ">>> f(None)\nTypeError"}]
    second = [{"code": ">>> for n in 1, 2:\n...     f(n)\n>>> f(5)\n10", "hidden": True}]
    second.append({"code": ">>> f(0)\n5f3a\n# locked", "locked": True})
    suites = [{"cases": cases, "setup": setup, "type": "doctest"} for cases in (first, second)]
    suites.append({"cases": [{"question": "Why?", "answer": "So"}], "type": "concept", "scored": False})
    config = {"src": ["lab.py"], "tests": {"lab.py": "doctest", "tests/*.py": "ok_test"}}
    files = {"lab.ok": json.dumps(config), "tests/q1.py": ok_file(*suites, points=4), "tests/__init__.py": ""}
    stub = 'def f(n):\n    """Twice.\n\n    >>> f(3)\n    6\n    """\ndef q1():\n    ">>> replaced"'
    library = imported(files | {"lab.py": stub})
    assert library.assignment.rubric == {"f": 1, "q1-1": 2, "q1-2": 2} and library.hidden == ["q1-2-1"]
    assert "it is locked" in library.said and "of type concept" in library.said
    assert library.grade("def f(n):\n print('DEBUG:', n)\n return 2 * n").passed
    assert library.grade("def f(n): return n and 2 * n").criteria == {"f": 1, "q1-1": 0, "q1-2": 2}


def test_a_docstring_runs_in_the_module_that_it_is_from(imported):
    config = {"src": ["lab.py", "more.py"], "tests": {"lab.py": "doctest", "more.py": "doctest"}}
    source = 'def {0}():\n    """\n    >>> {0}()\n    1\n    """\n    return 1\n'
    files = {"lab.ok": json.dumps(config), "lab.py": source.format("f"), "more.py": source.format("g")}
    said = imported(files).said
    assert "Imported 2 of 2" in said and "passes every case" in said and "can confirm every test" in said


def test_otters_points_and_shared_names(imported):
    cases = [{"code": ">>> seen = N\n>>> N > 0\nTrue", "hidden": False, "points": 1}]
    cases += [{"code": ">>> seen > 1\nTrue"}, {"code": ">>> seen > 2\nTrue"}]
    whole = [{"code": f">>> N > {n}\nTrue", "hidden": False} for n in (0, 2)]
    files = {
        "tests/q1.py": ok_file({"cases": cases}, points=6),
        "tests/q2.py": ok_file({"cases": whole}, all_or_nothing=True),
    }
    library = imported(files, "", "--module", "lab")
    assert library.hidden == ["q1-1-2", "q1-1-3"]
    assert [library.grade(f"N = {n}").score for n in range(4)] == [0, 1, 3.5, 7]
