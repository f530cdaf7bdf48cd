"""The zip that Gradescope builds an autograder from."""

import json
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from grader.kit.build.zipapp import filled, save, zipapp, zipped
from grader.kit.run.contents import Manifest
from grader.model.assignment import Assignment
from grader.model.errors import GraderError
from grader.reports.formats.gradescope import unscored

AUTOGRADER = "autograder.zip"
OWN_MEMORY_MB = 256  # for the grader, its worker, Gradescope's harness, and a case's overshoot
LEAST_MEMORY_MB = OWN_MEMORY_MB + 64
MOST_MEMORY_MB = 6144  # the largest container that Gradescope is known to offer
MOST_MINUTES = 40
ZIPAPP = "autograder.pyz"


@dataclass(frozen=True)
class Platform:
    """The assignment's settings on Gradescope."""

    minutes: float = 10
    memory_mb: int = 768
    release: str = "after_published"  # when students see the marks and the verdicts of hidden cases

    def __post_init__(self) -> None:
        if self.minutes > MOST_MINUTES:
            raise GraderError(
                f"Gradescope allows at most {MOST_MINUTES} minutes, and gives 0 to a run that it stops. "
                "Give --minutes the time limit that the assignment has there."
            )
        if self.memory_mb < LEAST_MEMORY_MB:
            raise GraderError(f"--memory-mb is in MB, and the autograder needs at least {LEAST_MEMORY_MB}.")

    @property
    def spare_seconds(self) -> float:
        """For starting, and for handing in the results: a tenth of the time, from 15 to 60 s."""
        return min(max(self.minutes * 60 / 10, 15), 60)

    @property
    def grading_seconds(self) -> float:
        return self.minutes * 60 - self.spare_seconds

    def doubts(self, assignment: Assignment) -> list[str]:
        """Where these settings could give other marks than `grader grade` does."""
        limits, doubts = assignment.limits, []
        if self.memory_mb > MOST_MEMORY_MB:
            doubts.append(f"Gradescope is not known to offer more than {MOST_MEMORY_MB} MB.")
        if self.case_memory_mb(assignment) < limits.memory_mb:
            doubts.append(
                f"The assignment allows a case {limits.memory_mb} MB. For that, raise Gradescope's memory "
                f"and --memory-mb to at least {limits.memory_mb + OWN_MEMORY_MB}."
            )
        if assignment.longest_limit > self.grading_seconds:
            doubts.append(
                f"One case may take {assignment.longest_limit:g} s, "
                f"but all grading stops after {self.grading_seconds:g} s."
            )
        return doubts

    def case_memory_mb(self, assignment: Assignment) -> int:
        """A case must meet its own limit before the container's, which would end the whole run."""
        return min(assignment.limits.memory_mb, self.memory_mb - OWN_MEMORY_MB)


def autograder_zip(
    assignment: Assignment, manifest: Manifest, packages: Sequence[str], platform: Platform
) -> bytes:
    limits = replace(assignment.limits, memory_mb=platform.case_memory_mb(assignment))
    backstop = platform.grading_seconds + platform.spare_seconds * 2 / 3
    run = filled(
        "run_autograder",
        placeholder=[json.dumps(unscored("It did not get as far as running the submission."))],
        deadline=f"{platform.grading_seconds:g}",
        backstop=f"{backstop:g}",
        release=platform.release,
    )
    files = {
        "setup.sh": filled("setup.sh", packages=packages, requirements=manifest.pinned(packages)),
        "run_autograder": run,
        ZIPAPP: zipapp("grader.kit.run.autograder", replace(assignment, limits=limits), manifest),
    }
    return zipped(files)


def write_autograder(path: Path, content: bytes) -> None:
    """It replaces only an earlier autograder: another zip may well be a class's work."""
    if path.exists() and not _is_autograder(path):
        raise GraderError(f"{path} is not an autograder of ours. Move it, or choose another name with --out.")
    save(path, content)


def _is_autograder(path: Path) -> bool:
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        return ZIPAPP in archive.namelist()
