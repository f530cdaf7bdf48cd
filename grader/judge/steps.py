"""One step: its outcomes against its answers, and the checks that it earns."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from fractions import Fraction

from grader.judge.matchers import MATCHERS, exits, prints, raises
from grader.judge.matchers.lines import counted_lines
from grader.judge.matchers.matcher import Matcher, Terms
from grader.model.assignment import Answer, Assignment, Case, Step
from grader.model.mismatch import Mismatch, split_lines
from grader.model.observation import Outcome
from grader.model.results import StepResult


def mark_step(assignment: Assignment, case: Case, step: Step, by_run: Mapping[str, Outcome]) -> StepResult:
    """`by_run` has the outcome of each of `step.runs`."""
    terms = Terms(assignment, case, step)
    wrong = []
    for answer in step.answers:
        outcome = by_run[answer.run]
        if answer.exits == "asking" or outcome.asking:
            outcome = outcome.until_it_asked()
        mismatches = _compare(answer, outcome, terms)
        if _script_exited_well(answer, outcome, mismatches):  # so that no report takes its exit for an error
            outcome = replace(outcome, returned="None", raised=None, handling=None)
        if not mismatches and not is_cut_off(step, outcome):
            return StepResult(step, answer, outcome, True, (1,) * len(step.marks))
        share = outcome.tested.earned if outcome.tested else 0
        earned = _earned_by_line(terms, outcome, mismatches) if step.by_line else (share,) * len(step.marks)
        wrong.append(StepResult(step, answer, outcome, False, earned, mismatches))
    # Where the first way of looking raised but another gave a wrong value, the value says more.
    return next((each for each in wrong if each.outcome.returned is not None), wrong[0])


def _script_exited_well(answer: Answer, outcome: Outcome, mismatches: Iterable[Mismatch]) -> bool:
    exited = answer.script is not None and outcome.raised is not None and not outcome.crashed
    return exited and not answer.raises and all(mismatch.channel != "ending" for mismatch in mismatches)


def is_cut_off(step: Step, outcome: Outcome) -> bool:
    """Whether the process ended while this code ran, other than by an exit that the step asks about."""
    return outcome.interrupted and not is_expected_exit(step, outcome)


def is_expected_exit(step: Step, outcome: Outcome) -> bool:
    """Whether the code exited, with any status, or asked for input, where an answer is about that."""
    if outcome.asked_at is not None and any(answer.exits == "asking" for answer in step.answers):
        return True
    exited = outcome.exit_status is not None and not outcome.crashed
    return exited and any(answer.exits is not None or answer.script is not None for answer in step.answers)


def _compare(answer: Answer, outcome: Outcome, terms: Terms) -> tuple[Mismatch, ...]:
    mismatches: list[Mismatch] = []
    for matcher in sorted(_matchers(answer, outcome, terms), key=lambda matcher: matcher.only_if_ended_well):
        if matcher.channel == "value" and outcome.returned is None:
            continue  # there is no value, and the ending says why
        if matcher.only_if_ended_well and _ended_badly(terms.step, outcome, mismatches):
            continue
        if mismatch := matcher.compare(answer, outcome, terms):
            mismatches.append(mismatch)
    return tuple(mismatches)


def _ended_badly(step: Step, outcome: Outcome, mismatches: Iterable[Mismatch]) -> bool:
    return is_cut_off(step, outcome) or any(mismatch.channel == "ending" for mismatch in mismatches)


def _matchers(answer: Answer, outcome: Outcome, terms: Terms) -> list[Matcher]:
    """Those that the answer uses. Unless it says otherwise, the code prints nothing and raises nothing.

    A script exits with status 0. Code that is to ask again may say what it likes as it does so.
    """
    used = [matcher for matcher in MATCHERS if matcher.is_used_by(answer)]
    if answer.passes:  # the test alone says what the code may print
        return used
    channels = {matcher.channel for matcher in used}
    if "output" not in channels and answer.exits != "asking" and terms.compare.prints != "any":
        used.insert(0, prints.MATCHER)
    if "ending" not in channels:
        used.append(raises.MATCHER if answer.script is None else exits.MATCHER)
    if outcome.asking and exits.MATCHER not in used:
        used = [each for each in used if each.channel != "ending"] + [exits.MATCHER]
    return used


def _earned_by_line(
    terms: Terms, outcome: Outcome, mismatches: tuple[Mismatch, ...]
) -> tuple[Fraction | int, ...]:
    """Each right line or block earns its check. Extra lines cost, so printing every answer earns nothing."""
    step = terms.step
    lines = counted_lines(split_lines(step.answers[0].prints), terms.compare)
    extra = len(counted_lines(split_lines(outcome.printed), terms.compare)) - len(lines)
    if _ended_badly(step, outcome, mismatches):
        extra += 1
    output = next((mismatch for mismatch in mismatches if mismatch.channel == "output"), None)
    failed = _failed_checks(step, output) if output else set()
    # A check of blank lines that do not count must not be a mark for nothing.
    if extra >= len(lines) or failed >= {step.line_checks[line] for line in lines}:
        return (0,) * len(step.marks)
    worth = 1 - Fraction(extra, len(lines)) if extra > 0 else 1
    return tuple(0 if check in failed else worth for check in range(len(step.marks)))


def _failed_checks(step: Step, output: Mismatch) -> set[int]:
    """Those with a line that is wrong or missing, and each block that an extra line breaks into."""
    origins = output.origins or range(len(step.line_checks))
    checks = [None if origin is None else step.line_checks[origin] for origin in origins]
    failed: set[int | None] = set()
    for stretch in output.alignment:
        if stretch.kind in ("changed", "missing"):
            failed.update(checks[line] for line in stretch.expected)
        elif stretch.kind == "extra" and output.compare.order != "any":
            place = stretch.expected_start
            if 0 < place < len(checks) and checks[place - 1] == checks[place]:
                failed.add(checks[place])
    return {check for check in failed if check is not None}
