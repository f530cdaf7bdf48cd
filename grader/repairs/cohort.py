"""Repairs for many submissions: at once where the store has every run, and otherwise side by side."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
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


def with_repairs(
    assignment: Assignment,
    results: Iterable[SubmissionResult],
    pool: Pool,
    max_timeouts: int | None,
    store: Store,
) -> Iterator[SubmissionResult]:
    """One search is a chain of small runs, so it takes one for each worker to keep them busy."""

    def search(result: SubmissionResult) -> SubmissionResult:
        return replace(result, repair=find_repair(assignment, result, pool, max_timeouts, store))

    threads = ThreadPoolExecutor(pool.jobs)
    started: deque[Future[SubmissionResult]] = deque()
    try:
        for result in results:
            started.append(threads.submit(search, result))
            if len(started) > 2 * pool.jobs:
                yield started.popleft().result()
        while started:
            yield started.popleft().result()
    finally:
        threads.shutdown(wait=False, cancel_futures=True)  # closing the pool ends those under way


class _MustRun(Exception):
    pass


class _Idle:
    """A pool that runs nothing."""

    jobs = 1

    def __init__(self, pool: Pool) -> None:
        self.machine, self.fingerprint = pool.machine, pool.fingerprint

    def submit(self, batch: str, done: Receiver, slow: Receiver = ignore) -> None:
        raise _MustRun
