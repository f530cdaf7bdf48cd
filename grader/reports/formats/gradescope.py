"""Gradescope's results.json. What depends on a hidden case is held back until the marks are released."""

from collections.abc import Iterator

from grader.feedback.report import Report
from grader.model.results import format_mark, rounded
from grader.reports.formats.entries import entries, overview
from grader.reports.results_json import Json
from grader.reports.terminal.failures import hidden_verdict, topic_lines
from grader.reports.terminal.style import Style

_PLAIN = dict.fromkeys(("output_format", "test_output_format", "test_name_format"), "text")


def gradescope_document(report: Report) -> Json:
    if report.public_part:
        return scored(report, feedback(report.public_part), "after_published")
    return scored(report, feedback(report), "visible")


def feedback(public: Report) -> Json:
    """The part that a student sees at once, from an itemised report on the public cases alone."""
    tests = [_case(entry.name, entry.result.passed, entry.text, "visible") for entry in entries(public)]
    return {"output": overview(public) if tests else "Every case is hidden.", "tests": tests}


def scored(report: Report, shown: Json, release: str) -> Json:
    """`shown` is the `feedback`. The marks and all of the hidden cases get the visibility `release`."""
    if report.result.score is None:
        return unscored(str(report.result.fault))
    tests = [*_criteria(report, release), *shown["tests"], *_hidden(report, release)]
    return {"score": float(rounded(report.result.score)), "output": shown["output"], **_PLAIN, "tests": tests}


def unscored(cause: str) -> Json:
    """With no score anywhere, Gradescope reports a failure of the autograder and not a mark of zero."""
    return {"output": f"The autograder failed, so there is no mark yet. Tell the staff.\n{cause}", **_PLAIN}


def _criteria(report: Report, visibility: str) -> Iterator[Json]:
    for mark in report.marks:
        scores = {"score": round(float(mark.earned), 4), "max_score": round(float(mark.worth), 4)}
        yield {"name": f"Marks for {mark.criterion}", **scores, "visibility": visibility}
    for each in report.result.deductions:
        yield _case(each.reason, False, f"Marks taken off: {format_mark(-each.amount)}.", visibility)


def _hidden(report: Report, visibility: str) -> Iterator[Json]:
    if text := "\n".join(topic_lines(report.topics, Style())):
        yield _case("Hidden cases by topic", False, text, visibility)
    for number, each in enumerate(report.hidden, 1):
        yield _case(f"Hidden case {number}", each.passed, hidden_verdict(each), visibility)


def _case(name: str, passed: bool, text: str, visibility: str) -> Json:
    return {
        "name": name,
        "status": "passed" if passed else "failed",
        "output": text,
        "visibility": visibility,
    }
