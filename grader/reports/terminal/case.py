"""One case on its own, for test runners and logs."""

from collections.abc import Iterator

from grader.feedback.cards import first_failure
from grader.feedback.report import Report
from grader.model.results import CaseResult
from grader.reports.terminal.failures import Describer
from grader.reports.terminal.leads import hidden_verdict
from grader.reports.terminal.style import Style, printable


def case_lines(report: Report, result: CaseResult) -> Iterator[str]:
    """One case of an itemised report, in full. Of a hidden case, only the verdict and the topic."""
    case, style = result.case, Style()
    if case.hidden:
        yield printable(f"{case.id}: {hidden_verdict(result)} (hidden case)")
        return
    yield printable(f"{case.id}: {result.verdict}")
    if result.passed:
        return
    describer = Describer(report.assignment, report.result.submission, style, verbose=True)
    problems = report.case_problems[case.id]
    if case.about:
        yield from style.wrap(case.about.strip())
    if result.observation:
        yield from describer.input(first_failure(result))
        failures = {problem.example.step: problem.example for problem in problems if problem.example}
        for step in sorted(failures, key=lambda index: index or 0):
            yield from describer.evidence(failures[step])
    for problem in problems:
        yield from describer.hints([f"{problem.title}.", *problem.hints])
        yield from describer.annotations(problem.annotations)
    if case.hint:
        yield from style.wrap(f"The rule that this case tests: {case.hint.strip()}")
    if any(problem.example and problem.example.why for problem in problems):
        yield from style.wrap(f"Why: {case.why.strip()}")
