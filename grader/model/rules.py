"""Rules on the source: what they ask, what was found, and what follows."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

ConstructKind = Literal["imports", "calls", "loops", "recursion"]


@dataclass(frozen=True)
class Construct:
    kind: ConstructKind
    name: str = ""  # of the module, the function or the kind of loop; empty for any loop or recursion
    within: str = ""  # a function, with all that it calls; empty for the whole program


@dataclass(frozen=True)
class Cost:
    amount: Fraction
    is_share: bool  # of the raw mark, or else a number of marks

    def of(self, mark: Fraction) -> Fraction:
        return self.amount * mark if self.is_share else self.amount

    def __str__(self) -> str:
        return f"{float(self.amount * 100):g}%" if self.is_share else f"{float(self.amount):g}"


@dataclass(frozen=True)
class Rule:
    """It has either `marks` or `costs`."""

    require: tuple[Construct, ...] = ()  # all of these
    forbid: tuple[Construct, ...] = ()  # none of these
    marks: str | None = None  # the criterion of which it is one check
    costs: Cost | None = None
    hint: str = ""  # told to a student who breaks it

    @property
    def constructs(self) -> tuple[Construct, ...]:
        return self.require + self.forbid


@dataclass(frozen=True)
class Place:
    file: str  # a key of `Submission.files`
    line: int
    sure: bool = True  # False if it may be the student's own function or module of that name


@dataclass(frozen=True)
class Finding:
    """What the source has of one construct."""

    places: tuple[Place, ...]  # the first few
    defined: bool  # whether the function that it is sought in exists
    empty: bool  # whether that function, or else what the assignment asks for, is only a stub
    home: Place | None  # where that begins


@dataclass(frozen=True)
class Sighting:
    """What a watched run of one case showed of one construct."""

    places: tuple[Place, ...]  # where it was used, or stands in a module or function that was seen to run
    entered: bool  # whether the function that it is sought in was called, or else any function
    whole: bool  # whether the run was watched to its end


@dataclass(frozen=True)
class Fault:
    text: str  # a sentence, with `code` between backticks
    place: Place | None


@dataclass(frozen=True)
class RuleResult:
    rule: Rule
    title: str  # the rule in words, such as "Do not import `heapq`"
    kept: bool
    faults: tuple[Fault, ...] = ()  # none if it was kept, or there was no work to read


def rule_id(number: int) -> str:
    """What other programs call the assignment's rule of this number, counted from 1."""
    return f"rule-{number}"
