"""Mismatches -> symptoms. Each states what a run showed, and none guesses why."""

from collections.abc import Iterator

from grader.feedback.hints.endings import (
    did_not_load,
    never_ran,
    out_of_memory,
    prints_on_import,
    stopped,
    wrong_exit,
)
from grader.feedback.hints.exceptions import wrong_ending
from grader.feedback.hints.failed_tests import of_a_test
from grader.feedback.hints.survey import Survey
from grader.feedback.hints.wrong_values import wrong_answer
from grader.feedback.symptoms import Symptom, raisers
from grader.model.observation import Observation, Outcome
from grader.model.results import CaseResult, StepResult


def symptoms(survey: Survey, result: CaseResult) -> Iterator[tuple[int | None, list[Symptom]]]:
    """For a case that did not pass: the index of each wrong step, or None for the whole, and its symptoms."""
    observation = result.observation
    if observation is None:
        yield None, [never_ran(survey, result.verdict)]
    elif not observation.ready:
        yield None, [did_not_load(survey, observation)]
    elif all(step.matched for step in result.steps) or observation.end == "grader-error":
        yield None, [stopped(survey, observation, Outcome(), result.case)]
    else:
        for index, step in enumerate(result.steps):
            if not step.matched:
                found = _of_step(survey, result, observation, step)
                yield index, [of_a_test(survey, step, each) for each in found] if step.excerpt else found


def _of_step(survey: Survey, result: CaseResult, observation: Observation, step: StepResult) -> list[Symptom]:
    outcome = step.outcome
    if step is result.steps[-1]:
        if outcome.interrupted and result.verdict != "failed":
            return [stopped(survey, observation, outcome, result.case)]
        if result.verdict == "memory-limit":
            return [out_of_memory(survey).pointing(raisers(outcome))]
    if step is result.steps[0] and survey.silent_import and observation.setup.printed:
        return [prints_on_import(observation.setup)]
    if step.excerpt and step.failed_assertion:
        return [Symptom("wrong-answer", "")]
    for mismatch in step.mismatches:
        if mismatch.channel == "ending":  # which accounts for any output that is missing
            return [wrong_exit(step, mismatch) or wrong_ending(survey, result.case, step, mismatch)]
    return wrong_answer(survey, step)
