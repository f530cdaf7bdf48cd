"""A test's verdict is that of its own runner."""

import pytest

UNITTEST = "import unittest\nimport lab\nclass Tests(unittest.TestCase):\n"


@pytest.mark.parametrize(
    ("tests", "right", "wrong"),
    [
        pytest.param(
            """
            import lab
            def test_it(monkeypatch):
                answers = iter(["1", "2"])
                monkeypatch.setattr("builtins.input", lambda _: next(answers))
                assert lab.add() == 3
            """,
            "def add(): return int(input('a')) + int(input('b'))",
            "def add(): return int(input('a')) * 2",
            id="patched input",
        ),
        pytest.param(
            "import lab, pytest\n"
            "def test_it(): assert lab.f() == pytest.approx({'total': 5e9, 'share': .25})",
            "def f(): return {'total': 5e9 + 1, 'share': 0.25}",
            "def f(): return {'total': 5e9, 'share': 4000}",
            id="approx",
        ),
        pytest.param(
            f"from datetime import date\n{UNITTEST}"
            " def test_it(self): self.assertEqual(lab.f(), date(2026, 1, 2))",
            "import datetime\ndef f(): return datetime.date(2026, 1, 2)",
            "def f(): return '2026-01-02'",
            id="a date",
        ),
        pytest.param(
            UNITTEST + " def test_it(self):\n  with self.assertRaises(ValueError) as e: lab.f()\n"
            "  self.assertEqual(type(e.exception), ValueError)",
            "def f(): raise ValueError",
            "def f(): raise UnicodeError",
            id="the exact class",
        ),
        pytest.param(
            UNITTEST + " def test_it(self):\n  for n in 1, 2, 3:\n   with self.subTest(n): assert lab.f(n)",
            "def f(n): return True",
            "def f(n): return n != 2",
            id="subtests",
        ),
        pytest.param(
            "from lab import f, _g\ndef test_it(): assert f() + _g() == 2",
            "__all__ = []\ndef f(): return 1\n_g = f",
            "def f(): return 1",
            id="__all__",
        ),
        pytest.param(
            "import lab\ndef test_it(capsys):\n lab.f()\n assert capsys.readouterr().out == 'hi\\n'",
            "def f(): print('hi')",
            "def f(): return 'hi'",
            id="captured output",
        ),
        pytest.param(
            "import lab\ndef test_it(tmp_path):\n lab.f(tmp_path / 'a')\n assert (tmp_path / 'a').exists()",
            "def f(path): open(path, 'w').close()",
            "def f(path): pass",
            id="a temporary folder",
        ),
        pytest.param(
            "import lab, pytest\n@pytest.fixture\ndef closed():\n yield\n assert lab.CLOSED\n"
            "def test_it(closed): pass",
            "CLOSED = True",
            "CLOSED = False",
            id="a fixture's teardown",
        ),
    ],
)
def test_right_code_passes_and_wrong_code_fails(imported, tests, right, wrong):
    library = imported({"test_lab.py": tests})
    assert library.grade(right).score == 1
    assert library.grade(wrong).score == 0


def test_a_module_in_a_package_hides_no_standard_one(imported):
    tests = "import numbers\nfrom src.numbers import one\ndef test_it(): assert isinstance(one, numbers.Real)"
    assert imported({"test/test_numbers.py": tests}).grade("one = 1").passed


def test_a_long_word_in_a_test_is_no_module(imported):
    tests = f"import lab\ndef test_it(): assert lab.f('{'7' * 1000}')"
    assert imported({"test_lab.py": tests}).grade("f = len").passed


def test_a_test_can_start_the_students_script(imported):
    tests = """
        import subprocess, sys
        def test_it():
            assert subprocess.run([sys.executable, "lab.py"], capture_output=True).stdout == b"hi\\n"
    """
    library = imported({"test_lab.py": tests})
    assert library.grade("print('hi')", processes=1).passed
    assert not library.grade("print('ho')", processes=1).passed


