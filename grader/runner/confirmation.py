"""Confirming a suite's passes, by running the tests again with the student's modules in another process.

The first run shares a process with the student's code, which could forge its results. The second gives no
verdict, since it is not quite Python: it only shows which passes staff should look at.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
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
TIME_FACTOR = 3
ATTEMPTS = 2
NOT_REACHED = Observation("timeout", detail="It was not run, since an earlier test ran out of time.")


class Confirmer:
    def __init__(self, assignment: Assignment, pool: Pool, store: "Store | None" = None) -> None:
        self._assignment, self._pool, self._store = assignment, pool, store
        self._tests = [case.test for case in assignment.cases if case.test]
        self._marked = {case.test for case in assignment.cases if any(step.marks for step in case.steps)}

    def reference_failures(self) -> dict[str, Observation]:
        """The tests in which the reference earns less in the second run, or nothing, each with that run."""
        assignment = self._assignment
        assert assignment.reference and assignment.file and assignment.suite
        reference = solution_submission(assignment.reference, assignment)
        found: dict[str, Observation] = {}
        while True:  # a test may need the state that one which is now left out would have made
            tests = [test for test in self._tests if test not in found]
            second = self._run_split(reference, tests, tests)
            short = [test for test in tests if _earned(second[test]) < 1]
            # With partial credit, even the reference may earn only a part.
            partial = [test for test in short if _earned(second[test])]
            first = self._observe(assignment, reference, partial, SuiteRun.of(assignment, hidden=True))
            failed = [t for t in short if t not in first or _earned(second[t]) < _earned(first[t])]
            if not failed:
                return {test: found[test] for test in self._tests if test in found}
            found |= {test: second[test] for test in failed}

    def confirmable(self) -> list[str]:
        """A fault of the machine excuses no test: it then comes again for each student, and is reported."""
        if not (self._tests and self._assignment.reference):
            return []
        failures = self.reference_failures()
        return [test for test in self._tests if test not in failures or failures[test].end == "grader-error"]

    def confirm_each(self, cohort: Iterable[Observed]) -> Iterator[Observed]:
        """The reference runs once, outside the threads, and only if there is a program to confirm."""
        if not (self._tests and self._assignment.reference):
            return iter(cohort)

        def with_tests() -> Iterator[tuple[Observed, list[str]]]:
            confirmable = None
            for observed in cohort:
                confirmable = self.confirmable() if confirmable is None else confirmable
                yield observed, confirmable

        return side_by_side(lambda pair: self.confirm(*pair), with_tests(), self._pool.jobs)

    def confirm(self, observed: Observed, confirmable: Collection[str]) -> Observed:
        """Each pass that is not confirmed gets its second run as `Observation.failed_confirmation`."""
        runs = list(zip((case.test for case in self._assignment.cases), observed.cases, strict=True))
        first = {test: run for test, run in runs if test and run}
        # Failed tests run too, for the state that they leave, unless they took the process with them.
        tests = [test for test in first if test in confirmable and first[test].end == "finished"]
        doubted = [test for test in tests if test in self._marked and _earned(first[test])]
        for attempt in range(1, ATTEMPTS + 1):
            second = self._run_split(observed.submission, doubted, tests, attempt)
            # What is left then runs alone, so that neither chance nor another test holds an honest mark.
            tests = doubted = [test for test in doubted if _earned(second[test]) < _earned(first[test])]
        for test in doubted:
            run = second[test]
            if run.end == "grader-error":
                first[test] = replace(run, detail=f"The run that confirms a pass failed. {run.detail}")
            else:
                first[test] = replace(first[test], failed_confirmation=run)
        return replace(observed, cases=tuple(first.get(test or "", run) for test, run in runs))

    def _run_split(
        self, submission: Submission, wanted: Sequence[str], tests: Sequence[str], attempt: int = 0
    ) -> dict[str, Observation]:
        """`tests` run as far as the last that is `wanted`. The reference's attempt is number 0."""
        usual, factor = self._assignment.limits, TIME_FACTOR if attempt else 1
        limits = replace(
            usual,
            seconds=usual.seconds * factor,
            memory_mb=usual.memory_mb * 2,
            disk_mb=usual.disk_mb * 2,
            processes=usual.processes + 1,
        )
        whole = SuiteRun.of(self._assignment, hidden=True)
        files = tuple(dict.fromkeys(map(file_of, whole.tests)))
        run = replace(whole, tests=tuple(tests), attempt=attempt, split=True, private_files=files)
        run = replace(run, seconds={test: seconds * factor for test, seconds in run.seconds.items()})
        # One timeout holds a student's mark, so a program that always hangs here costs no more than that.
        return self._observe(replace(self._assignment, limits=limits), submission, wanted, run, attempt > 0)

    def _observe(
        self,
        assignment: Assignment,
        submission: Submission,
        wanted: Sequence[str],
        run: SuiteRun,
        until_timeout: bool = False,
    ) -> dict[str, Observation]:
        inputs = [Inputs.of_test(run, test) for test in wanted]
        seen = observe_each(assignment, submission, inputs, self._pool, self._store, until_timeout)
        return dict.fromkeys(wanted, NOT_REACHED) | dict(zip(wanted, seen, strict=False))


def _earned(run: Observation) -> Fraction:
    tested = run.outcomes[0].tested if run.outcomes else None
    return tested.earned if tested else Fraction()
