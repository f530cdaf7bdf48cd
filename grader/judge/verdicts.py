"""One case: its observation against its expectations."""

from dataclasses import replace

from grader.judge.matchers.matcher import NoVerdict
from grader.judge.steps import is_cut_off, is_expected_exit, mark_step
from grader.model.assignment import Assignment, Case
from grader.model.observation import Observation, Outcome
from grader.model.results import CaseResult, StepResult, Verdict
from grader.model.text import clipped

NEAR_LIMIT = 0.8


def mark_case(assignment: Assignment, case: Case, observation: Observation) -> CaseResult:
    observation = blaming_the_setup(assignment, case, observation)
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
        if any(is_cut_off(step, outcome) for outcome in by_run.values()):
            verdict = stop_verdict(observation, Outcome())
            break
        if not result.matched:
            verdict = "failed"
            if stop := _stop_for_exception(result, observation):
                verdict = stop
                break
    near_limit = (
        observation.end != "timeout" and observation.seconds >= NEAR_LIMIT * assignment.limits.seconds
    )
    return CaseResult(case, verdict, tuple(steps), observation, near_limit)


def blaming_the_setup(assignment: Assignment, case: Case | None, observation: Observation) -> Observation:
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
    if raised is None or is_expected_exit(result.step, result.outcome):
        return None
    if result.outcome.tested and not raised.frames and "MemoryError" not in raised.names:
        return None  # the test raised it, and not the student's code
    if any(error.name in raised.names for error in expected):
        return None  # only the message or the output is wrong
    if expected and not {"SystemExit", "MemoryError"} & set(raised.names):
        return "failed"  # the wrong exception, which is a wrong answer
    return stop_verdict(observation, result.outcome)
