"""One step: its outcomes against its answers, and the checks that it earns."""

from collections.abc import Mapping
from fractions import Fraction

from grader.matchers import MATCHERS, prints, raises
from grader.matchers.matcher import Matcher
from grader.model.assignment import Answer, Step
from grader.model.mismatch import Mismatch, Stretch
from grader.model.observation import Outcome
from grader.model.results import StepResult


def mark_step(step: Step, by_run: Mapping[str, Outcome]) -> StepResult:
    """`by_run` has the outcome of each of `step.runs`."""
    wrong = []
    for answer in step.answers:
        outcome = by_run[answer.run]
        mismatches = _compare(answer, outcome)
        if not mismatches and not is_cut_off(step, outcome):
            return StepResult(step, answer, outcome, True, (1,) * len(step.marks))
        earned = _earned_by_line(step, outcome, mismatches) if step.by_line else (0,) * len(step.marks)
        wrong.append(StepResult(step, answer, outcome, False, earned, mismatches))
    # Where the first way of looking raised but another gave a wrong value, the value says more.
    return next((each for each in wrong if each.outcome.returned is not None), wrong[0])


def is_cut_off(step: Step, outcome: Outcome) -> bool:
    """Whether the process ended while this code ran, other than by an exit that the step asks about."""
    return outcome.interrupted and not is_expected_exit(step, outcome)


def is_expected_exit(step: Step, outcome: Outcome) -> bool:
    """Whether the code exited, with any status, where an answer asks for an exit."""
    return outcome.exit_status is not None and any(answer.exits is not None for answer in step.answers)


def _compare(answer: Answer, outcome: Outcome) -> tuple[Mismatch, ...]:
    mismatches = []
    for matcher in _matchers(answer):
        if matcher.channel == "value" and outcome.returned is None:
            continue  # there is no value, and the ending says why
        if mismatch := matcher.compare(answer, outcome):
            mismatches.append(mismatch)
    return tuple(mismatches)


def _matchers(answer: Answer) -> list[Matcher]:
    """Those that the answer uses. Unless it says otherwise, the code prints nothing and raises nothing."""
    used = [matcher for matcher in MATCHERS if matcher.is_used_by(answer)]
    channels = {matcher.channel for matcher in used}
    if "output" not in channels:
        used.insert(0, prints.MATCHER)
    if "ending" not in channels:
        used.append(raises.MATCHER)
    return used


def _earned_by_line(
    step: Step, outcome: Outcome, mismatches: tuple[Mismatch, ...]
) -> tuple[Fraction | int, ...]:
    """Each right line earns its own check. Extra lines cost, so printing every answer earns nothing."""
    lines = len(step.marks)
    wrong = {mismatch.channel: mismatch for mismatch in mismatches}
    alignment = wrong["output"].alignment if "output" in wrong else (Stretch("same", 0, 0, lines),)
    extra = sum(len(stretch.actual) for stretch in alignment) - lines
    if "ending" in wrong or is_cut_off(step, outcome):
        extra += 1
    if extra >= lines:
        return (0,) * lines
    worth = 1 - Fraction(extra, lines) if extra > 0 else 1
    right = {line for stretch in alignment if stretch.kind == "same" for line in stretch.expected}
    return tuple(worth if line in right else 0 for line in range(lines))
