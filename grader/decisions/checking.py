"""Refusing a decision that could not be carried out, before it is saved."""

from collections.abc import Sequence
from dataclasses import replace

from grader.course.policy import MAX_MENDED_BYTES
from grader.decisions import records
from grader.decisions.ledger import Ledger
from grader.decisions.records import Action
from grader.errors import GraderError, suggestion
from grader.feedback.source import Source
from grader.model.assignment import Assignment
from grader.model.results import SubmissionResult, format_mark
from grader.model.submission import Note, Submission, why_undecided

MAX_TEXT = 10_000  # characters


def check(
    action: Action, results: Sequence[SubmissionResult], assignment: Assignment, ledger: Ledger
) -> None:
    """`results` are those of the students whom it names."""
    if isinstance(action, records.FOR_THE_CLASS):
        _require(not results, "This decision is for the whole class, and names no student.")
    elif not isinstance(action, records.Undo):
        _require(bool(results), "Name at least one student.")
    texts = (value for value in vars(action).values() if isinstance(value, str))
    _require(all(len(text) <= MAX_TEXT for text in texts), f"A text may have {MAX_TEXT:,} characters.")
    top = format_mark(assignment.max_score)
    match action:
        case records.GiveMark(criterion, marks):
            _require(criterion in assignment.by_tutor, f"{criterion!r} is not a tutor's criterion.")
            weight = assignment.rubric[criterion]
            _require(
                0 <= marks <= weight, f"The mark for {criterion} must be from 0 to {format_mark(weight)}."
            )
        case records.AcceptRepair():
            _check_repair(action, results, assignment)
        case records.Comment():
            _check_comment(action, results, ledger)
        case records.Adjust(marks, reason):
            _require(bool(reason.strip()), "An adjustment needs a reason. The student sees it.")
            _require(abs(marks) <= assignment.max_score, f"An adjustment cannot be larger than {top}.")
        case records.Dismiss(flag):
            may_go = all(can_dismiss(flag, each.submission.entry is None) for each in results)
            _require(may_go, "There is no mark until that is settled, so the flag must stay.")
        case records.SavedComment(text, deduction):
            _require(bool(text.strip()), "The comment is empty.")
            _require(0 <= deduction <= assignment.max_score, f"A deduction must be from 0 to {top}.")
        case records.DropCase(case):
            _check_drop(case, assignment, ledger)
        case records.Undo(decision):
            _require(decision in ledger.decisions, f"There is no decision {decision!r} to undo.")


def can_dismiss(flag: str, is_missing: bool) -> bool:
    """Not if it keeps the mark out of the gradebook, or a student without a mark would count as done."""
    return flag != "grader-error" and why_undecided([Note(flag, "")], is_missing, adjusted=False) is None


def check_copy(files: dict[str, bytes], submission: Submission, assignment: Assignment) -> None:
    known = list(submission.files) if submission.entry else [assignment.file or "mended.py"]
    _require(bool(files), "The copy has no file.")
    for name in files:
        _require(name in known, f"{submission.id} has no file {name!r}. {suggestion(name, known)}")
    size = sum(map(len, files.values()))
    _require(size <= MAX_MENDED_BYTES, f"The copy is larger than {MAX_MENDED_BYTES // 10**6} MB.")


def _check_repair(
    action: records.AcceptRepair, results: Sequence[SubmissionResult], assignment: Assignment
) -> None:
    _require(0 <= action.penalty <= 1, "The penalty must be from 0% to 100%.")
    if action.files:
        _require(
            len({each.submission.digest for each in results}) == 1, "A mended copy is of one submission."
        )
        check_copy(dict(action.files), results[0].submission, assignment)
    elif without := [each.submission.id for each in results if not each.repair]:
        raise GraderError(f"The grader found no repair for {', '.join(without)}.")


def _check_comment(comment: records.Comment, results: Sequence[SubmissionResult], ledger: Ledger) -> None:
    if comment.saved:
        _require(comment.saved in ledger.saved_comments, "There is no such saved comment.")
    else:
        _require(bool(comment.text.strip()), "The comment is empty.")
    if comment.file or comment.line:
        for submission in (each.submission for each in results):
            line = Source(submission).annotate(comment.file, comment.line, "", "")
            _require(line is not None, f"{submission.id} has no line {comment.line} in {comment.file!r}.")


def _check_drop(case: str, assignment: Assignment, ledger: Ledger) -> None:
    ids = [each.id for each in assignment.cases]
    _require(case in ids, f"No case is called {case!r}. {suggestion(case, ids)}")
    without_cases(assignment, {case, *ledger.dropped})


def without_cases(assignment: Assignment, dropped: set[str] | frozenset[str]) -> Assignment:
    """Each criterion keeps its weight, which its other checks share."""
    if not dropped:
        return assignment
    cases = tuple(each for each in assignment.cases if each.id not in dropped)
    left = replace(assignment, cases=cases, hidden_cases=sum(each.hidden for each in cases))
    for name in assignment.rubric:
        _require(
            bool(left.checks[name] or not assignment.checks[name]),
            f"Without {', '.join(sorted(dropped))}, nobody could earn the marks for {name}. Keep one of its "
            "cases, or change the rubric.",
        )
    return left


def _require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise GraderError(otherwise)
