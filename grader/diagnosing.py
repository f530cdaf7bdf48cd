"""A result -> the diagnosed report for one audience."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from grader.model.assignment import Assignment
from grader.model.machine import Machine
from grader.model.results import SubmissionResult
from grader.reporting.report import Audience, Report

if TYPE_CHECKING:
    from grader.feedback.model import Explanation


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
    from grader.feedback import diagnose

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
