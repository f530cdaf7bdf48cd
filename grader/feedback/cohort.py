"""What a cohort has in common, and what staff should look at."""

from dataclasses import dataclass, field, replace
from fractions import Fraction

from grader.clipping import clipped
from grader.feedback.attention import Attention
from grader.feedback.model import Feedback, Finding, Group, Problem
from grader.model.assignment import Assignment
from grader.model.mismatch import Mismatch, split_lines
from grader.model.observation import Outcome
from grader.model.results import StepResult, SubmissionResult

MAX_PROBLEMS = 12  # of one student, so that one erratic program cannot fill the page or the memory
MAX_EXCESS = 2_000  # characters of an example's answer beyond the length of the right one
NOTHING = Outcome(returned="None")
# One title covers many mistakes of these kinds, which differ in the smallest input that shows them.
TOLD_APART_BY_INPUT = frozenset({"wrong-answer", "crash", "accepted", "refused", "other-error"})


@dataclass
class _Members:
    student: str  # the first by id, whose problem is the example
    problem: Problem
    hints: set[str]  # those that all of them are given
    students: list[str] = field(default_factory=list)
    criteria: set[str] = field(default_factory=set)
    cost: Fraction = Fraction()


class CohortAnalysis:
    """Fed one result at a time. It keeps small summaries, and the order of arrival changes nothing."""

    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment
        self._groups: dict[tuple[str, ...], _Members] = {}
        self._attention = Attention(assignment)

    def add(self, result: SubmissionResult, feedback: Feedback) -> None:
        """`feedback` is `diagnose(assignment, result)` of the whole result, not the redacted one."""
        self._attention.add(result, feedback)
        for problem in feedback.problems[:MAX_PROBLEMS]:
            if problem.kind not in ("missing", "not-run", "grader-error"):
                self._join(result.submission.id, problem)

    def groups(self) -> tuple[Group, ...]:
        """Every wrong behaviour, the most widely shared first. A student can be in several, or alone."""
        groups = [self._group(behaviour[0], members) for behaviour, members in sorted(self._groups.items())]
        return tuple(sorted(groups, key=lambda group: (-len(group.students), -group.cost)))

    def findings(self) -> tuple[Finding, ...]:
        """The "needs a human" list, the most urgent first. It includes the Notes that ask for one."""
        return self._attention.findings()

    def _join(self, student: str, problem: Problem) -> None:
        behaviour = _behaviour(problem)
        members = self._groups.get(behaviour)
        if members is None:
            members = self._groups[behaviour] = _Members(student, _small(problem), set(problem.hints))
        elif student < members.student:
            members.student, members.problem = student, _small(problem)
        if members.students[-1:] != [student]:  # two of one student's problems can behave alike
            members.students.append(student)
        members.hints &= set(problem.hints)
        members.criteria.update(problem.criteria)
        members.cost += problem.cost

    def _group(self, title: str, members: _Members) -> Group:
        problem = members.problem
        return Group(
            title,
            tuple(hint for hint in problem.hints if hint in members.hints),
            tuple(sorted(members.students)),
            tuple(name for name in self._assignment.rubric if name in members.criteria),
            members.cost / len(members.students),
            members.student,
            problem.example,
            problem.annotations,
        )


def _behaviour(problem: Problem) -> tuple[str, ...]:
    """A title, then whatever else two programs must share to count as wrong in the same way."""
    title = problem.mistake
    example = problem.example
    if example is None or problem.kind not in TOLD_APART_BY_INPUT:
        return (title,)
    step = example.step_result
    given = _answer_given(step, example.criterion) if step and problem.kind == "wrong-answer" else ""
    return f"{title}, as in {example.case.id}", given[:MAX_EXCESS]


def _answer_given(step: StepResult, criterion: str | None) -> str:
    """Where lines are marked one by one, only the wrong lines of this criterion."""
    if not step.step.by_line:
        return f"{step.outcome.returned} {step.outcome.printed}"
    given = []
    for mismatch in step.mismatches:
        actual = split_lines(mismatch.actual)
        for stretch in mismatch.alignment:
            if mismatch.channel == "output" and stretch.kind == "changed":
                pairs = zip(stretch.expected, stretch.actual, strict=True)
                given += [actual[j] for i, j in pairs if step.step.marks[i] == criterion]
    return "\n".join(given)


def _small(problem: Problem) -> Problem:
    """Without the bulk of a student's output, which 2,000 examples have no room for."""
    example = problem.example
    if example is None:
        return replace(problem, cases=())
    result = example.result
    steps = tuple(
        _small_step(step) if index == example.step else replace(step, outcome=NOTHING, mismatches=())
        for index, step in enumerate(result.steps[: (example.step or 0) + 1])
    )
    observation = result.observation and replace(result.observation, setup=NOTHING, outcomes=(), stderr="")
    small = replace(example, result=replace(result, steps=steps, observation=observation))
    return replace(problem, cases=(), example=small)


def _small_step(step: StepResult) -> StepResult:
    return replace(step, outcome=_clip(step), mismatches=tuple(map(_small_mismatch, step.mismatches)))


def _small_mismatch(mismatch: Mismatch) -> Mismatch:
    """With the actual text cut, and the alignment ending where that text does."""
    actual = clipped(mismatch.actual, len(mismatch.expected) + MAX_EXCESS)
    lines = len(split_lines(actual))
    alignment = []
    for stretch in mismatch.alignment:
        if stretch.actual.stop > lines:
            alignment.append(replace(stretch, length=lines - stretch.actual_start))
            break
        alignment.append(stretch)
    return replace(mismatch, actual=actual, alignment=tuple(alignment))


def _clip(step: StepResult) -> Outcome:
    outcome, raised = step.outcome, step.outcome.raised
    return Outcome(
        clipped(outcome.printed, len(step.answer.prints) + MAX_EXCESS),
        outcome.returned and clipped(outcome.returned, len(step.answer.returns or "") + MAX_EXCESS),
        raised
        and replace(
            raised,
            names=tuple(clipped(name) for name in raised.names[:10]),
            message=clipped(raised.message, MAX_EXCESS),
            frames=(),
        ),
    )
