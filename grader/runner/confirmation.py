"""Confirming a suite's passes, by running the tests again with the student's modules in another process.

The first run shares a process with the student's code, which could forge its results. The second gives no
verdict, since it is not quite Python: it only shows which passes staff should look at.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING

from grader.model.assignment import Assignment
from grader.model.observation import Observation, Observed
from grader.model.submission import Submission
from grader.model.suite import file_of
from grader.runner.batches import Inputs
from grader.runner.extra_runs import observe_each
from grader.runner.pool import Pool
from grader.runner.suites import SuiteRun, solution_submission
from grader.runner.threads import side_by_side

if TYPE_CHECKING:
    from grader.runner.store import Store

# Crossing between processes takes time. The reference gets only the usual limit, so students have slack.
TIMES_AS_LONG = 3
ATTEMPTS = 2


class Confirmer:
    def __init__(self, assignment: Assignment, pool: Pool, store: "Store | None" = None) -> None:
        self._assignment, self._pool, self._store = assignment, pool, store
        self._tests = [case.test for case in assignment.cases if case.test]
        self._marked = {case.test for case in assignment.cases if any(step.marks for step in case.steps)}

    @cached_property
    def unconfirmable(self) -> dict[str, Observation]:
        """The tests in which the reference earns less apart, or nothing, each with that run."""
        assignment = self._assignment
        assert assignment.reference and assignment.file and assignment.suite
        reference = solution_submission(
            assignment.reference, assignment.file, assignment.suite.student_modules
        )
        usual = self._observe(assignment, reference, self._tests, SuiteRun.of(assignment, hidden=True))
        found: dict[str, Observation] = {}
        while True:  # a test may need the state that one which is now left out would have made
            tests = [test for test in self._tests if test not in found]
            failed = {
                test: run
                for test, run in self._apart(reference, tests, tests).items()
                if _earned(run) < (_earned(usual[test]) or 1) and run.end != "grader-error"
            }
            if not failed:
                return {test: found[test] for test in self._tests if test in found}
            found |= failed

    def confirm_each(self, cohort: Iterable[Observed]) -> Iterator[Observed]:
        """Each pass that is not confirmed gets its second run as `Observation.apart`."""
        if not (self._tests and self._assignment.reference):
            return iter(cohort)
        return side_by_side(self._confirm, self._after_the_reference(cohort), self._pool.jobs)

    def _after_the_reference(self, cohort: Iterable[Observed]) -> Iterator[Observed]:
        """It runs once, outside the threads, and only if there is a program to confirm."""
        for observed in cohort:
            self._tests = [test for test in self._tests if test not in self.unconfirmable]
            yield observed

    def _confirm(self, observed: Observed) -> Observed:
        runs = list(zip((case.test for case in self._assignment.cases), observed.cases, strict=True))
        first = {test: run for test, run in runs if test and run}
        # Failed tests run too, for the state that they leave, unless they took the process with them.
        tests = [test for test in self._tests if test in first and first[test].end == "finished"]
        doubted = [test for test in tests if test in self._marked and _earned(first[test])]
        for attempt in range(1, ATTEMPTS + 1):
            apart = self._apart(observed.submission, doubted, tests, TIMES_AS_LONG, attempt)
            # What is left then runs alone, so that neither chance nor another test holds an honest mark.
            tests = doubted = [test for test in doubted if _earned(apart[test]) < _earned(first[test])]
        for test in doubted:
            is_our_fault = apart[test].end == "grader-error"
            first[test] = apart[test] if is_our_fault else replace(first[test], apart=apart[test])
        return replace(observed, cases=tuple(first.get(test or "", run) for test, run in runs))

    def _apart(
        self,
        submission: Submission,
        wanted: Sequence[str],
        tests: Sequence[str],
        times_as_long: int = 1,
        attempt: int = 1,
    ) -> dict[str, Observation]:
        usual = self._assignment.limits
        limits = replace(
            usual,
            seconds=usual.seconds * times_as_long,
            memory_mb=usual.memory_mb * 2,
            disk_mb=usual.disk_mb * 2,
            processes=usual.processes + 1,
        )
        whole = SuiteRun.of(self._assignment, hidden=True)
        files = tuple(dict.fromkeys(map(file_of, whole.tests)))
        run = replace(whole, tests=tuple(tests), apart=files, attempt=attempt)
        return self._observe(replace(self._assignment, limits=limits), submission, wanted, run)

    def _observe(
        self, assignment: Assignment, submission: Submission, wanted: Sequence[str], run: SuiteRun
    ) -> dict[str, Observation]:
        inputs = [Inputs.of_test(run, test) for test in wanted]
        observations = observe_each(assignment, submission, inputs, self._pool, self._store)
        return dict(zip(wanted, observations, strict=True))


def _earned(run: Observation) -> Fraction:
    tested = run.outcomes[0].tested if run.outcomes else None
    return tested.earned if tested else Fraction()
