"""The smallest failing input for each problem. Nothing here changes a mark."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from grader.feedback.evidence import input_size
from grader.feedback.hints.survey import Survey
from grader.feedback.model import Explanation, Problem
from grader.feedback.problems import diagnose, find_problems
from grader.feedback.recipe import recipe
from grader.feedback.search import RANDOM_CASES, Search
from grader.model.assignment import Assignment, Case
from grader.model.results import CaseResult, SubmissionResult
from grader.runner.local import Pool

MAX_EXPLAINED = 8  # of those that a student sees, and again of those from hidden cases
SECONDS = 2  # for a trial, in place of the assignment's limit
NO_INPUT_TO_BLAME = frozenset({"missing", "not-run", "grader-error", "did-not-load"})


def explain(
    assignment: Assignment,
    result: SubmissionResult,
    runner: Pool,
    *,
    seed: int = 0,
    count: int = RANDOM_CASES // 3,  # fewer, since a whole cohort may be waiting
    hidden: bool = True,
) -> tuple[Explanation, ...]:
    """For the whole result of one submission. A student may see only those that are not `hidden`."""
    if result.passed or result.score is None or not result.started:
        return ()
    public = _Explainer(assignment, result.redacted(), runner)
    found = public.known((), hidden=False)
    if any(each.case.hidden and each.verdict not in ("passed", "not-run") for each in result.cases):
        # What a student is shown never depends on how a hidden case failed, only on the fact that one did.
        found += public.random(seed, count)
        if hidden:
            found += _Explainer(assignment, result, runner).known(
                (each.problem for each in found), hidden=True
            )
    return tuple(found)


def explore(
    assignment: Assignment,
    result: SubmissionResult,
    runner: Pool,
    *,
    seed: int = 0,
    count: int = RANDOM_CASES,
) -> tuple[tuple[Explanation, ...], int]:
    """What random inputs show of a submission that passes every case, and how many of them it answered."""
    explainer = _Explainer(assignment, result.redacted(), runner)
    return tuple(explainer.random(seed, count)), explainer.search.tried


class _Explainer:
    def __init__(self, assignment: Assignment, result: SubmissionResult, runner: Pool) -> None:
        limits = assignment.limits
        self._assignment = assignment
        self._hurried = limits.seconds > SECONDS
        self._times_out = any(each.verdict == "timeout" for each in result.cases)
        quick = replace(assignment, limits=replace(limits, seconds=min(limits.seconds, SECONDS)))
        self._survey = Survey(assignment, result)
        self._quick_survey = Survey(quick, result)
        self._feedback = diagnose(assignment, result)
        self.search = Search(quick, result.submission, runner)

    def known(self, told: Iterable[Problem], hidden: bool) -> list[Explanation]:
        """Start from failed cases of one sort only, so that a hint drawn from hidden ones stays hidden."""
        problems = self._feedback.problems
        chosen = (each for each in problems if each.example and each.example.case.hidden == hidden)
        return list(self._each(chosen, told, generated=False))

    def random(self, seed: int, count: int) -> list[Explanation]:
        """Where public cases fail, look only for what they leave unexplained: the rest would repeat them."""
        known, unexplained = self._feedback.problems, set(self._feedback.hidden_criteria)
        if known and not unexplained:
            return []

        def wanted(case: Case) -> bool:
            return not known or any(unexplained.intersection(step.marks) for step in case.steps)

        # Overrunning our short limit proves nothing against a program that has always met the real one.
        doubtful = self._hurried and not self._times_out
        trials = self.search.find(seed, count, wanted)
        found = (each for each in trials if not (doubtful and each.verdict == "timeout"))
        failures = [
            replace(each, case=replace(each.case, id=str(number))) for number, each in enumerate(found)
        ]
        problems = find_problems(self._survey, failures)
        new = (each for each in problems if not known or unexplained.intersection(each.criteria))
        return list(self._each(new, known, generated=True))

    def _each(
        self, problems: Iterable[Problem], told: Iterable[Problem], generated: bool
    ) -> Iterator[Explanation]:
        keys = {problem.key for problem in told}
        fresh = [each for each in problems if each.key not in keys and each.kind not in NO_INPUT_TO_BLAME]
        for problem in fresh[:MAX_EXPLAINED]:
            if problem.example:
                yield self._shrink(problem, problem.example.result, generated)

    def _shrink(self, problem: Problem, start: CaseResult, generated: bool) -> Explanation:
        result, runs = self.search.shrink(start, lambda trial: bool(_again(problem, self._survey, trial)))
        origin, hidden = (None, False) if generated else (start.case.id, start.case.hidden)
        changed = generated or result is not start
        if changed:
            name = f"{origin}-shrunk" if origin else "random"
            case = result.case
            result = replace(result, case=Case(name, case.steps, case.files, case.given, case.stdin, hidden))
        survey = self._quick_survey if changed else self._survey
        alone = replace(_again(problem, survey, result)[0], key=problem.key)
        if changed and self._hurried and alone.kind == "timeout":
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
    return [each for each in found if each.key == problem.key or (loose and each.kind == problem.kind)]
