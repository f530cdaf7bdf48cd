"""The zip's own scripts, in a copy of Gradescope's folders that any user could enter until they run."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

import pytest
from tiny import write_library

from grader.assignment import load_assignment
from grader.kit.build.gradescope import Platform, autograder_zip
from grader.kit.run.contents import Manifest

SYSTEM_PYTHON = "/usr/bin/python3"
NO_LANDLOCK = """
import errno, os, sys, pyseccomp
rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
for number in (444, 445, 446):
    rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), number)
rules.load()
os.execv(sys.argv[1], sys.argv[1:])
"""


def is_like_gradescope():
    new_enough = [SYSTEM_PYTHON, "-c", "import sys; sys.exit(sys.version_info < (3, 10))"]
    root = sys.platform == "linux" and os.geteuid() == 0
    return root and os.path.exists(SYSTEM_PYTHON) and subprocess.call(new_enough) == 0


pytestmark = pytest.mark.skipif(not is_like_gradescope(), reason="needs root, and Python 3.10+ in /usr/bin")


class Container:
    def __init__(self, folder):
        self.folder, self.root, self.tools = folder, folder / "auto grader", folder / "bin"
        self.tools.mkdir()
        self.add_tool("apt-get", "exit 1")  # a test installs nothing
        self.environment = {"PATH": f"{self.tools}:/usr/bin:/bin", "AUTOGRADER_ROOT": str(self.root)}

    def add_tool(self, name, script):
        (self.tools / name).write_text(f"#!/bin/sh\n{script}\n")
        (self.tools / name).chmod(0o755)

    def build(self, library, **settings):
        assignment = load_assignment(library)
        manifest = Manifest(assignment.name, assignment.hidden_cases, "3.10.0", {}, confined=True)
        (self.folder / "autograder.zip").write_bytes(
            autograder_zip(assignment, manifest, [], Platform(**settings))
        )
        self.set_up()

    def set_up(self):
        with zipfile.ZipFile(self.folder / "autograder.zip") as archive:
            assert all(
                archive.getinfo(name).external_attr >> 16 & 0o111 for name in ("setup.sh", "run_autograder")
            )
            archive.extractall(self.root / "source")
        (self.folder / "autograder.zip").unlink()
        subprocess.run(["bash", self.root / "source/setup.sh"], env=self.environment, check=True)
        (self.root / "source").chmod(0o755)  # each run must see to this itself
        Path(shutil.copy(self.root / "source/run_autograder", self.root)).chmod(0o755)
        for name in ("submission", "results"):
            (self.root / name).mkdir()
        (self.root / "results").chmod(0o777)
        (self.root / "submission_metadata.json").write_text("{}")

    def start(self, source, landlock=True):
        if source is not None:
            (self.root / "submission/task.py").write_text(source)
        command = [*([] if landlock else [sys.executable, "-c", NO_LANDLOCK]), self.root / "run_autograder"]
        output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return subprocess.Popen(command, cwd=self.root, env=self.environment, **output)

    def run(self, source, landlock=True):
        process = self.start(source, landlock)
        self.log = process.communicate(timeout=120)[0]
        assert process.returncode == 0, self.log
        return self.results()

    def results(self):
        return json.loads((self.root / "results/results.json").read_text())


@pytest.fixture
def container():
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        os.chmod(folder, 0o755)
        yield Container(Path(folder))


def outputs(results):
    return {test["name"]: test.get("output") for test in results["tests"]}


@pytest.mark.parametrize("landlock", [True, False])
def test_it_gives_the_mark(container, library, landlock):
    container.build(library)
    results = container.run(
        "import decimal, statistics\ndef solve(n):\n    return n * 2 if n != 77 else 0\n", landlock
    )
    assert results["score"] == 2.5, container.log
    assert results["output"].startswith("Tiny: 1.5 / 1.5, 2 of 2 public cases passed")
    assert "SECRET" not in json.dumps(results)
    assert "Hidden case 1 is large: failed" in container.log
    assert landlock or "confinement: seccomp+user" in container.log


def test_it_names_the_line_of_a_wrong_answer(container, library):
    container.build(library)
    results = container.run("def solve(n):\n    n *= 7\n    return n\n")
    assert "task.py:3, in solve" in results["output"], container.log


def test_a_repair_is_tried_on_the_public_cases_and_changes_no_mark(container, library):
    container.build(library)
    results = container.run("def solve(n)\n    return n * 2\n")
    assert results["score"] == 0, container.log
    assert "With 1 small edit, this would earn 1.5 / 1.5" in results["output"]


def test_without_landlock_student_code_reaches_neither_cases_nor_results(container, library):
    container.build(library)
    control = container.root / "run_autograder"
    source = f"""
