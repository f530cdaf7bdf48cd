"""The mistakes that a cohort has in common. For staff: an example may show a hidden case."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from grader.feedback.cards import Feedback, Problem
from grader.model.assignment import Assignment
from grader.model.mismatch import Mismatch, split_lines
from grader.model.observation import Outcome
from grader.model.results import StepResult
from grader.model.text import clipped

MAX_EXCESS = 2_000  # characters of an example's answer beyond the length of the right one
NOTHING = Outcome(returned="None")
NO_MISTAKES = ("missing", "not-run", "grader-error")  # kinds of Problem that say nothing of the code


@dataclass(frozen=True)
class Card:
    """One problem on one student's page."""

    student: str
    number: int  # on their staff page, from 1
    mistake_id: str
    variant: str
    criteria: tuple[str, ...]
    cost: Fraction
    hidden: bool  # whether only hidden cases show it, so that the student's own page has no card for it


@dataclass(frozen=True)
class Variant:
    """One way in which a mistake shows."""

    title: str  # the call and both values; empty if there are none to show
    cards: tuple[Card, ...]  # one for each student, sorted by id
    example: Problem  # that of the first card, with long output clipped


@dataclass(frozen=True)
class CommonMistake:
    """Everyone who makes one mistake. A student can be in several groups, or alone in one."""

    id: str  # `Problem.mistake_id`, which is the same from one run to the next
    title: str
    students: tuple[str, ...]  # ids, sorted
    unaware: tuple[str, ...]  # those of them in whose work only hidden cases show it
    criteria: tuple[str, ...]
    cost: Fraction  # the mean of the marks it costs each of them
    variants: tuple[Variant, ...]  # the most widely shared first


@dataclass(frozen=True)
class _Example:
    student: str
    problem: Problem


class Mistakes:
    """Fed one student at a time, in any order. It keeps one small example of each variant."""

    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment
        self._cards: dict[str, list[Card]] = {}  # by student
        self._examples: dict[tuple[str, str], _Example] = {}  # by mistake and variant

    def add(self, student: str, feedback: Feedback) -> None:
        """`feedback` is that for staff. Adding a student again counts nothing twice."""
        cards = self._cards[student] = []
        for number, problem in enumerate(feedback.problems, 1):
            if problem.kind in NO_MISTAKES:
                continue
            hidden = bool(problem.example and problem.example.case.hidden)
            mistake, variant = problem.mistake_id, problem.mistake if problem.family else problem.contrast
            cards.append(Card(student, number, mistake, variant, problem.criteria, problem.cost, hidden))
            example = self._examples.get((mistake, variant))
            if example is None or student < example.student:
                self._examples[mistake, variant] = _Example(student, _small(problem))

    def groups(self) -> tuple[CommonMistake, ...]:
        """The most widely shared first."""
        by_mistake = defaultdict(list)
        for _, cards in sorted(self._cards.items()):
            for card in cards:
                by_mistake[card.mistake_id].append(card)
        groups = [self._group(mistake, cards) for mistake, cards in by_mistake.items()]
        return tuple(sorted(groups, key=lambda group: (-len(group.students), -group.cost, group.title)))

    def _group(self, mistake: str, cards: Sequence[Card]) -> CommonMistake:
        by_variant: dict[str, dict[str, Card]] = defaultdict(dict)
        for card in cards:
            by_variant[card.variant].setdefault(card.student, card)
        variants = [
            Variant(title, tuple(own.values()), self._examples[mistake, title].problem)
            for title, own in by_variant.items()
        ]
        variants.sort(key=lambda each: (-len(each.cards), each.cards[0].hidden, len(each.title), each.title))
        students = tuple(dict.fromkeys(card.student for card in cards))
        told = {card.student for card in cards if not card.hidden}
        criteria = {name for card in cards for name in card.criteria}
        return CommonMistake(
            id=mistake,
            title=variants[0].example.family or variants[0].example.mistake,
            students=students,
            unaware=tuple(student for student in students if student not in told),
            criteria=tuple(name for name in self._assignment.rubric if name in criteria),
            cost=sum((card.cost for card in cards), Fraction()) / len(students),
            variants=tuple(variants),
        )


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
