"""The zip that Gradescope builds an autograder from."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace

from grader.errors import GraderError
from grader.kit.build.archive import zipped
from grader.kit.build.zipapp import filled, zipapp
from grader.kit.run.library import Manifest
from grader.model.assignment import Assignment
from grader.reporting.formats.gradescope import unscored

AUTOGRADER = "autograder.zip"
OWN_MEMORY_MB = 256  # for the grader, its worker, Gradescope's harness, and a case's overshoot


@dataclass(frozen=True)
class Platform:
    """The assignment's settings on Gradescope."""

    minutes: float = 10
    memory_mb: int = 768
    release: str = "after_published"  # when students see the marks and the verdicts of hidden cases

    def case_memory_mb(self, assignment: Assignment) -> int:
        """A case must meet its own limit before the container's, which would end the whole run."""
        if self.memory_mb < OWN_MEMORY_MB + 64:
            raise GraderError(f"The autograder needs at least {OWN_MEMORY_MB + 64} MB.")
        return min(assignment.limits.memory_mb, self.memory_mb - OWN_MEMORY_MB)


def autograder_zip(
    assignment: Assignment, manifest: Manifest, packages: Sequence[str], platform: Platform
) -> bytes:
    limits = replace(assignment.limits, memory_mb=platform.case_memory_mb(assignment))
    seconds = platform.minutes * 60
    spare = min(max(seconds / 10, 15), 60)  # for starting, and for handing in the results
    run = filled(
        "run_autograder",
        placeholder=[json.dumps(unscored("It did not get as far as running the submission."))],
        deadline=f"{seconds - spare:g}",
        backstop=f"{seconds - spare / 3:g}",
        release=platform.release,
    )
    files = {
        "setup.sh": filled("setup.sh", packages=packages, requirements=manifest.pinned(packages)),
        "run_autograder": run,
        "autograder.pyz": zipapp("grader.kit.run.autograder", replace(assignment, limits=limits), manifest),
    }
    return zipped(files)
