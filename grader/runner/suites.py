"""A run of an assignment's suite: the one process that its tests share, as under their own runner."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from pathlib import Path

from grader.model.assignment import Assignment
from grader.model.files import files_below, program_at
from grader.model.submission import Submission

COLLECTION = ""  # in place of a test: a list of the tests, of which none is run


@dataclass(frozen=True)
class SuiteRun:
    """What a test does can depend on those before it, so all of this is among the inputs of each."""

    runner: str
    files: Mapping[str, bytes] = field(repr=False)
    tests: tuple[str, ...]  # they run in the runner's order, and only as far as one that is asked for
    file: str  # the name under which the tests expect the graded file
    student_folder: str
    student_modules: tuple[str, ...]
    needs: tuple[str, ...]
    setup: str
    hidden: bool  # whether it holds hidden tests
    seconds: Mapping[str, float]  # the tests that have a time limit of their own
    traced: bool = False  # whether it notes what the student's code prints and returns
    # The rest is for confirming passes.
    split: bool = False  # whether the student's code runs in a process of its own
    private_files: tuple[str, ...] = ()  # those of all the tests, which that process cannot read
    attempt: int = 0  # so that a second one is not answered from the store

    @classmethod
    def of(cls, assignment: Assignment, hidden: bool) -> "SuiteRun":
        """Hidden tests run among the public ones, whose state they may need. Public ones run alone."""
        suite = assignment.suite
        assert suite and assignment.file
        return cls(
            suite.runner,
            suite.files if hidden else suite.public_files,
            suite.tests if hidden else suite.public_tests,
            assignment.file,
            suite.student_folder,
            suite.student_modules,
            suite.needs,
            assignment.setup,
            hidden,
            {
                test: seconds
                for test, seconds in assignment.test_seconds.items()
                if hidden or test in suite.public_tests
            },
        )

    @cached_property
    def json(self) -> str:
        plain = {each.name: getattr(self, each.name) for each in fields(self)}
        plain["files"] = {name: content.decode("latin-1") for name, content in self.files.items()}
        return json.dumps(plain, sort_keys=True)

    @cached_property
    def key(self) -> str:
        return hashlib.sha256(self.json.encode()).hexdigest()[:32]


def solution_submission(solution: Path, assignment: Assignment) -> Submission:
    """A solution of the staff's, as a student would hand it in. Any further modules lie beside it."""
    file = assignment.file or f"{solution.stem}.py"
    if solution.is_dir():
        name = file.removesuffix(".py")
        package = {f"{name}/{path}": content for path, content in files_below(solution).items()}
        return Submission("reference", {f"{name}/__init__.py": b""} | package, f"{name}/__init__.py")
    if solution.suffix == ".ipynb":
        return Submission(
            "reference", {file: program_at(solution)}, file, notebook=assignment.handed_in or solution.name
        )
    other_modules = assignment.suite.student_modules if assignment.suite else ()
    beside = filter(Path.is_file, (solution.with_name(f"{name}.py") for name in other_modules))
    files = {file: solution.read_bytes()} | {path.name: path.read_bytes() for path in beside}
    return Submission("reference", files, file)


_last_made: dict[bool, tuple[object, SuiteRun]] = {}


def run_with(assignment: Assignment, test: str) -> SuiteRun:
    """The run that this test belongs to. Its cases share the one record, since its key is slow to make."""
    assert assignment.suite
    hidden = test not in assignment.suite.public_tests
    made_from = (assignment.suite, assignment.file, assignment.setup, assignment.test_seconds)
    made = _last_made.get(hidden)
    if made is None or made[0] != made_from:
        made = _last_made[hidden] = made_from, SuiteRun.of(assignment, hidden)
    return made[1]
