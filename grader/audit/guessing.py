"""What a program earns by giving the same answers whatever it is asked."""

import ast
import builtins
from collections import defaultdict
from collections.abc import Mapping
from fractions import Fraction
from functools import cache
from typing import TypeVar

from grader.marking import mark_case
from grader.model.assignment import Answer, Assignment, Case
from grader.model.mismatch import split_lines
from grader.model.observation import Observation, Outcome, Raised

Question = frozenset[
    str
]  # the functions and attributes that some code uses; their arguments make no difference
Guess = Mapping[Question, Outcome]
Marks = dict[str, Fraction]
T = TypeVar("T")

NOTHING = Outcome(returned="None")


def constant_guess(assignment: Assignment) -> Marks:
    """The marks, by criterion, for giving each question its most rewarding answer.

    A function that always raises spoils every other question that calls it, so it is tried last.
    """
    rewards = _rewards(assignment)
    guess = {
        question: _best({each: reward for each, reward in outcomes.items() if not each.raised}, NOTHING)
        for question, outcomes in rewards.items()
    }
    marks = _marks(assignment, guess)
    for question, outcomes in rewards.items():
        error = _best({each: reward for each, reward in outcomes.items() if each.raised}, NOTHING)
        if error.raised:
            tried = _marks(assignment, {**guess, question: error})
            if sum(tried.values()) > sum(marks.values()):
                guess[question], marks = error, tried
    return marks


def _rewards(assignment: Assignment) -> dict[Question, dict[Outcome, Fraction]]:
    """For each question, what each of its right answers is worth over the whole library."""
    whole: dict[Question, dict[Outcome, Fraction]] = defaultdict(lambda: defaultdict(Fraction))
    by_line: dict[Question, dict[int, dict[str, Fraction]]] = defaultdict(dict)
    for step in (step for case in assignment.cases for step in case.steps if step.marks):
        worths = [_worth(assignment, criterion) for criterion in step.marks]
        for answer in step.answers:
            whole[_question(answer.run)][_outcome(answer)] += sum(worths)
        if step.by_line:
            for position, line in enumerate(split_lines(step.answers[0].prints)):
                by_line[_question(step.run)].setdefault(position, defaultdict(Fraction))[line] += worths[
                    position
                ]
    for question, positions in by_line.items():
        # Lines earn one by one, so the best output may be a mixture that no case expects.
        printed = "".join(f"{_best(lines, '')}\n" for lines in positions.values())
        reward = sum((max(lines.values()) for lines in positions.values()), Fraction())
        whole[question][Outcome(printed, "None")] = reward
    return whole


def _marks(assignment: Assignment, guess: Guess) -> Marks:
    marks = dict.fromkeys(assignment.rubric, Fraction())
    for case in assignment.cases:
        for step in mark_case(assignment, case, _observation(case, guess)).steps:
            for criterion, share in zip(step.step.marks, step.earned, strict=True):
                marks[criterion] += share * _worth(assignment, criterion)
    return marks


def _observation(case: Case, guess: Guess) -> Observation:
    def outcome(question: Question) -> Outcome:
        errors = (each for asked, each in guess.items() if each.raised and asked <= question)
        return next(errors, guess.get(question, NOTHING))

    runs = (run for step in case.steps for run in step.runs)
    return Observation("finished", NOTHING, tuple(outcome(_question(run)) for run in runs))


@cache
def _question(code: str) -> Question:
    nodes = list(ast.walk(ast.parse(code)))
    called = {
        node.func.id for node in nodes if isinstance(node, ast.Call) and isinstance(node.func, ast.Name)
    }
    attributes = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    return frozenset((called - vars(builtins).keys()) | attributes or called)


def _outcome(answer: Answer) -> Outcome:
    if answer.raises:
        return Outcome(answer.prints, raised=Raised((answer.raises.name,), answer.raises.message or ""))
    return Outcome(answer.prints, answer.returns or "None")


def _worth(assignment: Assignment, criterion: str) -> Fraction:
    return assignment.rubric[criterion] / assignment.checks[criterion]


def _best(rewards: Mapping[T, Fraction], default: T) -> T:
    return max(rewards, key=rewards.__getitem__, default=default)
