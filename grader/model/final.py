"""What goes on a student's record: a mark with its working, or the reasons for which there is none yet.

`grader.course.final_mark.final_mark` alone decides which. Whatever shows a mark takes it from here.
"""

from dataclasses import dataclass, field
from fractions import Fraction

from grader.model.notes import NoteKind


@dataclass(frozen=True)
class Adjustment:
    """A change to a mark, which staff, course policy or a broken rule makes."""

    reason: str
    amount: Fraction  # negative for a penalty
    manual: bool = field(default=False, compare=False)  # whether staff gave it, and not a rule


@dataclass(frozen=True)
class FinalMark:
    value: Fraction
    working: tuple[Adjustment, ...] = ()  # the steps from the raw mark to `value`


@dataclass(frozen=True)
class HoldReason:
    kind: NoteKind
    text: str  # the student may read it
    settled_by: str  # what staff have to do; `code` stands between backticks


@dataclass(frozen=True)
class Held:
    reasons: tuple[HoldReason, ...]  # at least one
