"""A repair at once, where the store has every run that its search would make."""

from dataclasses import replace

from grader.model.assignment import Assignment
from grader.model.results import SubmissionResult
from grader.repairs.search import find_repair
from grader.runner.local import Pool, Receiver, ignore
from grader.runner.store import Store


def with_kept_repair(
    assignment: Assignment, result: SubmissionResult, pool: Pool, max_timeouts: int | None, store: Store
) -> SubmissionResult | None:
    """The result with its repair, if it has any. None if something would have to run to tell."""
    try:
        return replace(result, repair=find_repair(assignment, result, _Idle(pool), max_timeouts, store))
    except _MustRun:
        return None


class _MustRun(Exception):
    pass


class _Idle:
    """A pool that runs nothing."""

    jobs = 1

    def __init__(self, pool: Pool) -> None:
        self.machine, self.fingerprint = pool.machine, pool.fingerprint

    def submit(self, batch: str, done: Receiver, slow: Receiver = ignore) -> None:
        raise _MustRun
