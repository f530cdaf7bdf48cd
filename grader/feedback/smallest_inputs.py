"""The smallest failing input for each problem. Nothing here changes a mark.

Every choice depends on verdicts alone, never on the number of cores, so a search repeats exactly,
unless the program is so slow that it uses up the search's time.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from math import inf
from random import Random
from typing import TYPE_CHECKING, NamedTuple

from grader.assignment.toolkit import Toolkit
from grader.feedback.cards import Explanation, Problem, input_size
from grader.feedback.hints.survey import Survey
from grader.feedback.problems import WITH_AN_ORIGIN, diagnose, find_problems
from grader.feedback.reproduction import recipe
from grader.judge import mark_case
from grader.model.assignment import Assignment, Case
from grader.model.results import CaseResult, SubmissionResult
from grader.model.submission import Submission
from grader.runner.extra_runs import observe_each, second_run, with_trace
from grader.runner.pool import Pool
from grader.runner.run_and_mark import grade_many

if TYPE_CHECKING:
    from grader.runner.store import Store

MAX_EXPLAINED = 8  # of those that a student sees, and again of those from hidden cases
SECONDS = 2  # for a trial, in place of the assignment's limit
NO_INPUT_TO_BLAME = frozenset({"missing", "not-run", "grader-error", "did-not-load"})

SHRINK_RUNS = 600
QUICK_RUNS = 40  # for each problem, where nobody asked for the search
QUICK_SECONDS = 1  # of the program's own time, likewise
RANDOM_CASES = 300
MAX_BATCH = 16
MAX_TIMEOUTS = 6  # for each call of `find` or `shrink`


@dataclass(frozen=True)
class Findings:
    explanations: tuple[Explanation, ...] = ()
    tried: int | None = None  # the random inputs that the program answered; None if none was made


class Shrunk(NamedTuple):
    result: CaseResult
    runs: int


class InputSearch:
    """Runs the toolkit's cases under the assignment's limits, so pass one with a short time limit."""

    def __init__(
        self,
        assignment: Assignment,
        submission: Submission,
        runner: Pool,
        seconds: float = inf,
        store: "Store | None" = None,
    ) -> None:
        """No further batch starts once the program has used `seconds` in all."""
        self._seconds_left = seconds
        self._assignment = assignment
        self._submission = submission
        self._runner, self._store = runner, store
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

    def traced(self, result: CaseResult) -> CaseResult:
        """With the evidence of a second run."""
        if result.observation is None or result.verdict == "timeout":
            return result
        inputs = second_run(self._assignment, result.case, result.observation)
        (again,) = observe_each(self._assignment, self._submission, [inputs], self._runner, self._store)
        return mark_case(self._assignment, result.case, with_trace(result.observation, again))

    def _run(self, cases: Sequence[Case]) -> list[CaseResult]:
        """A batch ends at its first timeout, and the rest of it is passed over."""
        if not cases:
            return []
        numbered = (replace(case, id=f"trial-{number}") for number, case in enumerate(cases))
        assignment = self._assignment.with_cases(numbered)
        (result,) = grade_many(assignment, [self._submission], self._runner, 1, store=self._store)
        self._seconds_left -= sum(each.observation.seconds for each in result.cases if each.observation)
        # A fault of the machine says nothing about the submission.
        return [each for each in result.cases if each.verdict not in ("not-run", "grader-error")]


def search_inputs(
    assignment: Assignment,
    public: SubmissionResult,
    runner: Pool,
    *,
    seed: int = 0,
    count: int = RANDOM_CASES,
    seconds: float = inf,
) -> Findings:
    """Shrink the failures of the public cases, and look among random inputs for other problems.

    It knows nothing of hidden cases, so it can run before them, when a program has nothing to pass on.
    Each stage ends early once the program has used `seconds` in it.
    """
    if public.score is None or not public.started or assignment.right_implementations:
        return Findings()
    explainer = _Explainer(assignment.public(), public, runner, seconds)
    found = (*explainer.known((), hidden=False), *explainer.random(seed, count))
    searched = count > 0 and Toolkit(assignment).can("generate")
    return Findings(found, explainer.search.tried if searched else None)


def shrink_public(
    assignment: Assignment, public: SubmissionResult, runner: Pool, store: "Store | None" = None
) -> Findings:
    """The short search that is made unasked: smaller inputs for the problems that public cases show."""
    if public.passed or public.score is None or not public.started or not Toolkit(assignment).can("shrink"):
        return Findings()
    found = _Explainer(assignment.public(), public, runner, QUICK_SECONDS, store).quickly()
    return Findings(tuple(each for each in found if each.size_after < each.size_before))


def longest_search(seconds: float) -> float:
    """The most time that a program can use in `search_inputs`: three stages, each with a batch to finish."""
    return 3 * (seconds + MAX_BATCH * SECONDS)


def explain(
    assignment: Assignment,
    result: SubmissionResult,
    runner: Pool,
    *,
    seed: int = 0,
    count: int = RANDOM_CASES,
    hidden: bool = True,
    searched: Findings | None = None,
    seconds: float = inf,
) -> Findings:
    """For the whole result of one submission. A student may see only what is not `hidden`.

    `searched` is what `search_inputs` gave earlier. Without it, the search is made now.
    """
    if result.passed or result.score is None or not result.started or assignment.right_implementations:
        return Findings()
    # Random inputs stand in for hidden cases that failed. If none did, the public cases say enough.
    wanted = any(each.case.hidden and each.verdict not in ("passed", "not-run") for each in result.cases)
    if searched is None:
        public = replace(result, cases=tuple(each for each in result.cases if not each.case.hidden))
        searched = search_inputs(
            assignment, public, runner, seed=seed, count=count if wanted else 0, seconds=seconds
        )
    if not wanted:
        return Findings(tuple(each for each in searched.explanations if each.origin))
    found = proven(assignment, result, searched.explanations)
    if hidden:
        told = [each.problem for each in found]
        found += tuple(_Explainer(assignment, result, runner, seconds).known(told, hidden=True))
    return Findings(found, searched.tried)


def proven(
    assignment: Assignment, result: SubmissionResult, found: Iterable[Explanation]
) -> tuple[Explanation, ...]:
    """Overrunning our short limit proves nothing against a program that has always met the real one."""
    if assignment.limits.seconds <= SECONDS or any(each.verdict == "timeout" for each in result.cases):
        return tuple(found)
    runs = ((each, each.failure.result.observation) for each in found)
    return tuple(each for each, run in runs if run is None or run.end != "timeout" or run.is_endless)


class _Explainer:
    def __init__(
        self,
        assignment: Assignment,
        result: SubmissionResult,
        runner: Pool,
        seconds: float,
        store: "Store | None" = None,
    ) -> None:
        limits = assignment.limits
        self._assignment = assignment
        self._limit_is_shortened = limits.seconds > SECONDS
        quick = assignment.hurried(SECONDS)
        self._survey = Survey(assignment, result)
        self._quick_survey = Survey(quick, result)
        self._problems = diagnose(assignment, result).problems
        self._new_search = partial(InputSearch, quick, result.submission, runner, seconds, store)
        self.search = self._new_search()  # among random inputs

    def known(self, told: Iterable[Problem], hidden: bool) -> list[Explanation]:
        """Start from failed cases of one sort only, so that a hint drawn from hidden ones stays hidden."""
        chosen = (each for each in self._problems if each.example and each.example.case.hidden == hidden)
        return list(self._each(chosen, told, generated=False))

    def quickly(self) -> Iterator[Explanation]:
        """For the problems that turn on the input, and are not slow to see."""
        chosen = [each for each in self._problems if each.kind in WITH_AN_ORIGIN and not each.causes]
        for problem in chosen[:MAX_EXPLAINED]:
            if problem.example and not problem.example.case.test:
                yield self._shrink(self.search, problem, problem.example.result, False, QUICK_RUNS)

    def random(self, seed: int, count: int) -> list[Explanation]:
        """The problems that random inputs show, and no case does."""
        trials = enumerate(self.search.find(seed, count))
        failures = [replace(each, case=replace(each.case, id=str(number))) for number, each in trials]
        return list(self._each(find_problems(self._survey, failures), self._problems, generated=True))

    def _each(
        self, problems: Iterable[Problem], told: Iterable[Problem], generated: bool
    ) -> Iterator[Explanation]:
        keys = {problem.key for problem in told}
        fresh = [each for each in problems if each.key not in keys and each.kind not in NO_INPUT_TO_BLAME]
        search = self._new_search()
        for problem in fresh[:MAX_EXPLAINED]:
            if problem.example:
                yield self._shrink(search, problem, problem.example.result, generated)

    def _shrink(
        self,
        search: InputSearch,
        problem: Problem,
        start: CaseResult,
        generated: bool,
        most: int = SHRINK_RUNS,
    ) -> Explanation:
        result, runs = search.shrink(start, lambda trial: bool(_again(problem, self._survey, trial)), most)
        origin, hidden = (None, False) if generated else (start.case.id, start.case.hidden)
        changed = generated or result is not start
        if changed:
            name = f"{self._assignment.label(origin)}-shrunk" if origin else "random"
            # What was said of the first input need not be true of this one.
            case = replace(result.case, id=name, hidden=hidden, about="", why="", hint="", topic="")
            result = replace(result, case=case)
            result = result if hidden else search.traced(result)
        survey = self._quick_survey if changed else self._survey
        alone = replace(_again(problem, survey, result)[0], key=problem.key)
        if changed and self._limit_is_shortened and alone.kind == "timeout" and alone.which != "endless":
            caveat = f"To save time, this input was given {SECONDS} s and not the full limit."
            alone = replace(alone, hints=(*alone.hints, caveat))
        assert alone.example
        steps = recipe(self._assignment, survey.submission, alone.example)
        return Explanation(
            alone, alone.example, steps, origin, hidden, self._size(start), self._size(result), runs
        )

    def _size(self, result: CaseResult) -> int:
        code = "\n".join(step.run for step in result.case.steps)
        return input_size(result.case) + sum(
            len(text) for name, text in self._assignment.files.items() if name in code
        )


def _again(problem: Problem, survey: Survey, trial: CaseResult) -> list[Problem]:
    """The same kind of failure in another case. An unscored wrong answer has no criterion to keep to."""
    loose = problem.kind == "wrong-answer" and not problem.criteria
    found = find_problems(survey, [trial])
    if problem.shape and not loose:  # what the title says must hold of the new input too
        found = tuple(each for each in found if each.shape == problem.shape)
    return [each for each in found if each.key == problem.key or (loose and each.kind == problem.kind)]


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
