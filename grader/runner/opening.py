"""A runner for one assignment. It needs little of the grader, so workers start while the rest loads."""

from collections.abc import Iterable
from pathlib import Path

from grader.model.assignment import Assignment
from grader.model.errors import GraderError
from grader.runner.local import Runner
from grader.runner.sandbox.means import WHERE_TO_CONFINE


class Unconfined(GraderError):
    def __init__(self, lacking: str) -> None:
        self._lacking = lacking
        super().__init__(self.message("--no-sandbox"))

    def message(self, flag: str) -> str:
        return (
            f"Student code cannot be confined here: {self._lacking}. It could read the answers and change "
            "your files. Use a machine where `grader doctor` passes or, if this one is disposable or "
            f"you trust the code, add {flag}. {WHERE_TO_CONFINE}"
        )


def open_runner(
    assignment: Assignment,
    private: Iterable[Path] = (),
    *,
    jobs: int | None = None,
    python: str | None = None,
    sandbox: bool = True,
    separate_user: bool = False,
    require_sandbox: bool = True,
) -> Runner:
    """Refuses if it is to confine and cannot. Only for the user's own code may `require_sandbox` be off."""
    secrets = secrets_of(assignment, private)
    memory_mb = assignment.limits.memory_mb
    runner = Runner(python, jobs, sandbox, secrets, memory_mb=memory_mb, separate_user=separate_user)
    if sandbox and require_sandbox:
        require_confinement(runner)
    return runner


def secrets_of(assignment: Assignment, private: Iterable[Path]) -> list[Path]:
    """What student code is kept from, wherever it lies: the assignment's files and the `private` ones."""
    answers = (
        assignment.folder,
        *assignment.sources,
        *assignment.data_files,
        *assignment.checkers.values(),
        assignment.reference,
        assignment.toolkit,
    )
    return [path.absolute() for path in (*answers, *private) if path]


def require_confinement(runner: Runner) -> None:
    if runner.lacking:
        runner.close()
        raise Unconfined(runner.lacking)
