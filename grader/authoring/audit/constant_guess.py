"""What a program earns by giving the same answers whatever it is asked."""

import ast
import builtins
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from functools import cache
from typing import TypeVar

from grader.judge import mark_case
from grader.model.assignment import Answer, Assignment, Case, Step
from grader.model.literal import literal
from grader.model.mismatch import split_lines
from grader.model.observation import Observation, Outcome, Raised
from grader.model.text import as_bytes
from grader.model.values import value_of

# The functions and attributes that some code uses. Their arguments make no difference.
Question = frozenset[str]
Guess = Mapping[Question, Outcome]
Marks = dict[str, Fraction]
T = TypeVar("T")

RUNNING_IT: Question = frozenset({"__main__"})  # whatever its arguments and its input
NOTHING = Outcome(returned="None")


def constant_guess(assignment: Assignment) -> Marks:
    """The marks, by criterion, for giving each question its most rewarding answer.

    A function that always raises spoils every other question that calls it, so it is tried last.
    A suite's tests are not guessed at, since only they know what they expect.
    """
    rewards = _rewards(assignment)
    guess = {}
    for question, outcomes in rewards.items():
        returning = {outcome: reward for outcome, reward in outcomes.items() if not outcome.raised}
        guess[question] = _best(returning, NOTHING)
    marks = _marks(assignment, guess)

    for question, outcomes in rewards.items():
        raising = {outcome: reward for outcome, reward in outcomes.items() if outcome.raised}
        if not raising:
            continue
        other_guess = guess | {question: _best(raising, NOTHING)}
        other_marks = _marks(assignment, other_guess)
        if sum(other_marks.values()) > sum(marks.values()):
            guess, marks = other_guess, other_marks
    return marks


def _rewards(assignment: Assignment) -> dict[Question, dict[Outcome, Fraction]]:
    """For each question, what each of its right answers is worth over the whole library."""
    rewards: dict[Question, dict[Outcome, Fraction]] = defaultdict(lambda: defaultdict(Fraction))
    marked_by_line: dict[Question, list[Step]] = defaultdict(list)
    sought: dict[Question, dict[str, Fraction]] = defaultdict(lambda: defaultdict(Fraction))
    scored = [step for case in assignment.cases if not case.test for step in case.steps if step.marks]
    for step in scored:
        worth = sum(_worth(assignment, criterion) for criterion in step.marks)
        for answer in step.answers:
            rewards[_question(answer)][_outcome(answer)] += worth
            if text := _sought_text(answer):
                sought[_question(answer)][text] += worth
        if step.by_line:
            marked_by_line[_question(step.answers[0])].append(step)
    for question, steps in marked_by_line.items():
        outcome, reward = _best_mixture(assignment, steps)
        rewards[question][outcome] = reward
    for question, texts in sought.items():  # where the output is only searched, one can print every answer
        likeliest = _best(
            {each: reward for each, reward in rewards[question].items() if each.printed}, NOTHING
        )
        rewards[question][replace(likeliest, printed="".join(texts))] = sum(texts.values(), Fraction())
    return rewards


def _best_mixture(assignment: Assignment, steps: list[Step]) -> tuple[Outcome, Fraction]:
    """Lines earn one by one, so the best output may be a mixture that no case expects."""
    by_position: dict[int, dict[str, Fraction]] = defaultdict(lambda: defaultdict(Fraction))
    for step in steps:
        for position, line in enumerate(split_lines(step.answers[0].prints)):
            check = step.line_checks[position]
            by_position[position][line] += _worth(assignment, step.marks[check]) / step.line_checks.count(
                check
            )
    printed, reward = "", Fraction()
    for lines in by_position.values():
        best = _best(lines, "")
        printed += f"{best}\n"
        reward += lines[best]
    status = None if steps[0].answers[0].script is None else 0
    return Outcome(printed, "None", exit_status=status), reward


def _marks(assignment: Assignment, guess: Guess) -> Marks:
    marks = dict.fromkeys(assignment.rubric, Fraction())
    for case in (case for case in assignment.cases if not case.test):
        for credit in mark_case(assignment, case, _observation(case, guess)).credits:
            marks[credit.criterion] += credit.earned * _worth(assignment, credit.criterion)
    return marks


def _observation(case: Case, guess: Guess) -> Observation:
    outcomes = []
    for step in case.steps:
        questions = {answer.run: _question(answer) for answer in step.answers}
        outcomes += [_guessed(question, guess) for question in questions.values()]
    return Observation("finished", NOTHING, tuple(outcomes))


def _guessed(question: Question, guess: Guess) -> Outcome:
    for asked, outcome in guess.items():
        if outcome.raised and asked <= question:
            return outcome  # the code calls a function that always raises
    return guess.get(question, NOTHING)


def _question(answer: Answer) -> Question:
    return _names_used(answer.run) if answer.script is None else RUNNING_IT


@cache
def _names_used(code: str) -> Question:
    called, attributes = set(), set()
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
            called.add(node.func.id)
        elif isinstance(node, ast.Attribute):
            attributes.add(node.attr)
    own = (called - vars(builtins).keys()) | attributes
    return frozenset(own or called)  # the student's function may have the name of a built-in one


def _outcome(answer: Answer) -> Outcome:
    files = tuple((name, as_bytes(content or "")) for name, content in answer.writes)
    stated = {each.key: each.text for each in answer.others}
    ending = _ending(replace(answer, prints=answer.prints + _sought_text(answer)))
    outcome = replace(ending, files=files, shown=stated.get("shows"))
    return replace(
        outcome,
        yielded=literal(value_of(stated["yields"])) if "yields" in stated else None,
        returned_in_order=answer.returns_in_order,
    )


def _sought_text(answer: Answer) -> str:
    """Lines in which the answer's `contains` or `matches` would find what it looks for."""
    texts = [each.text for each in answer.others if each.key == "contains"]
    texts += [each.option("shown") or "" for each in answer.others if each.key == "matches"]
    return "".join(f"{text}\n" for text in texts if text)


def _ending(answer: Answer) -> Outcome:
    if answer.exits == "asking":
        return Outcome(answer.prints, asked_at=len(answer.prints), asking=True)
    if answer.script is not None and not answer.raises:
        return Outcome(
            answer.prints, "None", exit_status=1 if answer.exits == "nonzero" else answer.exits or 0
        )
    if answer.exits is not None:
        status = 1 if answer.exits == "nonzero" else answer.exits
        return Outcome(answer.prints, raised=Raised(("SystemExit",), ""), exit_status=status)
    if answer.raises:
        return Outcome(answer.prints, raised=Raised((answer.raises.name,), answer.raises.message or ""))
    return Outcome(answer.prints, answer.returns or "None")


def _worth(assignment: Assignment, criterion: str) -> Fraction:
    return assignment.rubric[criterion] / assignment.checks[criterion]


def _best(rewards: Mapping[T, Fraction], default: T) -> T:
    return max(rewards, key=rewards.__getitem__, default=default)
