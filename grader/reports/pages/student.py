"""One student's page: the mark, what to fix, the cases and the code."""

from grader.assignment.toolkit import Toolkit
from grader.feedback.report import Report
from grader.reports.pages.pictures import Pictures
from grader.reports.pages.render import render
from grader.reports.pages.repair import MAX_ROWS, diff_rows
from grader.reports.pages.source import Listings

PICTURE_BUDGET = 100_000


def student_page(report: Report, stamp: str = "") -> str:
    return render("student.html", stamp=stamp, **student_values(report))


def student_values(report: Report) -> dict[str, object]:
    """What the page's parts need, wherever they are shown."""
    result, source = report.result, Listings(report.result.submission)
    keys = {problem.key for problem in report.problems}
    return {
        "report": report,
        "assignment": report.assignment,
        "result": result,
        "marks": {mark.criterion: mark for mark in report.marks},
        "explained": {each.problem.key: each for each in reversed(report.explanations)},
        "discovered": [each for each in report.explanations if each.problem.key not in keys],
        "shown": [each for each in result.cases if report.sees_hidden or not each.case.hidden],
        "hidden": report.hidden,
        "hidden_numbers": {each.case.id: number for number, each in enumerate(report.hidden, 1)},
        "case_numbers": {each.case.id: number for number, each in enumerate(result.cases, 1)},
        "source": source,
        "remarks": source.remarks(report.annotations),
        "pictures": Pictures(Toolkit(report.assignment), PICTURE_BUDGET),
        "diff_rows": diff_rows,
        "MAX_DIFF_ROWS": MAX_ROWS,
    }
