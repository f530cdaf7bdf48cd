from dataclasses import replace
from pathlib import Path

import pytest
import tiny

from grader.assignment import load_assignment
from grader.model.submission import Submission
from grader.runner.run_and_mark import grade_one

TALLY = Path(__file__).with_name("tally")


@pytest.fixture(scope="session")
def tally():
    return load_assignment(TALLY)


@pytest.fixture(scope="session")
def libraries():
    return {name: load_assignment(name) for name in ("labyrinth", "perfect-maze", "perfect-doolhof")}


@pytest.fixture(scope="session")
def mistaken():
    """The source of the right answer, with each `old` replaced by the `new` after it."""

    def mistaken(*changes, after=""):
        return tiny.edited((TALLY / "tally.py").read_text(), *changes) + after

    return mistaken


@pytest.fixture(scope="session")
def grade(tally, runner, mistaken):
    def grade(*changes, after="", id="student", assignment=tally, seconds=30, max_timeouts=None):
        submission = Submission(id, {"tally.py": mistaken(*changes, after=after).encode()}, "tally.py")
        limited = replace(assignment, limits=replace(assignment.limits, seconds=seconds))
        return grade_one(limited, submission, runner, max_timeouts)

    return grade
