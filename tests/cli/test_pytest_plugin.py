import os
import subprocess
import sys
from functools import partial
from xml.etree import ElementTree

import pytest

from grader.assignment import load_assignment
from grader.assignment.bundled import CASES, SAMPLES

WRONG = "def solve(n):\n    return 4 if n == 2 else n\n"


@pytest.fixture
def run_pytest(tmp_path):
    def run(*arguments, submission="", cwd=tmp_path):
        plugins = ["-p", "grader", *["-p", "xdist"] * ("-n" in arguments)]  # by their entry points
        command = [sys.executable, "-m", "pytest", *plugins, *map(str, arguments)]
        env = {**os.environ, "PYTEST_ADDOPTS": "", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        env["GRADER_SUBMISSION"] = str(submission)
        command += ["--submission-no-sandbox"] * (sys.platform != "linux")
        return subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)

    return run


def test_each_public_case_is_a_test_with_our_diff(run_pytest, library, work, tmp_path):
    folder = work(WRONG)
    for name in ("conftest.py", "test_own.py"):
        work("raise SystemExit('pytest imported a file of the student')\n", name)
    options = [library, "--rootdir", tmp_path, "--junitxml", "junit.xml"]
    first = run_pytest(*options, submission=folder)
    assert "1 failed, 1 passed" in first.stdout
    assert "- 6\n+ 3" in first.stdout
    assert "This returned `3`" in first.stdout
    cases = ElementTree.parse(tmp_path / "junit.xml").findall(".//testcase")
    assert [(case.get("name"), len(case)) for case in cases] == [("two", 0), ("three", 1)]
    work("def solve(n):\n    return n * 2\n")
    again = run_pytest(*options, "--lf", submission=folder)
    assert (again.returncode, "1 passed" in again.stdout) == (0, True)


def test_a_hidden_case_shows_only_its_verdict_even_through_xdist(run_pytest, library, work):
    finished = run_pytest(
        library, "--submission-hidden", "-n", 2, "-l", "-rA", submission=work(WRONG, "other.py")
    )
    assert "2 failed, 1 passed" in finished.stdout
    assert "failed (hidden case)" in finished.stdout
    assert finished.stdout.count("Note: The file must be named task.py") == 1
    assert "SECRET" not in finished.stdout + finished.stderr


def test_a_translation_and_the_usual_ways_to_choose(run_pytest):
    chosen = [case for case in load_assignment("perfect-doolhof").public().cases if case.group == "2-text"]
    run = partial(run_pytest, "-p", "no:cacheprovider", submission=SAMPLES / "perfect-doolhof/english-header")
    assert f"{len(chosen)} failed" in run(CASES / "perfect-doolhof", "-k", "2-text").stdout
    assert "1 failed" in run("-x").stdout  # inferred


def test_an_import_that_fails_is_tried_once_and_explained(run_pytest, library, work):
    folder = work("import os\nraise ValueError(os.urandom(8).hex())\ndef solve(n): ...\n")
    lines = run_pytest(library, "-p", "no:cacheprovider", "-rN", submission=folder).stdout.splitlines()
    errors = [line for line in lines if "This raised `ValueError: " in line]
    assert (len(errors), len(set(errors))) == (2, 1)


def test_mistakes_in_usage_are_told_plainly(run_pytest, library, tmp_path):
    finished = run_pytest(library, submission="absent.py")
    assert (finished.returncode, "'absent.py', which does not exist" in finished.stderr) == (4, True)
    (tmp_path / "assignment.yaml").write_text("format: 1\ntitel: Tiny\n")
    finished = run_pytest(".", submission=library / "model.py")
    assert "assignment.yaml:2: unknown key 'titel'" in finished.stdout + finished.stderr
    assert "Traceback" not in finished.stdout + finished.stderr


@pytest.fixture
def trap(work, tmp_path):
    """A submission whose every file leaves a trace if pytest imports it, and that trace."""
    trace = tmp_path / "imported"
    for name in ("conftest.py", "test_own.py", "__init__.py", "trap.py"):
        work(f"open({str(trace)!r}, 'w').close()\n", name)
    return work(WRONG), trace


def test_the_students_pytest_settings_are_never_read(run_pytest, library, work, trap):
    folder, trace = trap
    work("[pytest]\npythonpath = .\naddopts = -k two -p trap\n", "pytest.ini")
    assert "1 failed, 1 passed" in run_pytest(library, submission=folder).stdout
    assert not trace.exists()


def test_no_python_file_is_imported_even_if_it_is_named(run_pytest, library, trap):
    folder, trace = trap
    for named in (".", folder, folder / "test_own.py"):
        run_pytest(library, named, submission=library / "model.py")
    assert "outside the submission's folder" in run_pytest(library, submission=".", cwd=folder).stderr
    assert not trace.exists()


def test_a_path_on_the_command_line_is_refused(run_pytest, library, trap):
    folder, trace = trap
    for words in (["--submission", folder], [f"--submission={folder}"], ["--submission-python", folder]):
        finished = run_pytest(*words, library)
        assert (finished.returncode, "Set the variable GRADER_SUBMISSION" in finished.stderr) == (4, True)
    assert not trace.exists()


def test_it_imports_nothing_unless_asked(run_pytest, tmp_path):
    (tmp_path / "test_modules.py").write_text(
        "import sys\ndef test_modules():\n"
        "    ours = {name for name in sys.modules if name.startswith('grader.')}\n"
        "    assert ours == {'grader.cli', 'grader.cli.pytest_plugin'}\n"
    )
    assert run_pytest().returncode == 0
