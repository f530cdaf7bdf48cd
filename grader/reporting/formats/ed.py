"""The JSON object that a custom challenge in Ed Lessons prints."""

from grader.model.results import format_mark
from grader.reporting.formats.entries import entries, overview
from grader.reporting.report import Mark, Report
from grader.results_file import Json


def ed_document(report: Report) -> Json:
    """Ed adds up the scores, so the criteria carry them all and the cases none."""
    graded = report.result.score is not None
    summary = _testcase("Summary", report.result.passed, overview(report)) | {"ok": graded}
    if not graded:
        return {"testcases": [summary]}
    cases = (
        _testcase(entry.name, entry.result.passed, entry.text) | {"hidden": entry.result.case.hidden}
        for entry in entries(report)
    )
    return {"testcases": [summary, *map(_criterion, report.marks), *cases]}


def _criterion(mark: Mark) -> Json:
    feedback = f"{format_mark(mark.earned)} / {format_mark(mark.worth)}"
    testcase = _testcase(f"Marks for {mark.criterion}", mark.earned == mark.worth, feedback)
    return testcase | {"score": float(mark.earned)}


def _testcase(name: str, passed: bool, feedback: str) -> Json:
    flags = {"ok": True, "passed": passed, "hidden": False, "private": False}
    return {"name": name, **flags, "score": 0, "feedback": feedback}
