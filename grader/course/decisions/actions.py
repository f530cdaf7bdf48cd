"""What staff can decide, whether they say it in the policy, in a tutor's sheet or in the review app.

A decision is never changed: a later one replaces it or undoes it. Each action answers one `question`. Equal
answers count once, and answers that differ hold the mark, so a field that changes no mark is not compared.
"""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from hashlib import sha256
from typing import ClassVar

from grader.course.roster.people import words_of
from grader.model.assignment import RubricItem
from grader.model.submission import Submission


def new_id() -> str:
    return os.urandom(8).hex()


@dataclass(frozen=True)
class AcceptRepair:
    KIND: ClassVar[str] = "accept-repair"

    penalty: Fraction = Fraction()  # a share of the repaired mark, from 0 to 1
    reason: str = field(default="", compare=False)
    files: Mapping[str, bytes] = field(default_factory=dict)  # as staff edited them; none for the grader's
    # The grader's own edit as staff saw it: the files that it changed, by the digest of the work.
    edits: Mapping[str, Mapping[str, bytes]] = field(default_factory=dict, compare=False)
    logic: bool = False  # whether that edit is the grader's change of logic, with any repair

    @property
    def question(self) -> str:
        return "repair"

    @property
    def what(self) -> str:
        return (
            "an edited copy" if self.files else "the change of logic" if self.logic else "the grader's repair"
        )

    def edit_of(self, digest: str) -> Mapping[str, bytes]:
        """Empty where it is left to the grader's search, as in the policy."""
        return self.files or self.edits.get(digest, {})


@dataclass(frozen=True)
class RefuseRepair:
    KIND: ClassVar[str] = "refuse-repair"

    reason: str = field(default="", compare=False)

    @property
    def question(self) -> str:
        return "repair"


@dataclass(frozen=True)
class GiveMark:
    KIND: ClassVar[str] = "mark"

    criterion: str
    marks: Fraction

    @property
    def question(self) -> str:
        return f"mark {self.criterion}"


@dataclass(frozen=True)
class Comment:
    """On a line or, with no file, on the whole work. It has its own text, or that of a saved comment."""

    KIND: ClassVar[str] = "comment"

    text: str = ""
    file: str = ""
    line: int = 0
    saved: str = ""  # the key of a SavedComment

    @property
    def question(self) -> str:
        return f"comment {(self.file, self.line, self.saved, self.text)!a}"


@dataclass(frozen=True)
class Adjust:
    KIND: ClassVar[str] = "adjust"

    marks: Fraction
    reason: str = field(compare=False)

    @property
    def question(self) -> str:
        """One reason earns one adjustment, however it is spaced, punctuated or capitalised."""
        return f"adjust {' '.join(words_of(self.reason)) or self.reason}"


@dataclass(frozen=True)
class Dismiss:
    """Staff have looked, so the student is no longer listed for this reason."""

    KIND: ClassVar[str] = "dismiss"

    flag: str  # the kind of reason for which the work needs a human

    @property
    def question(self) -> str:
        return f"dismiss {self.flag}"


@dataclass(frozen=True)
class SavedComment:
    """A comment to reuse. Deciding one with the same key changes it for everyone who has it.

    With a criterion it is a rubric item, and its deduction comes off that. Otherwise it comes off the total.
    """

    KIND: ClassVar[str] = "saved-comment"

    text: str
    deduction: Fraction = Fraction()  # once for each student, however many lines have the comment
    key: str = field(default_factory=new_id)
    criterion: str = ""
    deleted: bool = False

    @classmethod
    def of(cls, item: RubricItem) -> "SavedComment":
        """Every tutor's copy of the library gives it the same key."""
        key = sha256(ascii((item.criterion, item.text)).encode()).hexdigest()[:16]
        return cls(item.text, item.deduction, key, item.criterion)

    @property
    def question(self) -> str:
        return f"save {self.key}"


@dataclass(frozen=True)
class DropCase:
    KIND: ClassVar[str] = "drop-case"

    case: str
    reason: str = field(default="", compare=False)

    @property
    def question(self) -> str:
        return f"drop {self.case}"


@dataclass(frozen=True)
class Undo:
    KIND: ClassVar[str] = "undo"

    decision: str  # its id. To undo an Undo brings the decision back.

    @property
    def question(self) -> str:
        return f"undo {self.decision}"


Action = AcceptRepair | RefuseRepair | GiveMark | Comment | Adjust | Dismiss | SavedComment | DropCase | Undo
FOR_THE_CLASS = (SavedComment, DropCase)


@dataclass(frozen=True)
class Decision:
    id: str
    by: str  # a tutor's name, or a place in a file such as "monday.csv:4"
    at: str  # in ISO 8601; empty in a file. It is only shown: clocks differ, so it never resolves a conflict.
    action: Action
    students: Mapping[str, str] = field(default_factory=dict)  # id -> the digest of the work that it is for
    replaces: tuple[str, ...] = ()  # the earlier answers to the same question that its author had seen
    identifiers: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # of each student, by kind

    def is_current(self, submission: Submission) -> bool:
        """Whether it is for that student's work as it now stands."""
        return self.students.get(submission.id) == submission.digest

    @property
    def is_from_a_file(self) -> bool:
        """Whether it stands in the policy or a sheet, and so is changed only there."""
        return not self.at

    @property
    def author(self) -> str:
        """The tutor, or the name of the file."""
        return self.by.rpartition(":")[0] if self.is_from_a_file else self.by
