"""Gradescope's results.json. What depends on a hidden case is held back until the marks are released."""

from collections.abc import Iterator

from grader.marking.score import mark_submission
from grader.model.assignment import Assignment
from grader.model.machine import Machine
from grader.model.observation import Observed
from grader.model.results import SubmissionResult, rounded
from grader.reporting.formats.entries import entries, marks, overview
from grader.reporting.results_json import Json

_PLAIN = dict.fromkeys(("output_format", "test_output_format", "test_name_format"), "text")


def gradescope_document(assignment: Assignment, result: SubmissionResult, machine: Machine) -> Json:
    public = assignment.public()
    if len(public.cases) == len(assignment.cases):
        return scored(assignment, result, feedback(assignment, result), "visible")
    seen = tuple(each.observation for each in result.cases if not each.case.hidden)
    shown = mark_submission(public, Observed(result.submission, result.trial, seen), machine)
    return scored(assignment, result, feedback(public, shown), "after_published")


def feedback(public: Assignment, result: SubmissionResult) -> Json:
    """The part that a student sees at once, from the result of the public cases alone."""
    tests = [
        _case(entry.name, entry.result.passed, entry.text, "visible") for entry in entries(public, result)
    ]
    return {"output": overview(public, result) if public.cases else "Every case is hidden.", "tests": tests}


def scored(assignment: Assignment, result: SubmissionResult, shown: Json, release: str) -> Json:
    """`shown` is the `feedback`. The marks and the hidden verdicts get the visibility `release`."""
    if result.score is None:
        return unscored(str(result.fault))
    tests = [*_criteria(assignment, result, release), *shown["tests"], *_hidden(result, release)]
    return {"score": float(rounded(result.score)), "output": shown["output"], **_PLAIN, "tests": tests}


def unscored(cause: str) -> Json:
    """With no score anywhere, Gradescope reports a failure of the autograder and not a mark of zero."""
    return {"output": f"The autograder failed, so there is no mark yet. Tell the staff.\n{cause}", **_PLAIN}


def _criteria(assignment: Assignment, result: SubmissionResult, visibility: str) -> Iterator[Json]:
    for mark in marks(assignment, result):
        scores = {"score": round(float(mark.earned), 4), "max_score": round(float(mark.worth), 4)}
        yield {"name": f"Marks for {mark.criterion}", **scores, "visibility": visibility}


def _hidden(result: SubmissionResult, visibility: str) -> Iterator[Json]:
    hidden = (each for each in result.redacted().cases if each.case.hidden)
    for number, each in enumerate(hidden, 1):
        yield _case(f"Hidden case {number}", each.passed, each.verdict, visibility)


def _case(name: str, passed: bool, text: str, visibility: str) -> Json:
    return {
        "name": name,
        "status": "passed" if passed else "failed",
        "output": text,
        "visibility": visibility,
    }
