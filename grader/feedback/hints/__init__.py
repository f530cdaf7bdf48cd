"""Hints read from the evidence. Each states only what was seen; where nothing is certain, there is none."""

from collections.abc import Iterator

from grader.feedback.evidence import is_expected
from grader.feedback.hints.answers import wrong_answer, wrong_output
from grader.feedback.hints.errors import never_raised, no_str, wrong_exception
from grader.feedback.hints.stops import did_not_load, never_ran, out_of_memory, prints_on_import, stopped
from grader.feedback.hints.survey import Survey
from grader.feedback.hints.symptom import Symptom
from grader.model.results import CaseResult, StepResult


def symptoms(survey: Survey, result: CaseResult) -> Iterator[tuple[int | None, list[Symptom]]]:
    """For a case that did not pass: the index of each wrong step, or None for the whole, and its symptoms."""
    observation = result.observation
    if observation is None:
        yield None, [never_ran(survey, result.verdict)]
    elif not observation.ready:
        yield None, [did_not_load(survey, observation)]
    elif all(step.matched for step in result.steps) or observation.end == "grader-error":
        yield None, [stopped(survey, observation)]
    else:
        for index, step in enumerate(result.steps):
            if step.matched:
                continue
            if step.outcome.interrupted:
                yield index, [stopped(survey, observation)]
            elif result.verdict == "memory-limit" and step is result.steps[-1]:
                yield index, [out_of_memory(survey)._replace(raised=step.outcome.raised)]
            elif index == 0 and survey.silent_import and observation.setup.printed:
                yield index, [prints_on_import()]
            else:
                yield index, _of_step(survey, result, step)


def _of_step(survey: Survey, result: CaseResult, step: StepResult) -> list[Symptom]:
    raised, wanted = step.outcome.raised, step.answer.raises
    if symptom := survey.swaps.in_lookup(result.case, step) or survey.swaps.in_write(result, step):
        return [symptom]
    if raised and not is_expected(raised, wanted):
        return [wrong_exception(survey, result.case, step, raised)]
    if wanted and not raised:
        return [never_raised(survey, step, wanted)]
    if symptom := no_str(survey, step):
        return [symptom]
    return (wanted and wrong_output(survey, step)) or wrong_answer(survey, step)
