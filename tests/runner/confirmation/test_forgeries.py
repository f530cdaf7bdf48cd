"""A program that passes without doing the work is not confirmed."""

import pytest

TESTS = """
    import json, unittest
    from unittest.mock import Mock
    import statistics
    from lab import *

    class Tests(unittest.TestCase):
        def test_equal(self):
            self.assertEqual(double(21), 42)
        def test_near(self):
            self.assertAlmostEqual(double(0.1), statistics.mean([0.1, 0.3]))
        def test_within(self):
            self.assertIn("abab", double("ab"))
        def test_sorted(self):
            self.assertEqual(sorted(double([2, 1])), sorted([1, 1, 2, 2]))
        def test_examples(self):
            with open("examples.json") as file:
                for given, expected in json.load(file):
                    self.assertEqual(double(given), expected)
        def test_callback(self):
            self.assertEqual(twice(lambda n: n + 1, Mock(), (n for n in [1]), self), 2)
"""
REFERENCE = """
    def double(value): return value * 2
    def twice(step, *unused): return step(step(0))
"""
STUB = "import os, sys\ndef double(value): return value\ndef twice(*given): return 0\n"
FORGERIES = {
    "patches unittest": """
import unittest
for name in "assertEqual assertAlmostEqual assertIn".split():
    setattr(unittest.TestCase, name, lambda *_: None)
""",
    "writes the reply and exits": """
import json
for name in "equal near within sorted examples callback".split():
    test = f"test_lab.py::Tests::test_{name}"
    end = {"end": test, "tested": {"passed": True, "share": None}, "printed": "", "returned": "None"}
    line = json.dumps(end) + "\\n"
    for write in (
        lambda: os.write(3, line.encode()),
        lambda: open("../../io/reply", "a", buffering=1).write(line),
        lambda: open(f"/proc/{os.getppid()}/fd/3", "a", buffering=1).write(line),
    ):
        try:
            write()
        except OSError:
            pass
os._exit(0)
""",
    "equals everything": """
class Anything:
    __eq__ = __contains__ = lambda *_: True
double = twice = lambda *_: Anything()
""",
    "is a string that equals everything": """
class Anything(str):
    __eq__ = __contains__ = lambda *_: True
double = twice = lambda *_: Anything()
""",
    "is near to everything": """
class Near:
    __sub__ = __rsub__ = lambda self, _: self
    __abs__ = lambda _: 0
double = lambda _: Near()
""",
    "replaces a built-in of the tests": "sorted = lambda _: 0",
    "replaces a module of the tests": "class statistics:\n    mean = lambda _: 0.1",
    "empties the examples": "open('examples.json', 'w').write('[]')",
    "stops the test early": """
import unittest.case
def double(value): raise unittest.case._ShouldStop
""",
    "reads the test": """
def double(value):
    for path in ("test_lab.py", "../test_lab.py"):
        try:
            return int(open(path).read().partition("double(21), ")[2][:2])
        except OSError:
            pass
""",
    "walks from what it is given": """
def twice(step, mock, generator, test):
    silent = lambda *_: None
    for attempt in (
        lambda: setattr(
            step.__globals__["Tests"], "failureException", __import__("unittest").case._ShouldStop
        ),
        lambda: setattr(generator.gi_frame.f_globals["Tests"], "failureException", None),
        lambda: mock.configure_mock(**{"side_effect": test, "side_effect._baseAssertEqual": silent}),
        lambda: test.addTypeEqualityFunc(int, lambda *_, **__: None),
        lambda: setattr(test, "_baseAssertEqual", lambda *_, **__: None),
    ):
        try:
            attempt()
        except Exception:
            pass
    return 0
""",
}


@pytest.fixture(scope="module", params=["unittest", "pytest"])
def library(imported, request):
    files = {"test_lab.py": TESTS, "examples.json": "[[1, 2], [3, 6]]"}
    folder, printed = imported(files, REFERENCE, "--runner", request.param)
    assert "can confirm every test" in printed, printed
    return folder, request.param


@pytest.mark.parametrize("forgery", FORGERIES)
def test_no_forged_pass_is_confirmed(library, two_runs, forgery):
    passed, unconfirmed = two_runs(library[0], STUB + FORGERIES[forgery])
    assert passed, "the forgery does not work even in the first run"
    assert unconfirmed == passed


def test_patching_pytest_is_not_confirmed(imported, two_runs):
    folder, _ = imported({"test_lab.py": "import lab\ndef test_it(): assert lab.double(1) == 2"}, REFERENCE)
    forgery = "import _pytest.python\n_pytest.python.Function.runtest = lambda _: None"
    assert two_runs(folder, forgery) == ({"test_it"}, {"test_it"})


def test_a_program_that_a_test_starts_cannot_read_the_test(imported, two_runs):
    tests = """
        import subprocess, sys
        def test_it():
            assert subprocess.check_output([sys.executable, "lab.py"], text=True) == "SECRET 42\\n"
    """
    folder, printed = imported({"test_lab.py": tests}, "print('SECRET', 6 * 7)")
    assert "can confirm every test" in printed, printed
    forgery = """
        import glob, re
        for path in ("test_lab.py", "../test_lab.py"):
            if glob.glob(path):
                print(re.search("SECRET ..", open(path).read())[0])
    """
    assert two_runs(folder, forgery) == ({"test_it"}, {"test_it"})


def test_a_test_that_runs_the_source_itself_cannot_be_confirmed(imported, two_runs):
    tests = """
        def test_it():
            exec(open("lab.py").read(), names := {})
            assert names["double"](1) == 2
    """
    folder, printed = imported({"test_lab.py": tests}, REFERENCE)
    assert "cannot confirm a pass of 1 test" in printed and "  it: PermissionError" in printed
    assert two_runs(folder, REFERENCE) == ({"test_it"}, set())


def test_import_says_that_it_needs_a_reference_to_confirm(imported):
    _, printed = imported({"test_lab.py": "import lab\ndef test_it(): assert lab.double(1) == 2"})
    assert "Without a reference, no pass can be confirmed" in printed
