"""One case: its observation against its expectations."""

from dataclasses import replace

from grader.marking.lines import earned_by_line, split_lines
from grader.model.assignment import Answer, Assignment, Case, Step
from grader.model.observation import Observation, Outcome
from grader.model.results import CaseResult, StepResult, Verdict

NEAR_LIMIT = 0.8


def mark_case(assignment: Assignment, case: Case, observation: Observation) -> CaseResult:
    if not observation.ready:
        return CaseResult(case, stop_verdict(observation, observation.setup), (), observation)
    outcomes = list(observation.outcomes)
    if assignment.silent_import and outcomes:
        outcomes[0] = replace(outcomes[0], printed=observation.setup.printed + outcomes[0].printed)
    remaining = iter(outcomes)
    steps: list[StepResult] = []
    verdict: Verdict = "passed"
    for step in case.steps:
        # Code that the process never reached was cut off just as the code before it was.
        by_run = {run: next(remaining, Outcome()) for run in step.runs}
        steps.append(result := _mark_step(step, by_run))
        if any(outcome.interrupted for outcome in by_run.values()):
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


def stop_verdict(observation: Observation, outcome: Outcome) -> Verdict:
    """The verdict for code that raised an exception where none was expected, or was cut off."""
    if outcome.raised:
        return "memory-limit" if "MemoryError" in outcome.raised.names else "crashed"
    return "crashed" if observation.end == "finished" or observation.end == "died" else observation.end


def _stop_for_exception(result: StepResult, observation: Observation) -> Verdict | None:
    """The verdict, if a wrong step raised an exception that ends the case."""
    raised = result.outcome.raised
    expected = [answer.raises for answer in result.step.answers if answer.raises]
    if raised is None or any(error.name in raised.names for error in expected):
        return None
    if expected and not {"SystemExit", "MemoryError"} & set(raised.names):
        return "failed"  # the wrong exception, which is a wrong answer
    return stop_verdict(observation, result.outcome)


def _mark_step(step: Step, by_run: dict[str, Outcome]) -> StepResult:
    for answer in step.answers:
        if matches(answer, by_run[answer.run]):
            return StepResult(step, answer, by_run[answer.run], True, (1,) * len(step.marks))
    # Where the first way of looking raised but another gave a wrong value, the value says more.
    answer = next((each for each in step.answers if by_run[each.run].returned is not None), step.answers[0])
    outcome = by_run[answer.run]
    if not step.by_line:
        return StepResult(step, answer, outcome, False, (0,) * len(step.marks))
    earned = earned_by_line(
        split_lines(answer.prints), split_lines(outcome.printed), outcome.returned is None
    )
    return StepResult(step, answer, outcome, False, earned)


def matches(answer: Answer, outcome: Outcome) -> bool:
    if outcome.printed != answer.prints and split_lines(outcome.printed) != split_lines(answer.prints):
        return False
    if answer.raises is None:
        return outcome.returned is not None and answer.returns in (None, outcome.returned)
    raised = outcome.raised
    return bool(
        raised and answer.raises.name in raised.names and answer.raises.message in (None, raised.message)
    )
