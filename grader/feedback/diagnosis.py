"""A result -> the diagnosed report for one audience."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from grader.feedback.report import Audience, Report
from grader.judge import mark_submission
from grader.model.assignment import Assignment, Case
from grader.model.image import may_draw
from grader.model.notes import NoteKind
from grader.model.observation import Machine, Observed
from grader.model.results import SubmissionResult
from grader.runner.run_and_mark import mark_public
from grader.runner.scheduler import ToTrace

if TYPE_CHECKING:
    from grader.feedback.cards import Explanation


def report_on(
    assignment: Assignment,
    result: SubmissionResult,
    machine: Machine,
    audience: Audience = "check",
    explanations: "Iterable[Explanation]" = (),
) -> Report:
    """The result is diagnosed whole, since costs are in the whole mark. Hidden cases add only to those."""
    report = Report.redacted_for(audience, assignment, result, machine, explanations)
    if result.passed:
        return report
    from grader.feedback.problems import diagnose

    result = replace(result, located=report.result.located)
    return replace(report, feedback=diagnose(assignment, result, reveal=report.sees_hidden))


def page_reports(
    assignment: Assignment,
    result: SubmissionResult,
    machine: Machine,
    reveal: bool = False,
    explanations: "Sequence[Explanation]" = (),
    random_inputs: int | None = None,
) -> tuple[Report, Report]:
    """The reports behind one student's two pages: their own, and that for staff."""

    def page_report(audience: Audience) -> Report:
        report = report_on(assignment, result, machine, audience, explanations)
        return replace(report, random_inputs=random_inputs).without_passed_output()

    for_staff = page_report("staff")
    return replace(for_staff, audience="revealed") if reveal else page_report("student"), for_staff


def provisional_report(assignment: Assignment, so_far: SubmissionResult, machine: Machine) -> Report:
    """For staff, on work whose cases are still running. It was not cut short, and they are no problem."""
    result = replace(so_far, notes=tuple(note for note in so_far.notes if note.kind != NoteKind.CUT_SHORT))
    report = report_on(assignment, result, machine, "staff").without_passed_output()
    problems = tuple(each for each in report.problems if each.kind != "not-run")
    feedback = report.feedback and replace(report.feedback, problems=problems)
    return replace(report, feedback=feedback, topics=(), provisional=True)


def itemised(report: Report) -> Report:
    """A check's report with what other programs' formats list as well: each failed case on its own."""
    from grader.feedback.problems import diagnose_case

    result = report.result
    failed = (each for each in result.cases if not each.passed and not each.case.hidden)
    problems = {each.case.id: diagnose_case(report.assignment, result.submission, each) for each in failed}
    return replace(
        report, case_problems=problems, public_part=_public_part(report) if report.hidden else None
    )


def _public_part(report: Report) -> Report:
    """Marked afresh, since marks and notes would otherwise tell of the hidden cases."""
    result = report.result
    seen = tuple(each.observation for each in result.cases if not each.case.hidden)
    public = mark_submission(
        report.assignment, Observed(result.submission, result.trial, seen), report.machine
    )
    return itemised(report_on(report.assignment, public, report.machine))


def examples_to_trace(assignment: Assignment, machine: Machine) -> ToTrace:
    """Chooses the public cases that run again, so that the report can name a line or show a picture."""

    def choose(observed: Observed) -> list[Case]:
        result = mark_public(assignment, observed, machine)
        cases: list[Case] = []
        if result.fault or not result.started:
            return cases
        if any(map(may_draw, result.submission.sources)):
            from grader.feedback.pictures import to_draw

            cases += to_draw(assignment, result)
        if not result.passed:
            from grader.feedback.problems import worth_tracing

            cases += worth_tracing(assignment.public(), result)
        return cases

    return choose
