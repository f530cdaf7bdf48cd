"""A graded report as plain text: in short for a gradebook's cell, and in full for a file."""

from collections.abc import Iterator
from fractions import Fraction

from grader.feedback.report import Report
from grader.model.results import format_cost, format_mark
from grader.model.text import clipped, counted
from grader.reports.terminal.check import notes_to_tell, problems_to_tell, repair_lines
from grader.reports.terminal.failures import Describer
from grader.reports.terminal.style import Style

MOST_PROBLEMS = 3  # in the short text
MOST_DIFF_LINES = 200


def in_short(report: Report) -> Iterator[str]:
    yield from _mark(report)
    problems = problems_to_tell(report)
    for problem in problems[:MOST_PROBLEMS]:
        cost = f" (costs {format_cost(problem.cost)})" if problem.cost else ""
        yield f"To fix: {clipped(problem.title.replace('`', ''), 300)}{cost}"
    if len(problems) > MOST_PROBLEMS:
        yield f"... and {counted(len(problems) - MOST_PROBLEMS, 'more problem')}."
    yield from _from_tutors(report)


def in_full(report: Report) -> Iterator[str]:
    style, result = Style(width=96), report.result
    yield from _mark(report)
    yield ""
    for mark in report.marks:
        yield f"  {mark.criterion}: {format_mark(mark.earned)} / {format_mark(mark.worth)}"
    for each in result.deductions:
        yield f"  {each.reason}: {format_mark(each.amount)}"
    for note in notes_to_tell(report):
        yield from ("", *style.wrap(f"Note: {note.text}"))
    if from_tutors := list(_from_tutors(report)):
        yield from ("", *from_tutors)
    if result.accepted:
        yield from ("", "The repair that staff accepted. The code above is as you handed it in.")
        diff = result.accepted.diff.splitlines()
        yield from (f"    | {line}" for line in diff[:MOST_DIFF_LINES])
        if len(diff) > MOST_DIFF_LINES:
            yield f"    ... and {counted(len(diff) - MOST_DIFF_LINES, 'more line')}"
    else:
        yield from repair_lines(report, style, verbose=True)
    describer = Describer(report.assignment, result.submission, style, verbose=True)
    for number, problem in enumerate(problems_to_tell(report), 1):
        yield from ("", *describer.problem(number, problem))
    if report.hidden_summary:
        yield from ("", *style.wrap(report.hidden_summary))


def _mark(report: Report) -> Iterator[str]:
    result = report.result
    score, out_of = format_mark(result.score or Fraction()), format_mark(report.out_of)
    if result.final is None:
        yield " ".join(("The mark is held.", *(each.text for each in result.held)))
    elif result.mark is None:
        yield f"Raw mark: {score} / {out_of}."
    else:
        yield f"Mark: {format_mark(result.final)} / {out_of}."
    if report.status == "missing":
        yield "There was nothing to grade."
    else:
        yield f"{sum(each.passed for each in result.cases)} of {counted(len(result.cases), 'case')} passed."
    if result.adjustments:
        yield f"Raw mark: {score}."
    for each in result.adjustments:
        yield f"{each.reason} ({'+' if each.amount > 0 else ''}{format_mark(each.amount)})."
    if result.accepted:
        yield f"Staff accepted a repair. {result.accepted.reason}".strip()


def _from_tutors(report: Report) -> Iterator[str]:
    for comment in report.result.comments:
        yield from f"Your tutor: {comment}".splitlines()
    for each in report.result.annotations:
        yield from f"{each.author}, on line {each.line} of {each.file}: {each.text}".splitlines()
