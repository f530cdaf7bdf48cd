"""Which cases run a second time for their pictures, and the reference's pictures to show beside them."""

from dataclasses import replace

from grader.model.assignment import Assignment, Case
from grader.model.image import may_draw
from grader.model.results import SubmissionResult
from grader.model.submission import Submission
from grader.runner.actions import TRIAL
from grader.runner.extra_runs import observe_each, second_run
from grader.runner.pool import Pool
from grader.runner.suites import solution_submission

MAX_CASES = 8  # whose pictures are shown
MAX_SOUGHT = 40  # cases in which the reference's are looked for


def with_pictures(assignment: Assignment, pool: Pool) -> Assignment:
    """With those that its reference draws."""
    if assignment.reference is None:
        return assignment
    reference = solution_submission(assignment.reference, assignment)
    cases = _may_have_pictures(assignment, reference)[:MAX_SOUGHT]
    seen = observe_each(assignment, reference, [second_run(assignment, case) for case in cases], pool)
    drawn = [(case.id, each.images) for case, each in zip(cases, seen, strict=True) if each.images]
    return replace(assignment, pictures=dict(drawn[:MAX_CASES])) if drawn else assignment


def to_draw(assignment: Assignment, result: SubmissionResult) -> list[Case]:
    """Of the public cases that ended, those in which the reference draws, or else the first few."""
    ended = {
        TRIAL.id,
        *(each.case.id for each in result.cases if each.observation and each.observation.end == "finished"),
    }
    cases = [case for case in _may_have_pictures(assignment, result.submission) if case.id in ended]
    return [case for case in cases if case.id in (assignment.pictures or [case.id])][:MAX_CASES]


def _may_have_pictures(assignment: Assignment, submission: Submission) -> list[Case]:
    if not any(map(may_draw, submission.sources)):
        return []
    return [TRIAL, *(case for case in assignment.cases if not (case.hidden or case.test))]
