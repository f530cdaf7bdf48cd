"""The parts of a failure that a report shows, whatever its medium."""

from grader.feedback.literals import as_grid, as_string
from grader.feedback.model import Comparison, Failure, SourceLine
from grader.feedback.source import Source
from grader.marking.lines import split_lines
from grader.model.assignment import Case, ExpectedError
from grader.model.observation import Raised
from grader.model.results import CaseResult, StepResult
from grader.model.submission import Submission


def first_failure(result: CaseResult) -> Failure:
    """The first wrong step of a case that did not pass, with the first criterion it lost."""
    for index, step in enumerate(result.steps):
        if not step.matched:
            lost = (mark for mark, earned in zip(step.step.marks, step.earned, strict=False) if earned < 1)
            return Failure(result, index, next(lost, None))
    return Failure(result)


def comparisons(step: StepResult) -> tuple[Comparison, ...]:
    """Whatever differs in a step, of its output, its value and its exception."""
    answer, outcome = step.answer, step.outcome
    found = []
    if split_lines(answer.prints) != split_lines(outcome.printed):
        found.append(Comparison("Output", answer.prints, outcome.printed))
    if answer.raises or outcome.raised:
        if not is_expected(outcome.raised, answer.raises):
            found.append(_exceptions(answer.raises, outcome.raised))
    elif answer.returns is not None and outcome.returned not in (None, answer.returns):
        found.append(_values(answer.returns, outcome.returned or ""))
    return tuple(found)


def trace(submission: Submission, raised: Raised) -> tuple[SourceLine, ...]:
    """The frames that name real lines of the submission, outermost first. At most a dozen."""
    return Source(submission).trace(raised)


def is_expected(raised: Raised | None, error: ExpectedError | None) -> bool:
    if raised is None or error is None:
        return False
    return error.name in raised.names and error.message in (None, raised.message)


def input_size(case: Case) -> int:
    """In characters."""
    return sum(map(len, case.files.values())) + sum(map(len, case.given.values())) + len(case.stdin)


def _exceptions(expected: ExpectedError | None, raised: Raised | None) -> Comparison:
    one, other = (str(error or "(no exception)") for error in (expected, raised))
    if split_lines(one) == split_lines(other):  # a message that ends in a newline, or a class named like it
        other = repr(other)
    return Comparison("Exception", one, other)


def _values(expected: str, actual: str) -> Comparison:
    """Grids and texts of several lines are laid out as lines, unless that would hide how they differ."""
    rows, other_rows = as_grid(expected), as_grid(actual)
    if rows and other_rows:
        return Comparison("Value, each inner list as a line", "\n".join(rows), "\n".join(other_rows))
    text, other = as_string(expected), as_string(actual)
    if text and other and "\n" in text and text != other:
        return Comparison("Value, as text", text + "\n", other + "\n")
    return Comparison("Value", expected, actual)
