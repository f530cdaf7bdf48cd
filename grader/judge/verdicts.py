"""One case: its observation against its expectations, step by step."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from fractions import Fraction

from grader.judge.comparison.texts import counted_lines
from grader.judge.matchers import MATCHERS, exits, prints, raises
from grader.judge.matchers.matcher import Matcher, NoVerdict, StepContext
from grader.model.assignment import Answer, Assignment, Case, Step
from grader.model.mismatch import Mismatch, split_lines
from grader.model.observation import Observation, Outcome
from grader.model.results import CaseResult, StepResult, Verdict
from grader.model.text import clipped

NEAR_LIMIT = 0.8


def mark_case(assignment: Assignment, case: Case, observation: Observation) -> CaseResult:
    observation = with_setup_fault(assignment, case, observation)
    if not observation.ready:
        return CaseResult(case, stop_verdict(observation, observation.setup), (), observation)
    outcomes = list(observation.outcomes)
    if assignment.silent_import and outcomes:
        outcomes[0] = outcomes[0].after(observation.setup)
    remaining = iter(outcomes)
    steps: list[StepResult] = []
    verdict: Verdict = "passed"
    for step in case.steps:
        # Code that the process never reached was cut off just as the code before it was.
        by_run = {run: next(remaining, Outcome()) for run in step.runs}
        try:
            result = mark_step(assignment, case, step, by_run)
        except NoVerdict as failure:
            faulty = replace(observation, end="grader-error", detail=str(failure))
            return CaseResult(case, "grader-error", (), faulty)
        steps.append(result)
        if any(_is_cut_off(step, outcome) for outcome in by_run.values()):
            verdict = stop_verdict(observation, Outcome())
            break
        if not result.matched:
            verdict = "failed"
            if stop := _stop_for_exception(result, observation):
                verdict = stop
                break
    near_limit = observation.end != "timeout" and observation.seconds >= NEAR_LIMIT * assignment.seconds_for(
        case
    )
    return CaseResult(case, verdict, tuple(steps), observation, near_limit)


def with_setup_fault(assignment: Assignment, case: Case | None, observation: Observation) -> Observation:
    """As a fault of the grader, if the author's `setup` raised before any of the student's code ran."""
    raised = observation.setup.raised
    has_setup = assignment.setup or (case and case.setup)
    if not (has_setup and raised and raised.name == "SetupFailed" and not raised.frames):
        return observation
    whose, cause = f"the case {case.id}" if case else "the assignment", raised.message
    if case and case.hidden:  # the message could quote a hidden input
        whose, cause = "a hidden case", cause.partition(":")[0]
    detail = f"The `setup` of {whose} raised {clipped(cause, 200).rstrip('.')}."
    return replace(observation, end="grader-error", setup=Outcome(), detail=detail)


def stop_verdict(observation: Observation, outcome: Outcome) -> Verdict:
    """The verdict for code that raised an exception where none was expected, or was cut off."""
    if outcome.raised:
        return "memory-limit" if "MemoryError" in outcome.raised.names else "crashed"
    return "crashed" if observation.end == "finished" or observation.end == "died" else observation.end


def _stop_for_exception(result: StepResult, observation: Observation) -> Verdict | None:
    """The verdict, if a wrong step raised an exception that ends the case."""
    raised = result.outcome.raised
    expected = [answer.raises for answer in result.step.answers if answer.raises]
    if raised is None or _is_expected_exit(result.step, result.outcome):
        return None
    if result.outcome.tested and not raised.frames and "MemoryError" not in raised.names:
        return None  # the test raised it, and not the student's code
    if any(error.name in raised.names for error in expected):
        return None  # only the message or the output is wrong
    if expected and not {"SystemExit", "MemoryError"} & set(raised.names):
        return "failed"  # the wrong exception, which is a wrong answer
    return stop_verdict(observation, result.outcome)


def mark_step(assignment: Assignment, case: Case, step: Step, by_run: Mapping[str, Outcome]) -> StepResult:
    """`by_run` has the outcome of each of `step.runs`."""
    context = StepContext(assignment, case, step)
    wrong = []
    for answer in step.answers:
        outcome = by_run[answer.run]
        if answer.exits == "asking" or outcome.asking:
            outcome = outcome.until_it_asked()
        mismatches = _compare(answer, outcome, context)
        if _script_exited_well(answer, outcome, mismatches):  # so that no report takes its exit for an error
            outcome = replace(outcome, returned="None", raised=None, handling=None)
        if not mismatches and not _is_cut_off(step, outcome):
            return StepResult(step, answer, outcome, True, (1,) * len(step.marks))
        share = outcome.tested.earned if outcome.tested else 0
        earned = _earned_by_line(context, outcome, mismatches) if step.by_line else (share,) * len(step.marks)
        result = StepResult(step, answer, outcome, False, earned, mismatches)
        if answer.passes:
            from grader.judge.failed_tests import as_asserted

            return as_asserted(result, context)
        wrong.append(result)
    # Where the first way of looking raised but another gave a wrong value, the value says more.
    return next((each for each in wrong if each.outcome.returned is not None), wrong[0])


def _script_exited_well(answer: Answer, outcome: Outcome, mismatches: Iterable[Mismatch]) -> bool:
    exited = answer.script is not None and outcome.raised is not None and not outcome.crashed
    return exited and not answer.raises and all(mismatch.channel != "ending" for mismatch in mismatches)


def _is_cut_off(step: Step, outcome: Outcome) -> bool:
    """Whether the process ended while this code ran, other than by an exit that the step asks about."""
    return outcome.interrupted and not _is_expected_exit(step, outcome)


def _is_expected_exit(step: Step, outcome: Outcome) -> bool:
    """Whether the code exited, with any status, or asked for input, where an answer is about that."""
    if outcome.asked_at is not None and any(answer.exits == "asking" for answer in step.answers):
        return True
    exited = outcome.exit_status is not None and not outcome.crashed
    return exited and any(answer.exits is not None or answer.script is not None for answer in step.answers)


def _compare(answer: Answer, outcome: Outcome, context: StepContext) -> tuple[Mismatch, ...]:
    mismatches: list[Mismatch] = []
    for matcher in sorted(
        _matchers(answer, outcome, context), key=lambda matcher: matcher.only_if_ended_well
    ):
        if matcher.channel == "value" and outcome.returned is None:
            continue  # there is no value, and the ending says why
        if matcher.only_if_ended_well and _ended_badly(context.step, outcome, mismatches):
            continue
        if mismatch := matcher.compare(answer, outcome, context):
            mismatches.append(mismatch)
    return tuple(mismatches)


def _ended_badly(step: Step, outcome: Outcome, mismatches: Iterable[Mismatch]) -> bool:
    return _is_cut_off(step, outcome) or any(mismatch.channel == "ending" for mismatch in mismatches)


def _matchers(answer: Answer, outcome: Outcome, context: StepContext) -> list[Matcher]:
    """Those that the answer uses. Unless it says otherwise, the code prints nothing and raises nothing.

    A script exits with status 0. Code that is to ask again may say what it likes as it does so.
    """
    used = [matcher for matcher in MATCHERS if matcher.is_used_by(answer)]
    if answer.passes:  # the test alone says what the code may print
        return used
    channels = {matcher.channel for matcher in used}
    if "output" not in channels and answer.exits != "asking" and context.compare.prints != "any":
        used.insert(0, prints.MATCHER)
    if "ending" not in channels:
        used.append(raises.MATCHER if answer.script is None else exits.MATCHER)
    if outcome.asking and exits.MATCHER not in used:
        used = [each for each in used if each.channel != "ending"] + [exits.MATCHER]
    return used


def _earned_by_line(
    context: StepContext, outcome: Outcome, mismatches: tuple[Mismatch, ...]
) -> tuple[Fraction | int, ...]:
    """Each right line or block earns its check. Extra lines cost, so printing every answer earns nothing."""
    step = context.step
    lines = counted_lines(split_lines(step.answers[0].prints), context.compare)
    extra = len(counted_lines(split_lines(outcome.printed), context.compare)) - len(lines)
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
