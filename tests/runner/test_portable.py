"""The way of running that macOS and Windows get."""

import pytest
import tiny
from interpreters import python_that_starts_with

from grader.assignment import bundled, load_assignment
from grader.course import open_course
from grader.runner import Runner
from grader.runner.run_and_mark import grade_many, grade_one

# These run at the start of every interpreter in the worker's environment.
NO_PROC = """
import os
exists = os.path.exists
os.path.exists = lambda path: not str(path).startswith("/proc") and exists(path)
"""
NO_POSIX = """
import os, subprocess, sys
for name in "fork killpg setsid setpgid wait4 statvfs sysconf chown getuid geteuid symlink".split():
    os.__dict__.pop(name, None)
sys.modules.update(dict.fromkeys(["resource", "fcntl", "select", "ctypes", "pwd", "termios"]))
"""
IN_A_CASE = """
import os, sys, time
if "worker.launch.spawn" in " ".join(sys.orig_argv):
    {}
"""


def test_the_sample_cohort_gets_the_same_verdicts(confined, portable):
    labyrinth = load_assignment("labyrinth")
    assignment = labyrinth.with_cases(labyrinth.cases[::25])
    cohort = open_course(bundled.SAMPLES / "labyrinth", assignment).submissions

    def marks(runner):
        results = grade_many(assignment, cohort, runner)
        return {
            each.submission.id: (each.criteria, [case.verdict for case in each.cases]) for each in results
        }

    assert marks(portable) == marks(confined)


def observe(python, runs, source="import os, time", **limits):
    cases = [tiny.case(run, name=run) for run in runs]
    with Runner(python, sandbox=False) as runner:
        return grade_one(tiny.assignment(*cases, limits=limits), tiny.submission(source), runner)


def verdicts(result):
    return {case.case.id: case.verdict for case in result.cases}


def test_it_needs_nothing_that_only_posix_has(tmp_path):
    runs = {
        "assert not hasattr(os, 'fork')": "passed",
        "print('wrong')": "failed",
        "os._exit(1)": "crashed",
        "while True: print('again')": "output-limit",
        "time.sleep(60)": "timeout",
    }
    python = python_that_starts_with(tmp_path, NO_PROC + NO_POSIX)
    assert verdicts(observe(python, runs, seconds=3)) == runs


def test_memory_is_measured_without_proc(tmp_path):
    runs = {"assert b'x' * (20 << 20)": "passed", "assert b'x' * (150 << 20)": "memory-limit"}
    assert verdicts(observe(python_that_starts_with(tmp_path, NO_PROC), runs, memory_mb=100)) == runs


@pytest.mark.parametrize("system", ["", NO_PROC], ids=["with /proc", "without"])
def test_starting_python_is_not_charged(tmp_path, system):
    python = python_that_starts_with(
        tmp_path, system + IN_A_CASE.format("while time.process_time() < 0.6: 0")
    )
    runs = {"time.sleep(0.05)": "passed"}
    assert verdicts(observe(python, runs, seconds=0.5)) == runs


def test_a_library_that_a_fork_has_for_nothing_is_not_charged(tmp_path):
    python = python_that_starts_with(tmp_path, "")
    (next(tmp_path.rglob("site-packages")) / "numpy.py").write_text("import time; time.sleep(0.6)")
    assert observe(python, ["pass"], "import numpy", seconds=0.5).passed


def test_an_interpreter_that_does_not_start_is_no_mark(tmp_path):
    python = python_that_starts_with(tmp_path, IN_A_CASE.format("os.write(2, b'no room'); os._exit(1)"))
    result = observe(python, ["pass"])
    assert result.score is None
    assert "Python did not start: no room" in result.fault
