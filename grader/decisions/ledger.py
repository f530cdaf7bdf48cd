"""All tutors' decisions together: which of them stand, and what they come to for one student."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from fractions import Fraction
from functools import cached_property

from grader.course.rulings import GivenMark, RepairChoice, Rulings
from grader.decisions.records import (
    AcceptRepair,
    Adjust,
    Comment,
    Decision,
    Dismiss,
    DropCase,
    GiveMark,
    RefuseRepair,
    SavedComment,
    Undo,
    question,
)
from grader.feedback.source import Source
from grader.intake.wording import listed
from grader.model.results import Adjustment, format_mark
from grader.model.submission import CONFLICT, Note, Submission


class Ledger:
    def __init__(self, decisions: Iterable[Decision], notes: Iterable[Note] = ()) -> None:
        """`notes` say what could not be read."""
        self.decisions = {each.id: each for each in sorted(decisions, key=lambda each: (each.at, each.id))}
        self._notes = tuple(notes)
        self._undos = defaultdict[str, list[Decision]](list)  # by the id of what they undo
        self._by_student = defaultdict[str | None, list[Decision]](list)  # under None, those for the class
        for decision in self.decisions.values():
            if isinstance(decision.action, Undo):
                self._undos[decision.action.decision].append(decision)
                continue
            for student in decision.students or [None]:
                self._by_student[student].append(decision)

    def with_added(self, decisions: Iterable[Decision]) -> "Ledger":
        return Ledger([*self.decisions.values(), *decisions], self._notes)

    @cached_property
    def digest(self) -> str | None:
        """None if nothing was ever decided."""
        if not self.decisions:
            return None
        return hashlib.sha256(ascii(list(self.decisions.values())).encode()).hexdigest()

    def about(self, student: str | None) -> list[Decision]:
        """Every decision on a student, or with None on the class, whether or not it stands."""
        return self._by_student.get(student, [])

    def standing(self, student: str | None) -> list[Decision]:
        """Those of them that are neither undone nor replaced, oldest first."""
        kept = [each for each in self.about(student) if not self.is_undone(each, student)]
        replaced = {earlier for each in kept for earlier in each.replaces}
        return [each for each in kept if each.id not in replaced]

    def is_undone(self, decision: Decision, student: str | None) -> bool:
        undos = self._undos.get(decision.id, ())
        for_them = (each for each in undos if not each.students or student in each.students)
        return any(not self.is_undone(undo, student) for undo in for_them)

    def fate(self, decision: Decision) -> str:
        """Why it stands for nobody: "undone" or "replaced". Empty if it stands."""
        students: Collection[str | None] = decision.students or [None]
        if all(self.is_undone(decision, each) for each in students):
            return "undone"
        if question(decision.action) and not any(decision in self.standing(each) for each in students):
            return "replaced"
        return ""

    @cached_property
    def saved_comments(self) -> dict[str, list[SavedComment]]:
        """The versions that stand, by key. More than one is a conflict."""
        versions = defaultdict[str, list[SavedComment]](list)
        for decision in self.standing(None):
            action = decision.action
            if isinstance(action, SavedComment) and action not in versions[action.key]:
                versions[action.key].append(action)
        return dict(versions)

    @cached_property
    def dropped(self) -> frozenset[str]:
        """The ids of the cases that count for nobody."""
        actions = (each.action for each in self.standing(None))
        return frozenset(action.case for action in actions if isinstance(action, DropCase))

    @cached_property
    def holders(self) -> dict[str, set[str]]:
        """The students who have each saved comment, by its key."""
        found: dict[str, set[str]] = {key: set() for key in self.saved_comments}
        for decision in self.decisions.values():
            if isinstance(decision.action, Comment) and decision.action.saved in found:
                kept = (each for each in decision.students if not self.is_undone(decision, each))
                found[decision.action.saved].update(kept)
        return found

    @cached_property
    def last_penalty(self) -> Fraction:
        """For a repair. It is offered for the next one, so that the class is treated alike."""
        actions = (each.action for each in reversed(self.decisions.values()))
        return next((each.penalty for each in actions if isinstance(each, AcceptRepair)), Fraction())

    def dismissed(self, student: str, digest: str) -> set[str]:
        """The flags that a tutor has looked into, on this version of the work."""
        current = (each.action for each in self.standing(student) if each.students[student] == digest)
        return {action.flag for action in current if isinstance(action, Dismiss)}

    def touched_by(self, decision: Decision, everyone: Collection[str]) -> set[str]:
        """The students whose reports may depend on it."""
        action = decision.action
        if isinstance(action, Undo):
            undone = self.decisions.get(action.decision)
            return self.touched_by(undone, everyone) if undone else set()
        if isinstance(action, DropCase):
            return set(everyone)
        uses = [decision]
        if isinstance(action, SavedComment):
            uses = [
                each
                for each in self.decisions.values()
                if isinstance(each.action, Comment) and each.action.saved == action.key
            ]
        return {student for each in uses for student in each.students if student in everyone}

    def notes(self, students: Collection[str]) -> list[Note]:
        """For staff, about the cohort as a whole."""
        notes = list(self._notes)
        if self.dropped:
            text = f"Staff dropped these cases for the whole class: {listed(sorted(self.dropped), most=30)}."
            notes.append(Note("cases-dropped", text, needs_human=False))
        known = {None, *students}
        if gone := sorted(
            str(each) for each in self._by_student if each not in known and self.standing(each)
        ):
            text = (
                f"There are decisions for {listed(gone)}, but no student has such an id now, so they do not "
                "count. Grade with the roster that was used when they were made."
            )
            notes.append(Note("decisions-unplaced", text))
        return notes

    def rulings(self, submission: Submission) -> Rulings:
        standing = self.standing(submission.id)
        current = [each for each in standing if each.students[submission.id] == submission.digest]
        rulings = sum(map(_ruling, current), self._comments(submission, current))
        if lapsed := sorted({each.by for each in standing if each not in current}):
            text = f"What {listed(lapsed)} decided on an earlier version of this submission has lapsed."
            rulings += Rulings(notes=(Note("decision-lapsed", text),))
        return rulings

    def _comments(self, submission: Submission, decisions: Sequence[Decision]) -> Rulings:
        rulings, used = Rulings(), {}
        for decision in decisions:
            comment = decision.action
            if not isinstance(comment, Comment):
                continue
            text = comment.text
            if versions := self.saved_comments.get(comment.saved):
                used[comment.saved] = versions
                text = f"{versions[0].text} {text}".strip()
            line = Source(submission).annotate(comment.file, comment.line, text, decision.by)
            if text and line:
                rulings += Rulings(annotations=(line,))
            elif text:
                rulings += Rulings(comments=(text,))
        return sum(map(_deduction, used.values()), rulings)


def _ruling(decision: Decision) -> Rulings:
    action, by = decision.action, decision.by
    if isinstance(action, GiveMark):
        return Rulings(marks=(GivenMark(action.criterion, action.marks, by),))
    if isinstance(action, AcceptRepair):
        return Rulings(repairs=(RepairChoice(True, action.penalty, action.files, action.reason, by),))
    if isinstance(action, RefuseRepair):
        return Rulings(repairs=(RepairChoice(False, reason=action.reason, source=by),))
    if isinstance(action, Adjust):
        return Rulings(adjustments=(Adjustment(action.reason, action.marks, manual=True),))
    return Rulings()


def _deduction(versions: Sequence[SavedComment]) -> Rulings:
    first = versions[0]
    if len(versions) > 1:
        said = "; ".join(f"{each.text!r}, costing {format_mark(each.deduction)}" for each in versions)
        return Rulings(notes=(Note(CONFLICT, f"Staff have yet to agree on a comment: {said}."),))
    return Rulings(adjustments=(Adjustment(first.text, -first.deduction),) if first.deduction else ())
