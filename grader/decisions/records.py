"""What staff can decide. A decision is never changed: a later one replaces it or undoes it."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction


def new_id() -> str:
    return os.urandom(8).hex()


@dataclass(frozen=True)
class AcceptRepair:
    penalty: Fraction = Fraction()  # a share of the repaired mark, from 0 to 1
    reason: str = ""
    files: Mapping[str, bytes] = field(default_factory=dict)  # a mended copy; none for the grader's repair


@dataclass(frozen=True)
class RefuseRepair:
    reason: str = ""


@dataclass(frozen=True)
class GiveMark:
    criterion: str
    marks: Fraction


@dataclass(frozen=True)
class Comment:
    """On a line or, with no file, on the whole work. It has its own text, or that of a saved comment."""

    text: str = ""
    file: str = ""
    line: int = 0
    saved: str = ""  # the key of a SavedComment


@dataclass(frozen=True)
class Adjust:
    marks: Fraction
    reason: str


@dataclass(frozen=True)
class Dismiss:
    """A tutor has looked, so this reason no longer keeps the student at the head of the queue."""

    flag: str  # the kind of reason for which the work needs a human


@dataclass(frozen=True)
class SavedComment:
    """A comment to reuse. Deciding one with the same key changes it for everyone who has it."""

    text: str
    deduction: Fraction = Fraction()  # once for each student, however many lines have the comment
    key: str = field(default_factory=new_id)


@dataclass(frozen=True)
class DropCase:
    case: str
    reason: str = ""


@dataclass(frozen=True)
class Undo:
    decision: str  # its id. To undo an Undo brings the decision back.


Action = AcceptRepair | RefuseRepair | GiveMark | Comment | Adjust | Dismiss | SavedComment | DropCase | Undo
FOR_THE_CLASS = (SavedComment, DropCase)


@dataclass(frozen=True)
class Decision:
    id: str
    by: str
    at: str  # in ISO 8601. It is only shown: clocks differ, so it never settles a conflict.
    action: Action
    students: Mapping[str, str] = field(default_factory=dict)  # id -> the digest of their submission
    replaces: tuple[str, ...] = ()  # the earlier answers to the same question that its author had seen


def question(action: Action) -> str | None:
    """What an action answers, if that can have only one answer. Others add up."""
    if isinstance(action, AcceptRepair | RefuseRepair):
        return "repair"
    if isinstance(action, GiveMark):
        return f"mark {action.criterion}"
    if isinstance(action, SavedComment):
        return f"comment {action.key}"
    return None
