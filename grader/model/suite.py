"""An instructor's own tests, which their usual runner runs."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

RUNNERS = ("pytest", "unittest", "doctest", "okpy", "otter")
# What Python says when a test asks the student's module for a name that it lacks.
NOT_IN_THE_MODULE = (
    r"ImportError: cannot import name '(\w{1,80})'|"
    r"AttributeError: module '[\w.]+' has no attribute '(\w{1,80})'"
)


@dataclass(frozen=True)
class Suite:
    """A test's id is the POSIX path of its file, then `::` before each name, as pytest spells it."""

    folder: Path
    runner: str
    student_folder: str = ""  # where among the suite's files the student's go
    student_modules: tuple[str, ...] = ()  # those that students write besides the graded file

    # The loader works out the rest, from the whole library, so it is the same whichever cases are chosen.
    files: Mapping[str, bytes] = field(default_factory=dict, repr=False)
    public_files: Mapping[str, bytes] = field(default_factory=dict, repr=False)  # with no hidden test's code
    tests: tuple[str, ...] = ()
    public_tests: tuple[str, ...] = ()
    needs: tuple[str, ...] = ()  # the packages that it imports


def file_of(test: str) -> str:
    return test.partition("::")[0]


def names_of(test: str) -> list[str]:
    """Those after the file, such as a class and its method, without any row of parameters."""
    names = test.partition("::")[2].partition("[")[0]
    return names.split("::") if names else []
