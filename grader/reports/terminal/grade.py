"""What `grader grade` prints for each student."""

from collections import Counter

from grader.feedback.report import Report
from grader.model.results import format_mark
from grader.model.text import counted
from grader.reports.terminal.style import Style, columns, printable

NAME_COLUMNS = 28


def cohort_line(report: Report, style: Style) -> str:
    """A student's id and raw mark, any other final mark, and what became of the cases that did not pass."""
    result = report.result
    name = printable(result.submission.id)
    padding = " " * (NAME_COLUMNS - columns(name))
    mark = "no mark"
    if result.held:
        mark = "held"
    elif result.score is not None:
        mark = f"{format_mark(result.score)} / {format_mark(report.assignment.max_score)}"
    painted = style.paint(f"{mark:>11}", "green" if result.passed and not result.held else None)
    summary = _failures(report)
    if result.held and result.score is not None and report.status != "missing":
        summary = f"raw {format_mark(result.score)}  {summary}"
    elif result.final is not None and result.final != result.score:
        summary = f"final {format_mark(result.final)}  {summary}"
    if result.repair:
        summary += f"; {format_mark(result.repair.score)} if repaired"
    if result.located:
        summary += f"; {format_mark(result.located.score)} with a change of logic"
    return f"{name}{padding} {painted}  {summary}".rstrip()


def repair_line(report: Report) -> str:
    """For a repair that was found after the student's own line was printed."""
    result = report.result
    assert result.score is not None
    name = printable(result.submission.id)
    padding = " " * (NAME_COLUMNS - columns(name))
    marks = []
    if repair := result.repair:
        marks.append(f"{format_mark(repair.score)} with {counted(len(repair.edits), 'edit')}")
    if located := result.located:
        marks.append(f"{format_mark(located.score)} with {counted(len(located.edits), 'change')} of logic")
    return f"{name}{padding} {format_mark(result.score):>6} would be {', and '.join(marks)}"


def _failures(report: Report) -> str:
    if report.status == "missing":
        return "nothing to grade"
    if report.status == "did-not-load":
        return "did not load"
    verdicts = Counter(each.verdict for each in report.result.cases if not each.passed)
    return ", ".join(f"{count} {verdict}" for verdict, count in sorted(verdicts.items()))
