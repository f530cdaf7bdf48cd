"""Looking for inputs that a submission gets wrong, and making them small.

Every choice depends on verdicts alone, never on the number of cores, so a search repeats exactly,
unless the program is so slow that it uses up the search's time.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from math import inf
from random import Random
from typing import NamedTuple

from grader.feedback.evidence import input_size
from grader.library.toolkit import Toolkit
from grader.model.assignment import Assignment, Case
from grader.model.results import CaseResult
from grader.model.submission import Submission
from grader.runner.local import Pool
from grader.scoring import grade_one

SHRINK_RUNS = 600
RANDOM_CASES = 300
MAX_BATCH = 16
MAX_TIMEOUTS = 6  # for each call of `find` or `shrink`


class Shrunk(NamedTuple):
    result: CaseResult
    runs: int


class Search:
    """Runs the toolkit's cases under the assignment's limits, so pass one with a short time limit."""

    def __init__(
        self, assignment: Assignment, submission: Submission, runner: Pool, seconds: float = inf
    ) -> None:
        """No further batch starts once the program has used `seconds` in all."""
        self._seconds_left = seconds
        self._assignment = assignment
        self._submission = submission
        self._runner = runner
        self._toolkit = Toolkit(assignment)
        self.tried = 0  # random cases that have ended in time

    @property
    def is_spent(self) -> bool:
        return self._seconds_left <= 0

    def find(self, seed: int = 0, count: int = RANDOM_CASES) -> Iterator[CaseResult]:
        """The failures among `count` random cases, run only as they are asked for.

        The smallest go first, so that a slow program answers all that it can before the search gives up.
        """
        random = Random(seed)
        generated = filter(None, (self._toolkit.generate(random) for _ in range(count)))
        timeouts = 0
        for batch in _batches(sorted(generated, key=input_size)):
            results = self._run(batch)
            self.tried += sum(result.verdict != "timeout" for result in results)
            yield from (result for result in results if not result.passed)
            timeouts += _timeouts(results)
            if timeouts >= MAX_TIMEOUTS or self.is_spent:
                return

    def shrink(
        self,
        failure: CaseResult,
        same: Callable[[CaseResult], bool] = lambda _: True,
        runs: int = SHRINK_RUNS,
    ) -> Shrunk:
        """Take the first simpler case that fails in the `same` way, until none does or `runs` are spent."""
        seen = {_inputs(failure.case)}
        used = timeouts = 0
        batches = _batches(self._toolkit.shrink(failure.case))
        while (
            used < runs and timeouts < MAX_TIMEOUTS and not self.is_spent and (batch := next(batches, None))
        ):
            fresh = {inputs: case for case in batch if (inputs := _inputs(case)) not in seen}
            results = self._run(list(fresh.values())[: runs - used])
            used += len(results)
            timeouts += _timeouts(results)
            for result in results:
                seen.add(_inputs(result.case))
                if not result.passed and same(result):
                    failure, batches = result, _batches(self._toolkit.shrink(result.case))
                    break
        return Shrunk(failure, used)

    def _run(self, cases: Sequence[Case]) -> list[CaseResult]:
        """A batch ends at its first timeout, and the rest of it is passed over."""
        if not cases:
            return []
        numbered = (replace(case, id=f"trial-{number}") for number, case in enumerate(cases))
        result = grade_one(
            self._assignment.with_cases(numbered), self._submission, self._runner, max_timeouts=1
        )
        self._seconds_left -= sum(each.observation.seconds for each in result.cases if each.observation)
        # A fault of the machine says nothing about the submission.
        return [each for each in result.cases if each.verdict not in ("not-run", "grader-error")]


def _batches(cases: Iterable[Case]) -> Iterator[list[Case]]:
    """Small at first, when an early case is likely to do, then large enough to keep the cores busy."""
    remaining, size = iter(cases), 2
    while batch := list(islice(remaining, size)):
        yield batch
        size = min(2 * size, MAX_BATCH)


def _timeouts(results: Iterable[CaseResult]) -> int:
    return sum(result.verdict in ("timeout", "memory-limit") for result in results)


def _inputs(case: Case) -> str:
    return repr((case.files, case.given, case.stdin, [step.runs for step in case.steps]))