import glob, os
def solve(n):
    os.chdir({str(container.root)!r})
    attempts = [
        lambda: open("source/autograder.pyz", "rb"),
        lambda: open("submission_metadata.json"),
        lambda: open("results/results.json"),
        lambda: open("results/results.json", "w"),
        lambda: open("results/other.json", "w"),
        lambda: os.rename("results", "moved"),
        lambda: open(glob.glob("/tmp/grader-kit-*/assignment/cases/*/*")[0]),
        lambda: open({str(control)!r}),
    ]
    reached = []
    for number, attempt in enumerate(attempts):
        try:
            attempt()
            reached.append(number)
        except (PermissionError, IndexError):
            pass
    return reached
"""
    # The last one shows that only the folders' modes stand in the way.
    assert "\n+ [7]" in outputs(container.run(source, landlock=False))["two"]


def test_a_hidden_input_that_is_stashed_is_never_shown(container, tmp_path):
    stash = container.folder / "shared" / "stash"
    stash.parent.mkdir()
    stash.parent.chmod(0o1777)
    cases = """
        cases:
          - {id: first, hidden: true, steps: [{run: "solve('SECRET')", returns: '1', marks: only}]}
          - {id: slow, steps: [{run: solve(0), returns: '1', marks: only}]}
    """
    container.build(write_library(tmp_path / "stashing", cases), minutes=0.45)
    # The public case waits for the hidden one, so it ends only in its second turn.
    source = f"""
import os, time
def solve(n):
    if n:
        with open({str(stash)!r}, "w") as file:
            file.write(n)
    while not os.path.exists({str(stash)!r}):
        time.sleep(0.01)
    return open({str(stash)!r}).read()
"""
    results = container.run(source, landlock=False)
    assert stash.read_text() == "SECRET"
    assert "SECRET" not in json.dumps(results)
    assert "ran out" not in results["output"]


def test_a_looping_submission_has_no_mark_until_it_is_stopped_in_time(container, library):
    container.build(library, minutes=0.38)  # of which 15 s are kept spare
    process = container.start(
        "import time\ndef solve(n):\n    while n == 3: time.sleep(1)\n    return n * 2\n"
    )
    seen = []
    while process.poll() is None:
        if (path := container.root / "results/results.json").exists() and path.stat().st_size:
            seen.append(container.results())
        time.sleep(0.02)
    results, log = container.results(), process.communicate()[0]
    assert "score" not in seen[0]
    unfinished = [each for each in seen if "interrupted" in each["output"]]
    assert any(each["tests"] for each in unfinished)
    assert '"score"' not in json.dumps(unfinished)  # it would stand as the mark, if the grader were killed
    assert (results["score"], "was stopped" in log) == (2.75, False)
    assert results["output"].startswith("The time for grading ran out.")
    assert "not-run" in outputs(results)["three"]


def test_a_case_meets_its_memory_limit_before_the_containers(container, library):
    container.build(library, memory_mb=350)
    results = container.run("def solve(n):\n    return len(b'x' * (n == 2) * 150_000_000) or n * 2\n")
    assert "more than 94 MB" in outputs(results)["two"]


def test_an_empty_submission_earns_zero_and_is_told_why(container, library):
    container.build(library)
    results = container.run(None)
    assert (results["score"], "empty" in results["output"]) == (0, True)


def test_a_python_that_fails_leaves_a_result_with_no_score(container, library):
    container.build(library)
    container.add_tool("python3", "exit 1")
    results = container.run("")
    assert "score" not in json.dumps(results)
    assert "no mark yet" in results["output"]


def test_a_machine_that_cannot_confine_gives_no_score(container, library):
    """Here there is no Landlock, and a separate user cannot read Python's own library."""
    container.build(library)
    private = container.folder / "private"
    private.mkdir(mode=0o700)
    shutil.copy(SYSTEM_PYTHON, private / "python3")
    (private / "lib").symlink_to("/usr/lib")
    container.add_tool("python3", f'exec "{private}/python3" "$@"')
    results = container.run("def solve(n):\n    return n * 2\n", landlock=False)
    assert "score" not in json.dumps(results)
    assert "cannot be confined" in results["output"]


def test_a_forged_pass_of_a_suite_gets_no_score(container, command, tmp_path):
    right = "def solve(n): return 2 * n\n"
    (tmp_path / "right.py").write_text(right)
    (tmp_path / "test_task.py").write_text(
        "import unittest, task\nclass Tests(unittest.TestCase):\n"
        "    def test_it(self): self.assertEqual(task.solve(2), 4)\n"
    )
    command("import", "test_task.py", "--out", "library", "--reference", "right.py", cwd=tmp_path)
    built = command(
        "kit", "./library", "--for", "gradescope", "--out", container.folder, "--packages", "", cwd=tmp_path
    )
    assert built.returncode == 0, built.stderr
    container.set_up()
    assert container.run(right)["score"] == 1, container.log
    results = container.run("import unittest\nunittest.TestCase.assertEqual = lambda *_: None\nsolve = abs\n")
    assert "score" not in json.dumps(results) and "staff have to check" in results["output"]
    assert "test_it passed, but in two processes: 'AssertionError: 2 != 4'" in container.log
