"""What all the decisions on one student come to. The rules are the same whichever route each came by.

1. A decision is for one version of the work. On any other it holds the mark, until it is removed or its
   question is answered for the present version.
2. The same answer to a question counts once, however often it is given.
3. Answers to one question that differ hold the mark, and none of them counts.
4. The items given for a criterion are together one answer to the question of its mark.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TypeVar

from grader.course.decisions.actions import (
    AcceptRepair,
    Action,
    Adjust,
    Comment,
    Decision,
    Dismiss,
    GiveMark,
    RefuseRepair,
    SavedComment,
)
from grader.course.decisions.ledger import SOMEONE_ELSES, Ledger
from grader.model.assignment import Assignment, RubricItem
from grader.model.notes import Note, NoteKind
from grader.model.results import format_mark
from grader.model.submission import Submission
from grader.model.text import clipped, listed

A = TypeVar("A")


@dataclass(frozen=True)
class Agreement:
    counting: tuple[Decision, ...] = ()  # one for each question, with saved comments written out
    disputed: tuple[str, ...] = ()  # questions
    out_of_date: tuple[Decision, ...] = ()
    obstacles: tuple[Note, ...] = ()  # each holds the mark
    items: tuple[RubricItem, ...] = ()

    def actions(self, kind: type[A]) -> list[A]:
        return [each.action for each in self.counting if isinstance(each.action, kind)]


def agree(
    assignment: Assignment, submission: Submission, from_files: Iterable[Decision], ledger: Ledger
) -> Agreement:
    decisions = [*from_files, *ledger.standing(submission.id)]
    decisions = [each for each in decisions if _applies(each, assignment, submission, ledger)]
    current = [each for each in decisions if each.is_current(submission)]
    items, marks = _from_items(current, assignment, ledger)
    answered = {each.action.question for each in (*current, *marks)}
    out_of_date = [
        each
        for each in decisions
        # A dismissed flag just comes back. Work that could not be read is not known to have changed.
        if not (each.action.question in answered or isinstance(each.action, Dismiss) or submission.fault)
    ]
    obstacles = [*_changed_work(out_of_date, submission), *_open_comments(current, ledger)]
    answers = defaultdict[str, list[Decision]](list)
    for decision in (*current, *marks):
        for each in _written_out(decision, ledger):
            answers[each.action.question].append(each)
    counting, disputed = [], []
    for question, given in answers.items():
        if conflict := _conflict(given, assignment):
            disputed.append(question)
            obstacles.append(conflict)
        else:
            counting.append(max(given, key=lambda each: _has_its_edit(each.action, submission)))
    return Agreement(tuple(counting), tuple(disputed), tuple(out_of_date), tuple(obstacles), items)


def _from_items(
    decisions: Sequence[Decision], assignment: Assignment, ledger: Ledger
) -> tuple[tuple[RubricItem, ...], list[Decision]]:
    """The items that were given, each once, and the mark that they make for each criterion."""
    uses = {each.action.saved: each for each in decisions if isinstance(each.action, Comment)}
    items, marks = list[RubricItem](), []
    for name in assignment.by_tutor if uses else ():
        if given := [each for each in ledger.items_of(name) if each.key in uses]:
            items += (RubricItem(name, each.text, each.deduction) for each in given)
            mark = max(assignment.rubric[name] - sum(each.deduction for each in given), Fraction())
            marks.append(replace(uses[given[-1].key], action=GiveMark(name, mark)))
    return tuple(items), marks


def _applies(decision: Decision, assignment: Assignment, submission: Submission, ledger: Ledger) -> bool:
    action = decision.action
    if isinstance(action, GiveMark):
        # A mark for many at once is for their work, so it passes over anyone who has none.
        is_passed_over = len(decision.students) > 1 and submission.entry is None
        return action.criterion in assignment.by_tutor and not is_passed_over
    if isinstance(action, Comment) and not action.text and action.saved in ledger.ever_saved:
        return action.saved in ledger.saved_comments  # or else it was withdrawn
    return True


def _has_its_edit(action: Action, submission: Submission) -> bool:
    return isinstance(action, AcceptRepair) and bool(action.edit_of(submission.digest))


def _changed_work(decisions: Sequence[Decision], submission: Submission) -> Iterator[Note]:
    def said(unplaced: bool) -> str:
        chosen = (each for each in decisions if (each.students[submission.id] == SOMEONE_ELSES) == unplaced)
        names = list(dict.fromkeys(f"{_subject(each.action)} ({each.by})" for each in chosen))
        return listed(names) if names else ""

    if names := said(unplaced=False):
        now = f"It is now submission {submission.digest[:12]}."
        yield Note(NoteKind.OUT_OF_DATE, f"The work has changed since staff decided on {names}. {now}")
    if names := said(unplaced=True):
        text = f"Staff decided on {names} for these very files, but under an id that nobody has now."
        yield Note(NoteKind.DECISIONS_UNPLACED, text)


def _open_comments(decisions: Sequence[Decision], ledger: Ledger) -> Iterator[Note]:
    used = {each.action.saved: each.by for each in decisions if isinstance(each.action, Comment)}
    for key, by in used.items():
        versions = ledger.saved_comments.get(key, [])
        if key and key not in ledger.ever_saved:
            text = f"{by} used a saved comment whose text and deduction have not arrived."
            yield Note(NoteKind.DECISION_MISSING, text)
        elif len(versions) > 1:
            said = "; ".join(map(_answer, versions))
            yield Note(NoteKind.CONFLICT, f"Staff have yet to agree on a comment: {said}.")


def _written_out(decision: Decision, ledger: Ledger) -> Iterator[Decision]:
    """A saved comment is a comment and an adjustment, so its deduction follows the rules of those."""
    action = decision.action
    if not isinstance(action, Comment) or not action.saved:
        yield decision
        return
    versions = ledger.saved_comments.get(action.saved, [])
    is_item = bool(versions and versions[0].criterion)
    if is_item and not action.file:
        return  # it is shown under its criterion
    if text := f"{versions[0].text if versions else ''} {action.text}".strip():
        yield replace(decision, action=replace(action, text=text, saved=""))
    if len(versions) == 1 and versions[0].deduction and not is_item:
        yield replace(decision, action=Adjust(-versions[0].deduction, versions[0].text))


def _conflict(given: Sequence[Decision], assignment: Assignment) -> Note | None:
    first = given[0].action
    subject, is_sound = _subject(first), all(each.action == first for each in given)
    if isinstance(first, GiveMark):  # one alone is too high if the rubric has changed since
        weight = assignment.rubric[first.criterion]
        subject, is_sound = f"{subject}, out of {format_mark(weight)}", is_sound and first.marks <= weight
    if is_sound:
        return None
    said = "; ".join(dict.fromkeys(f"{_answer(each.action)} ({each.by})" for each in given))
    return Note(NoteKind.CONFLICT, f"Staff have yet to agree on {subject}: {said}.")


def _subject(action: Action) -> str:
    match action:
        case GiveMark(criterion):
            return f"the mark for {criterion}"
        case Adjust(_, reason):
            return f"the adjustment “{clipped(reason, 60, '…')}”"
        case AcceptRepair() | RefuseRepair():
            return "a repair"
        case _:
            return "a comment"


def _answer(action: Action) -> str:
    match action:
        case GiveMark(_, marks) | Adjust(marks):
            return format_mark(marks)
        case AcceptRepair(penalty):
            return f"{action.what} at a penalty of {format_mark(penalty * 100)}%"
        case SavedComment(text, deduction):
            return f"{text!r}, costing {format_mark(deduction)}"
        case _:
            return "refused"
