"""The decisions of the review app, from all tutors together: which of them stand, and for whom."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace
from fractions import Fraction
from functools import cached_property

from grader.course.decisions import AcceptRepair, Comment, Decision, DropCase, SavedComment, Undo
from grader.course.identities import Identities
from grader.model.notes import Note, NoteKind
from grader.submissions.wording import listed

SOMEONE_ELSES = "unplaced"  # for a digest: the decision is on this very work, but names nobody in the cohort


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

    def among(self, students: Identities) -> "Ledger":
        """With each student under the id that they have now."""
        return Ledger((_placed(each, students) for each in self.decisions.values()), self._notes)

    @cached_property
    def digest(self) -> str | None:
        """None if nothing was ever decided."""
        said = [
            (each.id, each.action.KIND, [str(value) for _, value in sorted(vars(each.action).items())])
            for each in self.decisions.values()
        ]
        return hashlib.sha256(ascii(said).encode()).hexdigest() if said else None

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
        if isinstance(decision.action, Undo) or any(decision in self.standing(each) for each in students):
            return ""
        return "replaced"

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
    def ever_saved(self) -> frozenset[str]:
        """The keys of the saved comments, even of those that were withdrawn."""
        return frozenset(
            each.action.key for each in self.about(None) if isinstance(each.action, SavedComment)
        )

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
            notes.append(Note(NoteKind.CASES_DROPPED, text, needs_human=False))
        known = {None, *students}
        if gone := sorted(
            str(each) for each in self._by_student if each not in known and self.standing(each)
        ):
            text = (
                f"There are decisions for {listed(gone)}, who are not in the cohort under any id. If they "
                "should be, check the download and the roster."
            )
            notes.append(Note(NoteKind.DECISIONS_UNPLACED, text))
        return notes


def _placed(decision: Decision, students: Identities) -> Decision:
    digests: dict[str, str] = {}
    for name, digest in decision.students.items():
        if found := students.find(name, digest, decision.identifiers.get(name, {})):
            digests |= dict.fromkeys(found, digest)
        elif (author := students.sole_author(digest)) and author not in decision.students:
            digests.setdefault(author, SOMEONE_ELSES)
        else:
            digests[name] = digest
    return decision if digests == decision.students else replace(decision, students=digests)
