"""Grading mutants of the reference, and looking for inputs that expose those that keep full marks."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from itertools import zip_longest
from math import ceil

from grader.assignment.yaml_writer import case_yaml
from grader.authoring.audit.mutants import Mutant, mutants_of
from grader.feedback.smallest_inputs import InputSearch
from grader.model.assignment import Assignment, Case
from grader.model.errors import GraderError
from grader.model.results import CaseResult, SubmissionResult
from grader.model.submission import Submission
from grader.runner.pool import Pool
from grader.runner.run_and_mark import grade_many, grade_one

PATIENCE = 10  # a mutant gets this many times what the reference's slowest case takes, and at least a second
GROWTH = 3  # each round has this many times the cases of the one before, and far fewer mutants

OnProgress = Callable[[str, int, int], None]  # what is being done, how many are done, and of how many


@dataclass(frozen=True)
class Survivor:
    mutant: Mutant
    exposed_by: Case | None  # a case that is not in the library, and would cost it marks


@dataclass(frozen=True)
class MutationRun:
    mutants: int
    stopped: int  # how many lost their marks only by running past `seconds`
    seconds: float
    survivors: tuple[Survivor, ...]

    @property
    def new_cases(self) -> list[Case]:
        by_id = {each.exposed_by.id: each.exposed_by for each in self.survivors if each.exposed_by}
        return list(by_id.values())


def try_mutants(
    assignment: Assignment,
    reference: Submission,
    runner: Pool,
    *,
    seed: int,
    count: int,
    on_progress: OnProgress = lambda stage, done, total: None,
) -> MutationRun:
    """`count` random inputs are tried on each survivor."""
    assert reference.entry is not None
    hurried = _hurried(assignment, _verified(assignment, reference, runner))
    mutants = {str(number): each for number, each in enumerate(mutants_of(reference.files[reference.entry]))}
    alive = [Submission(id, {reference.entry: each.source}, reference.entry) for id, each in mutants.items()]
    stopped = 0
    # A rule is judged on all the cases, so the rules have a last round of their own.
    parts = [replace(hurried.with_cases(cases), rules=()) for cases in _rounds(assignment)]
    for part in [*parts, hurried] if assignment.rules else parts:
        passing = set()
        results = grade_many(part, alive, runner, max_timeouts=1)
        for done, result in enumerate(results, 1):
            lost = {each.verdict for each in _sound(result).cases if _loses_marks(each)}
            if not lost and all(each.kept for each in result.rules):
                passing.add(result.submission.id)
            elif lost - {"not-run"} == {"timeout"}:
                stopped += 1
            on_progress("Grading mutants", done, len(alive))
        alive = [each for each in alive if each.id in passing]

    hunt = _Hunt(hurried, reference, runner, seed, count)
    survivors = []
    for done, each in enumerate(alive, 1):
        survivors.append(Survivor(mutants[each.id], hunt.expose(each)))
        on_progress("Searching survivors", done, len(alive))
    return MutationRun(len(mutants), stopped, hurried.limits.seconds, tuple(survivors))


def _verified(assignment: Assignment, reference: Submission, runner: Pool) -> SubmissionResult:
    """If the reference itself lost marks, every mutant would seem to be caught."""
    result = _sound(grade_one(assignment, reference, runner, max_timeouts=1))
    if failure := next((each for each in result.cases if not each.passed), None):
        raise GraderError(
            f"The reference does not pass the case {failure.case.id!r}. Run `grader verify` to see why."
        )
    if not result.passed:
        raise GraderError("The reference does not keep a rule. Run `grader verify` to see why.")
    return result


def _hurried(assignment: Assignment, reference: SubmissionResult) -> Assignment:
    observations = [reference.trial, *(each.observation for each in reference.cases)]
    slowest = max(each.seconds for each in observations if each)
    return assignment.hurried(max(1, ceil(PATIENCE * slowest)))


def _rounds(assignment: Assignment) -> Iterator[Sequence[Case]]:
    """The scored cases, taking one from each file in turn, so that most mutants fall in the first few."""
    groups: dict[str, list[Case]] = {}
    for case in assignment.cases:
        if any(step.marks for step in case.steps):
            groups.setdefault(case.group, []).append(case)
    cases = [case for turn in zip_longest(*groups.values()) for case in turn if case]
    start, size = 0, 1
    while start < len(cases):
        yield cases[start : start + size]
        start, size = start + size, size * GROWTH


def _loses_marks(result: CaseResult) -> bool:
    return any(credit.earned < credit.possible for credit in result.credits)


def _sound(result: SubmissionResult) -> SubmissionResult:
    """A fault of the machine must not pass for a mutant caught."""
    if result.fault:
        raise GraderError(result.fault)
    return result


class _Hunt:
    """Searches one survivor after another, and keeps the cases it finds, since one often exposes several."""

    def __init__(
        self, assignment: Assignment, reference: Submission, runner: Pool, seed: int, count: int
    ) -> None:
        self._assignment, self._reference, self._runner = assignment, reference, runner
        self._seed, self._count = seed, count
        self._found: list[Case] = []

    def expose(self, survivor: Submission) -> Case | None:
        if known := next((case for case in self._found if self._costs(case, survivor)), None):
            return known
        search = InputSearch(self._assignment, survivor, self._runner)
        failure = next(filter(_loses_marks, search.find(self._seed, self._count)), None)
        if failure is None:
            return None
        case = _offered(search.shrink(failure, _loses_marks).result.case)
        if self._costs(case, self._reference):
            raise GraderError(f"The toolkit made a case that the reference does not pass:\n{case_yaml(case)}")
        self._found.append(case)
        return case

    def _costs(self, case: Case, submission: Submission) -> bool:
        result = grade_one(self._assignment.with_cases([case]), submission, self._runner)
        return _loses_marks(_sound(result).cases[0])


def _offered(case: Case) -> Case:
    """Named after its content, so that the finds of several audits can share a library."""
    about = "Tells the reference from a mutant that kept full marks."
    case = replace(case, id="", hidden=True, about=about, why="", hint="", group="", path=None, line=0)
    return replace(case, id="audit-" + sha256(case_yaml(case).encode()).hexdigest()[:8])
