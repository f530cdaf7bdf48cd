"""The JSON object that a custom challenge in Ed Lessons prints."""

from collections.abc import Iterator

from grader.feedback.report import Report
from grader.model.results import format_mark
from grader.reports.formats.entries import entries, overview
from grader.reports.results_json import Json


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
    return {"testcases": [summary, *_criteria(report), *cases]}


def _criteria(report: Report) -> Iterator[Json]:
    """What broken rules cost is shared among them, so that no score is negative."""
    earned = sum(mark.earned for mark in report.marks)
    kept = (report.result.score or 0) / earned if earned else 1
    for mark in report.marks:
        feedback = f"{format_mark(mark.earned)} / {format_mark(mark.worth)}"
        if kept < 1:
            feedback += ", less its share of what the broken rules cost"
        testcase = _testcase(f"Marks for {mark.criterion}", mark.earned == mark.worth, feedback)
        yield testcase | {"score": float(mark.earned * kept)}


def _testcase(name: str, passed: bool, feedback: str) -> Json:
    flags = {"ok": True, "passed": passed, "hidden": False, "private": False}
    return {"name": name, **flags, "score": 0, "feedback": feedback}
