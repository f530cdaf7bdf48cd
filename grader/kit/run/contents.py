"""The assignment that a zipapp carries, and what it records of the instructor's machine."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from grader import __version__
from grader.assignment.library_cache import read_cached
from grader.model.assignment import Assignment
from grader.model.observation import Machine

MANIFEST = "kit.json"
FOLDER = "assignment"
CHECKERS = "checkers"  # inside it


@dataclass(frozen=True)
class Manifest:
    name: str
    hidden_cases: int
    python: str  # this and the next two are the instructor's
    packages: Mapping[str, str]
    confined: bool
    beside: Mapping[str, str] = field(default_factory=dict)  # digests of the files made with the zipapp
    confirmable: Sequence[str] = ()  # the suite's tests whose passes the autograder confirms
    grader_version: str = __version__
    format: int = 1

    @classmethod
    def of(cls, assignment: Assignment, machine: Machine, promised: Iterable[str]) -> "Manifest":
        """A package that is `promised` to students, but that this machine lacks, gets an empty version."""
        packages = {**dict.fromkeys(map(package_key, promised), ""), **machine.packages}
        confined = machine.confinement != "none"
        return cls(assignment.name, assignment.hidden_cases, machine.python, packages, confined)

    @property
    def minor_version(self) -> str:
        return minor(self.python)

    def pinned(self, packages: Iterable[str]) -> list[str]:
        """Requirements for pip, at the instructor's versions where they have one."""
        names = map(package_key, packages)
        return [f"{name}=={self.packages[name]}" if self.packages.get(name) else name for name in names]


def minor(version: str) -> str:
    return ".".join(version.split(".")[:2])


def package_key(name: str) -> str:
    """As `Machine.packages` spells it."""
    return re.sub(r"[-_.]+", "-", name).lower()


@contextmanager
def unpacked(kit: Path) -> Iterator[tuple[Assignment, Manifest]]:
    """From a zipapp, or from the folder that is its copy.

    The loader and the toolkit need real files. A zipapp's go in a folder that only this user can enter.
    """
    if kit.is_dir():
        yield _carried(kit, read_cached(_read, kit / FOLDER))
        return
    from tempfile import TemporaryDirectory
    from zipfile import ZipFile

    with TemporaryDirectory(prefix="grader-kit-") as temporary:
        with ZipFile(kit) as archive:
            wanted = (name for name in archive.namelist() if name.startswith((MANIFEST, f"{FOLDER}/")))
            archive.extractall(temporary, wanted)
        yield _carried(Path(temporary), _read(Path(temporary, FOLDER)))


def _carried(kit: Path, assignment: Assignment) -> tuple[Assignment, Manifest]:
    manifest = Manifest(**json.loads((kit / MANIFEST).read_bytes()))
    return replace(assignment, name=manifest.name, hidden_cases=manifest.hidden_cases), manifest


def _read(folder: Path) -> Assignment:
    """Not `load_assignment`, which would refuse a criterion whose checks are all hidden."""
    from grader.assignment.loader import find_checkers, read_cases, read_description
    from grader.assignment.suite import with_suite
    from grader.assignment.yaml_reader import Reading

    assignment = read_description(folder)
    paths = sorted(folder.glob("cases/*/*.yaml"))
    reading = Reading(assignment.rubric, program=assignment.file)
    cases = tuple(case for path in paths for case in read_cases(path, reading))
    assignment = replace(
        assignment,
        cases=cases,
        checkers=find_checkers(folder / CHECKERS, cases),
        sources=(folder / "assignment.yaml", *paths),
    )
    return with_suite(assignment)
