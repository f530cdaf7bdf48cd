"""The final mark as the manual states it, for one small class. It shares no code with the grader."""

from dataclasses import dataclass, field
from fractions import Fraction
from itertools import product

HELD = None
MAXIMUM = 10
# Each program, with what it earns on the cases as it is, and after the grader's repair.
PROGRAMS = {
    "right": ("def solve(n):\n    return 2 * n\n", 8, None),
    "half": ("def solve(n):\n    return {1: 2, 2: 4}.get(n, 0)\n", 4, None),
    "slip": ("def solve(n)\n    return 2 * n\n", 0, 8),
}
ADJUSTMENTS = {"Appeal upheld": Fraction(1), "Untidy": Fraction(-3, 4)}
DEDUCTIONS = {"Too long": Fraction(1, 2)}
REFUSED = "refused"


@dataclass(frozen=True)
class Work:
    program: str
    version: int
    late: bool = False  # by two started days, at 1 mark each


@dataclass
class Word:
    """Something that staff said of one student's work, by any route."""

    student: str
    kind: str  # mark, repair, adjust or comment
    value: object
    # The versions of the work that it may be for. A run that is stopped may or may not have noted one.
    versions: set = field(default_factory=set)
    id: str = ""
    tutor: str = ""
    replaces: frozenset = frozenset()

    @property
    def question(self):
        return self.student, self.kind, self.value if self.kind in ("adjust", "comment") else None


@dataclass
class Inputs:
    """What one `grade` is given."""

    work: dict
    words: list  # in the policy and the sheet
    repair_penalty: Fraction | None = None  # if the policy accepts repairs for everyone
    timed: frozenset = frozenset()  # the students whose time the policy gives
    roster: bool = False


def standing(decisions, undone):
    made = [each for each in decisions if each.id not in undone]
    return [each for each in made if not any(each.id in other.replaces for other in made)]


def marks(inputs, decisions):
    """For each student, the set of answers that are right. It has one member, unless a stop left doubt."""
    words = [*inputs.words, *decisions]
    return {
        student: _answers(student, work, [each for each in words if each.student == student], inputs)
        for student, work in inputs.work.items()
    }


def _answers(student, work, words, inputs):
    answers = set()
    for counts in product(*({version == work.version for version in each.versions} for each in words)):
        current = [each for each, is_current in zip(words, counts, strict=True) if is_current]
        is_settled = {each.question for each in words} == {each.question for each in current}
        answers.add(_mark(student, work, current, inputs) if is_settled else HELD)
    return answers


def _mark(student, work, words, inputs):
    def said(kind):
        return {each.value for each in words if each.kind == kind}

    if len(said("mark")) != 1 or len(said("repair")) > 1 or (work.late and student not in inputs.timed):
        return HELD
    _, raw, repaired = PROGRAMS[work.program]
    [style] = said("mark")
    [penalty] = said("repair") or [inputs.repair_penalty]
    mark = raw + style
    if repaired and penalty not in (None, REFUSED):
        mark = max(mark, (repaired + style) * (1 - penalty))
    if work.late:
        mark = max(mark - 2, 0)
    mark += sum(ADJUSTMENTS[each] for each in said("adjust")) - sum(
        DEDUCTIONS[each] for each in said("comment")
    )
    return Fraction(int(min(max(mark, 0), MAXIMUM) * 100 + Fraction(1, 2)), 100)
