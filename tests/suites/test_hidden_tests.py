"""Neither the process of a public test nor the kit holds a hidden test's code."""

import subprocess
import sys
import zipfile

import pytest

from grader.assignment.public_view import PublicView
from grader.runner.batches import Inputs, make_batch

GRADESCOPE = """
    import unittest, lab
    from gradescope_utils.autograder_utils.decorators import *
    LATER = "after_published"
    class Tests(unittest.TestCase):
        @visibility("visible")
        def test_a(self): pass
        @visibility(LATER)
        def test_b(self): pass
        @hide_errors("No")
        def test_c(self): pass
        def test_d(self): pass
"""


@pytest.mark.parametrize(
    ("arguments", "hidden"),
    [("", "bc"), ("visibility=SHOWN", "bc"), ("visibility='hidden'", "bcd"), ("visibility=when()", "bcd")],
)
def test_gradescopes_visibility(imported, arguments, hidden):
    script = f"SHOWN = 'visible'\nJSONTestRunner({arguments}).run(suite)"
    assert imported({"tests/test_lab.py": GRADESCOPE, "run_tests.py": script}).hidden == list(hidden)


MIXED = {
    "test_lab.py": """
        import lab, pytest
        import secret_oracle as oracle
        SHARED = 2
        ONLY_LATER = "SECRET constant"
        def helper(): return ONLY_LATER

        # SECRET comment
        @pytest.mark.grader(hidden=True)
        def test_later(table):
            assert lab.f(SHARED) == oracle.ANSWER and helper() and open("data/later.txt").read(), "SECRET"

        @pytest.mark.parametrize("n", [7, pytest.param("SECRET", marks=pytest.mark.grader(hidden=True))])
        def test_rows(n): pass

        @pytest.mark.skip
        def test_unused(): "SECRET"

        def test_now():
            assert lab.f(SHARED) == int(open("data/now.txt").read())
    """,
    "conftest.py": "import pytest\n@pytest.fixture\ndef table(): return 'SECRET fixture'",
    "secret_oracle.py": "ANSWER = 4 or 'SECRET module'",
    "test_hidden.py": "import lab\ndef test_more(): assert lab.f(1) == 2, 'SECRET file'",
    "data/later.txt": "SECRET data",
    "data/now.txt": "4",
    "lab.py": "def f(n): return 2 * n",
}


def test_what_only_hidden_tests_use_goes_with_them(imported, command, tmp_path):
    library = imported(MIXED)
    assert library.hidden == ["more", "later", "rows-1", "rows-2"] and "passes every case" in library.said
    assert "test_lab.py: all but the hidden tests, including SHARED" in library.said
    assert "all its rows are hidden" in library.said
    assignment, student = library.assignment, library.submission(MIXED["lab.py"])
    batches = {
        case.id: make_batch(assignment, student, [Inputs.of(assignment, case)]) for case in assignment.cases
    }
    assert "SECRET" not in batches["now"] and "SECRET" in batches["later"]

    assert command("kit", library.folder, "--out", tmp_path / "kit").returncode == 0
    with zipfile.ZipFile(tmp_path / "kit" / "check.pyz") as kit:
        carried = [kit.read(name) for name in kit.namelist() if name.startswith("assignment/")]
    assert any(b"def test_now" in each for each in carried) and not any(b"SECRET" in each for each in carried)
    (tmp_path / "kit" / "lab.py").write_text(MIXED["lab.py"])
    check = subprocess.run([sys.executable, "check.pyz"], cwd=tmp_path / "kit", capture_output=True)
    assert check.returncode == 0, check.stdout + check.stderr


def public_text(source, public, hidden, runner="unittest"):
    public, hidden = ([f"test_a.py::{name}" for name in names] for names in (public, hidden))
    return PublicView({"test_a.py": source}, public + hidden, public, runner).files["test_a.py"].decode()


def test_inherited_tests_and_the_data_of_a_hidden_class():
    source = b"""class Base:
    def test_shared(self): self.check(self.DATA)
    def setUp(self): "kept"
class Extra:
    def test_it(self): "SECRET"
class Shown(Base):
    DATA = "shown"
    def test_it(self): "own"
class Later(Base, Extra):
    DATA = "SECRET"
    def setUp(self): super().setUp()
"""
    text = public_text(
        source, ["Shown::test_shared", "Shown::test_it"], ["Later::test_shared", "Later::test_it"]
    )
    assert "SECRET" not in text
    for number in (2, 3, 7, 8):
        assert text.split("\n")[number - 1] == source.decode().split("\n")[number - 1]


def test_a_hidden_test_that_a_later_one_of_its_name_replaces():
    source = b"def test_it(): 'SECRET 1'\ndef test_it(): 'SECRET 2'\nif True:\n def test_in(): 'SECRET'\n"
    text = public_text(source + b"def test_b(): pass", ["test_b"], ["test_it", "test_in"])
    assert "SECRET" not in text and compile(text, "", "exec")


def test_a_file_in_another_encoding():
    source = "# coding: latin-1\r\nA = 'é'; B = 'SECRET'\r\ndef test_a(): A\r\ndef test_b(): B\r\n"
    assert (
        public_text(source.encode("latin-1"), ["test_a"], ["test_b"])
        == "\nA = 'é'; pass\ndef test_a(): A\npass\n"
    )


def test_hidden_cases_of_an_ok_file_and_hidden_docstrings():
    source = b"test = {'suites': [{'cases': [{'code': '''\nSECRET'''}, {'code': 'shown'}]}]}"
    assert (
        public_text(source, ["1::2"], ["1::1"], "otter")
        == "test = {'suites': [{'cases': [None, {'code': 'shown'}]}]}\n"
    )
    source = b"def a():\n '>>> b()'\ndef b():\n '>>> SECRET'\n return 1"
    assert public_text(source, ["a"], ["b"], "doctest") == "def a():\n '>>> b()'\ndef b():\n pass\n return 1"
