"""The way of running that macOS and Windows get."""

import sysconfig
import venv
from pathlib import Path

import pytest
import tiny

from grader.grading import grade_many, grade_one
from grader.intake import read_cohort
from grader.library import bundled, load_assignment
from grader.runner import Runner

# Run at the start of every interpreter in the worker's environment.
NO_POSIX = """
import os, subprocess, sys
for name in "fork killpg setsid setpgid wait4 statvfs sysconf chown getuid geteuid symlink".split():
    os.__dict__.pop(name, None)
sys.modules.update(dict.fromkeys(["resource", "fcntl", "select", "ctypes", "pwd", "termios"]))
exists = os.path.exists
os.path.exists = lambda path: not str(path).startswith("/proc") and exists(path)
"""


def test_the_sample_cohort_gets_the_same_verdicts(confined, portable):
    labyrinth = load_assignment("labyrinth")
    assignment = labyrinth.with_cases(labyrinth.cases[::25])
    cohort = read_cohort(bundled.SAMPLES / "labyrinth", assignment).submissions

    def marks(runner):
        results = grade_many(assignment, cohort, runner)
        return {
            each.submission.id: (each.criteria, [case.verdict for case in each.cases]) for each in results
        }

    assert marks(portable) == marks(confined)


@pytest.fixture(scope="module")
def python_without_posix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("venv")
    builder = venv.EnvBuilder()
    builder.create(folder)
    packages = Path(sysconfig.get_path("purelib", vars={"base": folder}))
    (packages / "no_posix.py").write_text(NO_POSIX)
    (packages / "no_posix.pth").write_text("import no_posix\n")
    return builder.ensure_directories(folder).env_exe


def test_it_needs_nothing_that_only_posix_has(python_without_posix):
    runs = {
        "assert not hasattr(os, 'fork')": "passed",
        "print('wrong')": "failed",
        "os._exit(1)": "crashed",
        "while True: print('again')": "output-limit",
        "time.sleep(60)": "timeout",
    }
    cases = [tiny.case(run, name=run) for run in runs]
    with Runner(python_without_posix, sandbox=False) as runner:
        result = grade_one(
            tiny.assignment(*cases, limits={"seconds": 3}), tiny.submission("import os, time"), runner
        )
    assert {case.case.id: case.verdict for case in result.cases} == runs