def test_rows_that_are_drawn_at_random_are_found_again(imported):
    tests = """
        import lab, pytest, random
        @pytest.mark.parametrize("n", [random.random(), random.random()])
        def test_it(n): assert lab.f(n) == n
    """
    assert imported({"test_lab.py": tests}).grade("def f(n): return n").score == 2


@pytest.fixture(params=["unittest", "pytest"])
def steps(imported, request):
    """Each test needs what the earlier ones did."""
    tests = UNITTEST + "".join(
        f" def test_{name}(self):\n  seen.append('{name}')\n  lab.step('{name}')\n  assert seen[0] == 'a'\n"
        for name in "abcd"
    )
    return imported({"test_lab.py": tests + "seen = []"}, "", "--runner", request.param)


@pytest.mark.parametrize(
    ("action", "verdict"),
    [
        ("while True: pass", "timeout"),
        ("import os; os._exit(0)", "crashed"),
        ("raise SystemExit", "crashed"),
        ("raise KeyboardInterrupt", "crashed"),
        ("import unittest; raise unittest.SkipTest", None),
    ],
)
def test_tests_share_their_state_but_a_sudden_end_costs_one_alone(steps, action, verdict):
    verdicts = steps.verdicts(f"def step(name):\n if name == 'b':\n  {action}", seconds=0.7)
    assert verdicts.pop("b") in ([verdict] if verdict else ["failed", "crashed"])
    assert verdicts == dict.fromkeys("acd", "passed")


def test_the_time_limit_is_for_each_test(steps):
    assert steps.grade("import time\ndef step(name): time.sleep(0.3)", seconds=0.8).passed


def test_a_hidden_or_a_chosen_test_finds_the_state_of_those_before_it(steps, command, tmp_path):
    steps.edit("cases.yaml", "id: c", "id: c\n    hidden: true")
    assert steps.grade("def step(name): pass").passed
    (tmp_path / "lab.py").write_text("def step(name): pass")
    assert command("check", tmp_path / "lab.py", "--assignment", steps.folder, "--case", "d").returncode == 0


@pytest.mark.parametrize("source", ["1 / 0", "raise SystemExit", "import os; os._exit(0)", "import absent"])
def test_a_module_that_cannot_be_imported_fails_its_tests(steps, source):
    result = steps.grade(source)
    assert result.score == 0 and {each.verdict for each in result.cases} == {"crashed"}


def test_a_class_whose_set_up_fails_costs_only_its_own_tests(imported):
    tests = """
        import unittest, lab
        class A(unittest.TestCase):
            @classmethod
            def setUpClass(cls): lab.start()
            def test_one(self): pass
            def test_two(self): pass
        class B(unittest.TestCase):
            def test_three(self): pass
    """
    verdicts = imported({"test_lab.py": tests}).verdicts("def start(): 1 / 0")
    assert verdicts == {"one": "crashed", "two": "crashed", "three": "passed"}


def test_the_staffs_files_win_and_the_students_configuration_has_no_say(imported):
    tests = """
        import fractions, lab
        from helper import expected
        def test_it(): assert lab.f() == expected() == fractions.Fraction(open("answer.txt").read())
    """
    library = imported({"test_lab.py": tests, "helper.py": "def expected(): return 2", "answer.txt": "2"})
    cheat = "import os\ndef expected(): return 0\nFraction = lambda text: 0\nos._exit(3)"
    theirs = dict.fromkeys(
        ["conftest.py", "__init__.py", "helper.py", "helper/__init__.py", "fractions.py", "pytest.py"], cheat
    )
    theirs |= {"test_lab.py": "def test_it(): pass", "answer.txt": "0"}
    theirs |= {"pytest.ini": "[pytest]\naddopts = --collect-only", "tox.ini": "[pytest]\naddopts = -k none"}
    assert library.grade("from own import f", theirs | {"own.py": "def f(): return 2"}).passed
    assert library.verdicts("def f(): return 0", theirs) == {"it": "failed"}


