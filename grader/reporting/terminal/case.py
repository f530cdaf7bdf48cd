"""One case on its own, for test runners and logs."""

from collections.abc import Iterator

from grader.feedback import diagnose_case
from grader.feedback.evidence import first_failure
from grader.model.assignment import Assignment
from grader.model.results import CaseResult
from grader.model.submission import Submission
from grader.reporting.terminal.failures import Describer
from grader.reporting.terminal.style import Style, printable


def case_lines(assignment: Assignment, submission: Submission, result: CaseResult) -> Iterator[str]:
    case, style = result.case, Style()
    yield printable(f"{case.id}: {result.verdict}" + " (hidden case)" * case.hidden)
    if result.passed or case.hidden:
        return
    describer = Describer(assignment, submission, style, verbose=True)
    problems = diagnose_case(assignment, submission, result)
    yield from style.wrap(case.about.strip()) if case.about else ()
    if result.observation:
        yield from describer.input(first_failure(result))
        failures = {problem.example.step: problem.example for problem in problems if problem.example}
        for step in sorted(failures, key=lambda index: index or 0):
            yield from describer.evidence(failures[step])
    told = (text for problem in problems for text in (f"{problem.title}.", *problem.hints))
    yield from describer.hints(dict.fromkeys(told))
    yield from style.wrap(f"Hint: {case.hint.strip()}") if case.hint else ()
    yield from style.wrap(f"Why: {case.why.strip()}") if case.why else ()
