"""What `check --out` writes: one student's page and results.json."""

import json
from pathlib import Path

from grader.feedback.report import Report
from grader.model.errors import GraderError
from grader.model.files import write_text
from grader.reports.ownership import earlier_results, require_own_pages
from grader.reports.page_names import page_name
from grader.reports.pages.student import student_page
from grader.reports.results_json import check_document


def write_check(out: Path, report: Report) -> Path:
    """Returns the path of the page. Only what an earlier check wrote is replaced."""
    page = f"students/{page_name(report.result.submission.id)}"
    if _holds_a_cohort(out):
        raise GraderError(f"{out} holds the reports of a cohort. Choose another folder with --out.")
    require_own_pages([out / page])
    write_text(out / page, student_page(report))
    write_text(out / "results.json", json.dumps(check_document(report, page), indent=1) + "\n")
    return out / page


def _holds_a_cohort(out: Path) -> bool:
    if earlier := earlier_results(out):
        return bool(earlier["command"] == "grade")
    return (out / "cases.html").is_file()  # the first file of a run that did not finish