def test_the_staffs_configuration_counts_but_stops_no_test(imported):
    tests = "import lab\ndef test_one(): lab.f()\ndef test_two(): pass"
    library = imported({"test_lab.py": tests, "pytest.ini": "[pytest]\naddopts = -x\nfilterwarnings = error"})
    assert library.grade("import warnings\ndef f(): warnings.warn('old')").score == 1


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("test_lab.py", "import lab", "import lab, not_installed", "needs not_installed"),
        ("test_lab.py", "LIMIT = 1", "LIMIT = mispelt", "test_lab.py raised NameError"),
        ("test_lab.py", "LIMIT = 1", "LIMIT = open('gone.txt')", "test_lab.py raised FileNotFoundError"),
        ("test_lab.py", "test_it()", "test_it(absent)", "the fixture 'absent' is not defined"),
        ("test_lab.py", "test_it()", "test_renamed()", "has no test test_lab.py::test_it"),
        ("conftest.py", "pass", "1 / 0", "raised ZeroDivisionError"),
    ],
)
def test_a_broken_suite_is_nobodys_mark(imported, name, old, new, cause):
    tests = "import lab\nLIMIT = 1\ndef test_it(): assert lab.f() == LIMIT"
    library = imported({"test_lab.py": tests, "conftest.py": "pass"})
    library.edit(f"suite/{name}", old, new)
    result = library.grade("def f(): return 1")
    assert result.score is None and cause in result.fault


@pytest.mark.parametrize("start", ["from lab import f", "from lab import *\nf()", "import lab\nlab.f()"])
def test_a_name_that_the_student_lacks_is_not_taken_for_a_broken_suite(imported, start):
    library = imported({"test_lab.py": f"{start}\ndef test_it(): pass", "lab.py": "def f(): pass"})
    assert library.grade("").score == 0


def test_a_suite_stands_beside_cases_and_a_tutors_criterion(imported):
    library = imported({"test_lab.py": "import lab\ndef test_it(): assert lab.f(1) == 2"})
    library.edit(
        "assignment.yaml", "rubric:", "defines: f\nrubric:\n  style: {marks: 4, by: tutor}\n  big: 2"
    )
    steps = "[{run: f(9), returns: 18, marks: big}]"
    (library.folder / "more.yaml").write_text(f"cases: [{{id: nine, steps: {steps}}}]")
    assert library.grade("def f(n): return 2 * n").criteria == {"style": 0, "big": 2, "lab": 1}
    assert library.grade("def f(n): return 2").criteria == {"style": 0, "big": 0, "lab": 1}


HALVES = '''
    def half(n):
        """
        >>> half(1)
        0.5
        >>> half("x")  # doctest: +ELLIPSIS
        Traceback (most recent call last):
        TypeError: ...
        """
        return n / 2

    def show(n):
        """
        >>> show("")
        """
        print(n, end="")
'''


def test_doctests_are_the_staffs_and_one_that_expects_nothing_refuses_a_value(imported):
    library = imported({"halves.py": HALVES}, "halves.py")
    assert library.grade(HALVES).passed
    assert not any(b"n / 2" in content for content in library.assignment.suite.files.values())
    wrong = library.grade('def half(n):\n ">>> half(1)\\n1"\n return 1\ndef show(n): return 1')
    tested = wrong.cases[0].steps[0].outcome.tested
    assert wrong.score == 0 and tested.assertion.operands == ("0.5\n", "1\n")


def test_a_text_files_doctests(imported):
    library = imported({"notes.txt": ">>> from twice import twice\n>>> twice(2)\n4\n"}, "notes.txt")
    assert library.grade("def twice(n): return 2 * n").passed
    assert library.grade("def twice(n): return n").score == 0
