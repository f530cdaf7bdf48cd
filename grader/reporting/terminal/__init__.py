"""Results as text. Whatever a student wrote is spelt out, so that no escape sequence reaches the terminal."""

from grader.model.assignment import Assignment
from grader.model.results import CaseResult, SubmissionResult, format_mark
from grader.model.submission import Submission
from grader.reporting.terminal.check import check_lines
from grader.reporting.terminal.style import Style, columns, printable, show

__all__ = ["cohort_line", "describe_case", "print_check", "print_cohort_line", "printable"]


def print_check(assignment: Assignment, result: SubmissionResult, verbose: bool = False) -> None:
    """Of a hidden case in `result`, only the verdict is used."""
    show(check_lines(assignment, result, Style.of_stdout(), verbose))


def print_cohort_line(assignment: Assignment, result: SubmissionResult) -> None:
    show([cohort_line(assignment, result, Style.of_stdout())])


def cohort_line(assignment: Assignment, result: SubmissionResult, style: Style) -> str:
    """A student's id and raw mark, any other final mark, and what became of the cases that did not pass."""
    name = printable(result.submission.id)
    mark = (
        "no mark"
        if result.score is None
        else f"{format_mark(result.score)} / {format_mark(assignment.max_score)}"
    )
    verdicts = [each.verdict for each in result.cases if not each.passed]
    if result.submission.entry is None:
        summary = "nothing to grade"
    elif result.blocker and result.score is not None:
        summary = "did not load"
    else:
        summary = ", ".join(f"{verdicts.count(verdict)} {verdict}" for verdict in sorted(set(verdicts)))
    if result.final is not None and result.final != result.score:
        summary = f"final {format_mark(result.final)}  {summary}"
    painted = style.paint(f"{mark:>11}", "green" if result.passed else None)
    return f"{name}{' ' * (28 - columns(name))} {painted}  {summary}".rstrip()


def describe_case(assignment: Assignment, submission: Submission, case_result: CaseResult) -> str:
    """One case in full, as plain text. Of a hidden case, only the verdict."""
    from grader.reporting.terminal.case import case_lines

    return "\n".join(case_lines(assignment, submission, case_result.redacted()))
