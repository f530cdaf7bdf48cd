"""Refusing a decision that could not be carried out, before it is saved."""

from collections.abc import Sequence

from grader.course.assessment import copy_name, why_not_dropped
from grader.course.decisions import actions as decisions
from grader.course.decisions.actions import Action
from grader.course.decisions.ledger import Ledger
from grader.course.final_mark import ALWAYS_HELD
from grader.course.policy import MAX_COPY_BYTES
from grader.feedback.student_code import StudentCode
from grader.model.assignment import Assignment
from grader.model.errors import GraderError, suggestion
from grader.model.notes import UNSEEN_WORK
from grader.model.results import SubmissionResult, format_mark
from grader.model.submission import Submission

MAX_TEXT = 10_000  # characters


def check(
    action: Action, results: Sequence[SubmissionResult], assignment: Assignment, ledger: Ledger
) -> None:
    """`results` are those of the students whom it names."""
    if isinstance(action, decisions.FOR_THE_CLASS):
        _require(not results, "This decision is for the whole class, and names no student.")
    elif not isinstance(action, decisions.Undo):
        _require(bool(results), "Name at least one student.")
    texts = (value for value in vars(action).values() if isinstance(value, str))
    _require(all(len(text) <= MAX_TEXT for text in texts), f"A text may have {MAX_TEXT:,} characters.")
    top = format_mark(assignment.max_score)
    match action:
        case decisions.GiveMark(criterion, marks):
            _require(criterion in assignment.by_tutor, f"{criterion!r} is not a tutor's criterion.")
            weight = assignment.rubric[criterion]
            _require(
                0 <= marks <= weight, f"The mark for {criterion} must be from 0 to {format_mark(weight)}."
            )
        case decisions.AcceptRepair():
            _check_repair(action, results, assignment)
        case decisions.Comment():
            _check_comment(action, results, ledger)
            _check_item(action, results, assignment, ledger)
        case decisions.Adjust(marks, reason):
            _require(bool(reason.strip()), "An adjustment needs a reason. The student sees it.")
            _require(abs(marks) <= assignment.max_score, f"An adjustment cannot be larger than {top}.")
        case decisions.Dismiss(flag):
            may_go = all(can_dismiss(flag, each.submission.entry is None) for each in results)
            _require(may_go, "There is no mark until that is resolved, so the flag must stay.")
        case decisions.SavedComment(text, deduction):
            _require(bool(text.strip()), "The comment is empty.")
            criterion = action.criterion
            _require(criterion in ("", *assignment.by_tutor), f"{criterion!r} is not a tutor's criterion.")
            most = assignment.rubric.get(criterion, assignment.max_score)
            _require(0 <= deduction <= most, f"A deduction must be from 0 to {format_mark(most)}.")
            is_held = action.deleted and ledger.holders.get(action.key)
            _require(not is_held, "Some students have that comment. Remove it from their work first.")
        case decisions.DropCase(case):
            ids = [each.id for each in assignment.cases]
            _require(case in ids, f"No case is called {case!r}. {suggestion(case, ids)}")
        case decisions.Undo(decision):
            _require(decision in ledger.decisions, f"There is no decision {decision!r} to undo.")


def can_dismiss(flag: str, is_missing: bool) -> bool:
    """Not if it keeps the mark out of the gradebook, or a student without a mark would count as done."""
    return flag not in ALWAYS_HELD and not (is_missing and flag in UNSEEN_WORK)


def check_copy(files: dict[str, bytes], submission: Submission, assignment: Assignment) -> None:
    known = list(submission.files) if submission.entry else [copy_name(assignment)]
    _require(bool(files), "The copy has no file.")
    for name in files:
        _require(name in known, f"{submission.id} has no file {name!r}. {suggestion(name, known)}")
    size = sum(map(len, files.values()))
    _require(size <= MAX_COPY_BYTES, f"The copy is larger than {MAX_COPY_BYTES // 10**6} MB.")


def _check_repair(
    action: decisions.AcceptRepair, results: Sequence[SubmissionResult], assignment: Assignment
) -> None:
    _require(0 <= action.penalty <= 1, "The penalty must be from 0% to 100%.")
    if action.files:
        _require(
            len({each.submission.digest for each in results}) == 1, "An edited copy is of one submission."
        )
        check_copy(dict(action.files), results[0].submission, assignment)
    elif without := [
        each.submission.id for each in results if not (each.located if action.logic else each.repair)
    ]:
        raise GraderError(f"The grader found no repair for {', '.join(without)}.")


def _check_comment(comment: decisions.Comment, results: Sequence[SubmissionResult], ledger: Ledger) -> None:
    if comment.saved:
        _require(comment.saved in ledger.saved_comments, "There is no such saved comment.")
    else:
        _require(bool(comment.text.strip()), "The comment is empty.")
    if comment.file or comment.line:
        for submission in (each.submission for each in results):
            line = StudentCode(submission).annotate(comment.file, comment.line, "", "")
            _require(line is not None, f"{submission.id} has no line {comment.line} in {comment.file!r}.")


def _check_item(
    comment: decisions.Comment, results: Sequence[SubmissionResult], assignment: Assignment, ledger: Ledger
) -> None:
    """An item takes the place of a typed mark, so a deduction could otherwise raise it."""
    if (criterion := ledger.criterion_of(comment)) not in assignment.rubric:
        return
    left = assignment.rubric[criterion] - ledger.saved_comments[comment.saved][0].deduction
    for work in (each.submission for each in results):
        for earlier in ledger.standing(work.id):
            mark = earlier.action
            if isinstance(mark, decisions.GiveMark) and not earlier.is_from_a_file:
                _require(
                    mark.criterion != criterion or not earlier.is_current(work) or left <= mark.marks,
                    f"This item would raise {criterion} from the typed {format_mark(mark.marks)} to "
                    f"{format_mark(left)}. To mark by items, choose 'Nothing to deduct' first.",
                )


def check_drops(assignment: Assignment, before: Ledger, after: Ledger) -> None:
    """An undo can drop a case again. To bring one back is always allowed."""
    if after.dropped - before.dropped and (why := why_not_dropped(assignment, after.dropped)):
        raise GraderError(f"{why} Keep one of those cases, or change the library.")


def _require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise GraderError(otherwise)
