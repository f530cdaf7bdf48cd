"""What the formats share: each case as a named entry, each criterion's marks, and the whole in words."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import count

from grader.clipping import clipped
from grader.model.assignment import Assignment
from grader.model.results import CaseResult, SubmissionResult
from grader.reporting.terminal import describe_case
from grader.reporting.terminal.check import check_lines
from grader.reporting.terminal.style import Style

MAX_CASE_TEXT = 8_000  # characters
MAX_OVERVIEW = 40_000
AND_MORE = "\n... and {more}"


@dataclass(frozen=True)
class Entry:
    name: str  # for a student: the id of a hidden case may say what it tests
    result: CaseResult
    text: str  # empty if it passed


@dataclass(frozen=True)
class Mark:
    criterion: str
    earned: Fraction
    worth: Fraction


def entries(assignment: Assignment, result: SubmissionResult) -> Iterator[Entry]:
    result, numbers = result.redacted(), count(1)
    # With no import there is one cause for every case, and no case has evidence of its own.
    common = "" if result.started else cause(assignment, result)
    for each in result.cases:
        if each.case.hidden:
            yield Entry(f"Hidden case {next(numbers)}", each, "" if each.passed else each.verdict)
        elif each.passed:
            yield Entry(each.case.id, each, "")
        else:
            text = common or describe_case(assignment, result.submission, each)
            yield Entry(each.case.id, each, clipped(text, MAX_CASE_TEXT, AND_MORE))


def marks(assignment: Assignment, result: SubmissionResult) -> list[Mark]:
    """By criterion, since the marks of a single hidden case would tell more than its verdict."""
    if result.score is None:
        return []
    checked = (name for name in assignment.rubric if assignment.checks[name])
    return [Mark(name, result.criteria[name], assignment.rubric[name]) for name in checked]


def overview(assignment: Assignment, result: SubmissionResult) -> str:
    """What `check --verbose` prints, as plain text."""
    return clipped("\n".join(check_lines(assignment, result, Style(), verbose=True)), MAX_OVERVIEW, AND_MORE)


def cause(assignment: Assignment, result: SubmissionResult) -> str:
    """Why no case could run: the overview from its first problem on."""
    text = overview(assignment, result)
    return text.partition("\n\n1. ")[2] or text
