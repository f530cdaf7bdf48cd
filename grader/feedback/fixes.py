"""The two searches for edits that earn more: for slips, and then for mistakes of logic in what is left."""

from dataclasses import replace
from typing import TYPE_CHECKING

from grader.feedback.diagnosis import examples_to_trace
from grader.feedback.logic import find_logic_fix
from grader.feedback.repairs.repair_search import find_repair, mark_repaired
from grader.feedback.repairs.trials import TrialStore
from grader.model.assignment import Assignment
from grader.model.results import SubmissionResult
from grader.runner.pool import Pool, Receiver, ignore

if TYPE_CHECKING:
    from grader.runner.store import Store


def with_fixes(
    assignment: Assignment,
    result: SubmissionResult,
    pool: Pool,
    max_timeouts: int | None = None,
    store: "Store | None" = None,
    logic: bool = True,
) -> SubmissionResult:
    """With its `repair` and, if `logic` is wanted, with `located`. `result` must not be redacted."""
    store = TrialStore.over(store)
    repair = find_repair(assignment, result, pool, max_timeouts, store)
    if not logic or result.passed:
        return replace(result, repair=repair)
    start = result
    if repair:
        to_trace = examples_to_trace(assignment, pool.machine)
        start = mark_repaired(assignment, result, repair.submission, pool, max_timeouts, store, to_trace)
    return replace(result, repair=repair, located=find_logic_fix(assignment, result, start, pool, store))


class MustRun(Exception):
    """The store lacks a run that is needed."""


class IdlePool:
    """A pool that runs nothing. With it, a search ends at once if the store has all its runs, or raises."""

    jobs = 1

    def __init__(self, pool: Pool) -> None:
        self.machine, self.fingerprint = pool.machine, pool.fingerprint

    def submit(self, batch: str, done: Receiver, slow: Receiver = ignore) -> None:
        raise MustRun
