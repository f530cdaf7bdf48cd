"""An instructor's own tests, which their usual runner runs, and what that runner says of one of them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path

RUNNERS = ("pytest", "unittest", "doctest", "okpy", "otter")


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


@dataclass(frozen=True)
class Tested:
    """The runner's word on one test. The student's code shared its process, so it is untrusted."""

    passed: bool
    share: Fraction | None = None  # of its marks, from 0 to 1, if the test gave partial credit
    expected: str | None = None  # these two are there if it failed on a comparison
    actual: str | None = None

    @property
    def earned(self) -> Fraction:
        return Fraction(self.passed) if self.share is None else self.share


def file_of(test: str) -> str:
    return test.partition("::")[0]


def names_of(test: str) -> list[str]:
    """Those after the file, such as a class and its method, without any row of parameters."""
    names = test.partition("::")[2].partition("[")[0]
    return names.split("::") if names else []
