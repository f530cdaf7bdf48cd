"""What the formats share: each case as a named entry, and the whole in words."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count

from grader.feedback.report import Report
from grader.model.assignment import Case
from grader.model.results import CaseResult, Verdict
from grader.model.rules import rule_id
from grader.model.text import clipped
from grader.reports.terminal.check import check_lines
from grader.reports.terminal.failures import Describer, case_lines, hidden_verdict
from grader.reports.terminal.style import Style

MAX_CASE_TEXT = 8_000  # characters
MAX_OVERVIEW = 40_000


@dataclass(frozen=True)
class ReportEntry:
    name: str  # for a student: the id of a hidden case may say what it tests
    result: CaseResult
    text: str  # empty if it passed


def entries(report: Report) -> Iterator[ReportEntry]:
    """One for each case and each rule of an itemised report."""
    numbers = count(1)
    common_cause = [] if report.result.started else _why_nothing_ran(report)
    for each in report.result.cases:
        if each.case.hidden:
            yield ReportEntry(
                f"Hidden case {next(numbers)}", each, "" if each.passed else hidden_verdict(each)
            )
        elif each.passed:
            yield ReportEntry(each.case.id, each, "")
        else:
            yield ReportEntry(
                each.case.id, each, bounded(common_cause or case_lines(report, each), MAX_CASE_TEXT)
            )
    describer = Describer(report.assignment, report.result.submission, Style(), verbose=True)
    problems = {problem.key: problem for problem in report.problems}
    for number, rule in enumerate(report.result.rules, 1):
        name = rule_id(number)
        lines = describer.problem(None, problems[name]) if name in problems else common_cause
        verdict: Verdict = "passed" if rule.kept else "failed" if report.result.started else "not-run"
        yield ReportEntry(
            name, CaseResult(Case(name, (), group="rules"), verdict), bounded(lines, MAX_CASE_TEXT)
        )


def overview(report: Report) -> str:
    """What `check --verbose` prints, as plain text."""
    return bounded(check_lines(report, Style(), verbose=True), MAX_OVERVIEW)


def bounded(lines: Iterable[str], size: int) -> str:
    return clipped("\n".join(lines), size, "\n... and {more}")


def _why_nothing_ran(report: Report) -> list[str]:
    """No case then has evidence of its own."""
    if not report.problems:
        return list(check_lines(report, Style(), verbose=True))
    describer = Describer(report.assignment, report.result.submission, Style(), verbose=True)
    return describer.problem(None, report.problems[0])
