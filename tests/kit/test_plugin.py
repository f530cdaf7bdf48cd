import os
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from grader.library import load_assignment
from grader.library.bundled import CASES, SAMPLES

WRONG = "def solve(n):\n    return 4 if n == 2 else n\n"


@pytest.fixture
def run_pytest(tmp_path):
    def run(*arguments):
        plugins = ["-p", "grader", *["-p", "xdist"] * ("-n" in arguments)]  # by their entry points
        command = [sys.executable, "-m", "pytest", *plugins, *map(str, arguments)]
        env = {**os.environ, "PYTEST_ADDOPTS": "", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        return subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)

    return run


def test_each_public_case_is_a_test_with_our_diff(run_pytest, library, work, tmp_path):
    folder = work(WRONG)
    for name in ("conftest.py", "test_own.py"):
        work("raise SystemExit('pytest imported a file of the student')\n", name)
    options = [library, "--submission", folder, "--rootdir", tmp_path, "--junitxml", "junit.xml"]
    first = run_pytest(*options)
    assert "1 failed, 1 passed" in first.stdout
    assert "- 6\n+ 3" in first.stdout
    assert "This returned `3`" in first.stdout
    cases = ElementTree.parse(tmp_path / "junit.xml").findall(".//testcase")
    assert [(case.get("name"), len(case)) for case in cases] == [("two", 0), ("three", 1)]
    work("def solve(n):\n    return n * 2\n")
    again = run_pytest(*options, "--lf")
    assert (again.returncode, "1 passed" in again.stdout) == (0, True)


def test_a_hidden_case_shows_only_its_verdict_even_through_xdist(run_pytest, library, work):
    finished = run_pytest(
        library, f"--submission={work(WRONG, 'other.py')}", "--submission-hidden", "-n", 2, "-l", "-rA"
    )
    assert "2 failed, 1 passed" in finished.stdout
    assert "failed (hidden case)" in finished.stdout
    assert finished.stdout.count("Note: The file must be named task.py") == 1
    assert "SECRET" not in finished.stdout + finished.stderr


def test_a_translation_and_the_usual_ways_to_choose(run_pytest):
    chosen = [case for case in load_assignment("perfect-doolhof").public().cases if case.group == "2-text"]
    options = ["--submission", SAMPLES / "perfect-doolhof/english-header", "-p", "no:cacheprovider"]
    assert f"{len(chosen)} failed" in run_pytest(CASES / "perfect-doolhof", *options, "-k", "2-text").stdout
    assert "1 failed" in run_pytest(*options, "-x").stdout  # inferred


def test_an_import_that_fails_is_tried_once_and_explained(run_pytest, library, work):
    folder = work("import os\nraise ValueError(os.urandom(8).hex())\ndef solve(n): ...\n")
    lines = run_pytest(library, "--submission", folder, "-p", "no:cacheprovider", "-rN").stdout.splitlines()
    errors = [line for line in lines if "This raised `ValueError: " in line]
    assert (len(errors), len(set(errors))) == (2, 1)


def test_mistakes_in_usage_are_told_plainly(run_pytest, library, tmp_path):
    finished = run_pytest(library, "--submission", "absent.py")
    assert (finished.returncode, "absent.py does not exist" in finished.stderr) == (4, True)
    (tmp_path / "assignment.yaml").write_text("format: 1\ntitel: Tiny\n")
    finished = run_pytest(".", "--submission", library / "model.py")
    assert "assignment.yaml:2: unknown key 'titel'" in finished.stdout + finished.stderr
    assert "Traceback" not in finished.stdout + finished.stderr


def test_the_students_pytest_settings_never_choose_the_cases(run_pytest, library, work):
    work(WRONG)
    folder = work("[pytest]\naddopts = -k two\n", "pytest.ini")
    assert "with the equals sign" in run_pytest("--submission", folder, library).stderr
    assert "1 failed, 1 passed" in run_pytest(f"--submission={folder}", library).stdout


def test_it_imports_nothing_unless_asked(run_pytest, tmp_path):
    (tmp_path / "test_modules.py").write_text(
        "import sys\ndef test_modules():\n"
        "    assert [m for m in sys.modules if m.startswith('grader.')] == ['grader.pytest_plugin']\n"
    )
    assert run_pytest().returncode == 0
