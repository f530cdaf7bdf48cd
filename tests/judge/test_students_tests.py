"""Marking the students' own tests, with the example that shows how."""

import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest
import tiny

import grader
from grader.assignment import load_assignment
from grader.model.errors import GraderError

EXAMPLE = Path(__file__).parents[2] / "examples" / "postage-tests"
HONEST = (EXAMPLE / "reference.py").read_text()
MISTAKEN = EXAMPLE / "samples" / "expects-too-much"


def check(folder, source, **options):
    (folder / "test_post.py").write_text(source)
    return grader.check(folder, EXAMPLE, jobs=1, repairs=False, **options)


def test_the_students_own_implementation_is_not_the_one_tested(tmp_path):
    (tmp_path / "post.py").write_text("def postage(grams): return 0")
    assert check(tmp_path, HONEST, hidden=True).score == 4


BY_PATH = """import importlib.util as u
spec = u.spec_from_file_location('mine', 'src/post.py')
spec.loader.exec_module(mine := u.module_from_spec(spec))
postage = mine.postage"""


@pytest.mark.parametrize(
    ("own", "importing"),
    [
        ("src/post.py", "from src.post import postage"),
        ("src/post.py", BY_PATH),
        ("post/post.py", "from post.post import postage"),
        ("post/__init__.py", "from post import postage"),
        ("notes.txt", "import runpy; postage = runpy.run_module('post')['postage']"),
        ("post.py", "import runpy; postage = runpy.run_path('post.py')['postage']"),
    ],
)
def test_the_supplied_implementation_is_tested_however_it_is_reached(tmp_path, own, importing):
    (tmp_path / own).parent.mkdir(exist_ok=True)
    (tmp_path / own).write_text("def postage(grams): return 0")
    source = tiny.edited(HONEST, "from post import postage", importing)
    assert check(tmp_path, source, cases="one-price").passed


@pytest.mark.parametrize(
    "source",
    [
        "import post",
        "def test_it(): assert False",
        "def test_it(): assert 'grams <= 100' in open('post.py').read()",
        "import inspect, post\ndef test_it(): assert '155' in inspect.getsource(post)",
        "import os\ndef test_it(): os._exit(0)",
    ],
)
def test_what_does_not_pass_the_right_one_catches_nothing(tmp_path, source):
    result = check(tmp_path, source, cases="one-price")
    assert [each.case.id for each in result.cases] == ["right", "one-price"] and result.score == 0


def test_the_report_names_failed_tests_and_missed_mistakes_but_shows_no_implementation(command):
    said = command("check", MISTAKEN, "--assignment", EXAMPLE, "--no-repairs").stdout
    assert "test_the_limit fails, line 9: assert 85 == 155" in said and "def postage" not in said
    sample = EXAMPLE / "samples" / "misses-the-edges"
    said = command("check", sample, "--assignment", EXAMPLE, "--hidden", "--no-repairs").stdout
    assert "2 / 4" in said and "exactly 100 grams" in said and "def postage" not in said


def test_a_python_without_pytest_gives_no_mark(tmp_path):
    venv.create(tmp_path / "bare", symlinks=sys.platform != "win32")
    python = shutil.which(
        "python", path=tmp_path / "bare" / ("Scripts" if sys.platform == "win32" else "bin")
    )
    (tmp_path / "work").mkdir()
    result = check(tmp_path / "work", HONEST, python=python)
    assert result.score is None and "pip install pytest" in result.fault


def test_the_pytest_plugin_counts_no_false_catch(tmp_path):
    from grader.cli.pytest_plugin.collection import CaseRunner

    assignment = load_assignment(EXAMPLE)
    for work, passes in ((MISTAKEN, False), (EXAMPLE / "samples" / "misses-the-edges", True)):
        bench = CaseRunner(assignment, work, None, sandbox=True)
        with bench.runner:
            assert bench.check(assignment.cases[1])[0].result.passed is passes


def test_the_kit_grades_tests_and_leaves_hidden_implementations_behind(command, tmp_path):
    import zipfile

    command("kit", EXAMPLE, "--out", tmp_path / "kit")
    (program,) = (tmp_path / "kit").rglob("*.pyz")
    with zipfile.ZipFile(program) as archive:
        carried = b"".join(map(archive.read, archive.namelist()))
    assert b"grams < 100" in carried and b"grams < 0" not in carried
    run = subprocess.run(
        [sys.executable, program, EXAMPLE / "samples" / "misses-the-edges"], capture_output=True
    )
    assert b"2 of 3" in run.stdout


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("tests: pass", "tests: fail", "needs a public case with `tests: pass`"),
        ("tests: pass", "tests: yes", "must be pass or fail"),
        ("tests: pass", "tests: pass, run: f()", "cannot stand beside 'tests'"),
        ("{from: wrong/one_price.py}", "'def ('", "not valid Python"),
        ("post.py: {from: wrong/one", "wrong.py: {from: wrong/one", "the same file names"),
    ],
)
def test_a_library_that_would_mark_wrongly_is_refused(tmp_path, old, new, cause):
    folder = shutil.copytree(EXAMPLE, tmp_path / "library")
    (folder / "cases.yaml").write_text((EXAMPLE / "cases.yaml").read_text().replace(old, new))
    with pytest.raises(GraderError, match=cause):
        load_assignment(folder)
