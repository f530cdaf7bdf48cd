"""A few mechanical edits that were run, and earned marks."""

from dataclasses import dataclass
from fractions import Fraction

from grader.model.rules import RuleResult
from grader.model.submission import Submission
from grader.model.text import counted

MAX_LINES_NAMED = 6


@dataclass(frozen=True)
class RepairEdit:
    """One slip, mended wherever it occurs."""

    kind: str  # a stable name for programs, such as "demo-code"
    text: str  # a plain sentence that says what to do; it may quote the student's source
    file: str  # a key of `Submission.files`
    lines: tuple[int, ...]  # in the file as it was handed in

    @property
    def place(self) -> str:
        """Such as "lab.py, lines 3 and 9"."""
        first, last = self.lines[0], self.lines[-1]
        if len(self.lines) == 1:
            return f"{self.file}, line {first}"
        if len(self.lines) > 2 and last - first + 1 == len(self.lines):
            return f"{self.file}, lines {first} to {last}"
        if len(self.lines) > MAX_LINES_NAMED:
            return f"{self.file}, {counted(len(self.lines), 'line')} from {first} to {last}"
        return f"{self.file}, lines {', '.join(map(str, self.lines[:-1]))} and {last}"


@dataclass(frozen=True)
class Repair:
    """A student may see all of it. Hidden cases had a part only in `score`, `gain` and `cut_short`."""

    submission: Submission  # with the edits made
    edits: tuple[RepairEdit, ...]
    diff: str  # unified, as text
    score: Fraction  # the raw mark of the edited program, on the same cases as the student's own
    gain: Fraction  # over the student's own raw mark; always more than 0
    mended: tuple[str, ...] = ()  # the ids of the public cases that pass only with the edits
    cut_short: bool = False  # timeouts left some cases not run, so it may earn more
    rules: tuple[RuleResult, ...] = ()  # as the edited program keeps them
    forfeited: Fraction = Fraction()  # what those that it breaks have taken off `score`
