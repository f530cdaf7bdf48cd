"""Verdicts, credit, repairs and marks. Marks are exact fractions, rounded only for display."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from fractions import Fraction
from math import floor
from typing import Literal

from grader.model.assignment import Answer, Case, RubricItem, Step
from grader.model.final import Adjustment, FinalMark, Held, HoldReason
from grader.model.mismatch import Mismatch
from grader.model.notes import Note, NoteKind
from grader.model.observation import Observation, Outcome, Raised
from grader.model.rules import RuleResult
from grader.model.submission import Submission
from grader.model.text import counted

MAX_LINES_NAMED = 6


@dataclass(frozen=True)
class Annotation:
    file: str  # a key of `Submission.files`
    line: int  # from 1; a line that the file has
    text: str  # the remark, which may quote the student; empty for a call that leads to the next annotation
    author: str  # who or what made it, such as "run"
    code: str = ""  # the line itself, without its indentation; clipped if very long
    function: str = ""  # in which it stands, if that is known
    repeats: int = 1  # how many times running it stands in a stack
    cell: str = ""  # in a notebook, such as "cell 7, line 2"

    @property
    def place(self) -> str:
        return self.cell or f"{self.file}, line {self.line}"


@dataclass(frozen=True)
class Credit:
    """So many checks earned, of so many. A check can be earned in part."""

    criterion: str
    earned: Fraction | int
    possible: Fraction | int
    origin: str  # what gave it, such as "cases"
    all_or_nothing: bool = False  # whether one lost check loses the criterion


def add_up(rubric: Mapping[str, Fraction], credits: Sequence[Credit]) -> dict[str, Fraction]:
    """The marks of each criterion: its weight times the share of its checks that were earned."""
    marks = {}
    for criterion, weight in rubric.items():
        own = [credit for credit in credits if credit.criterion == criterion]
        earned = sum(credit.earned for credit in own)
        possible = sum(credit.possible for credit in own)
        forfeited = earned < possible and any(credit.all_or_nothing for credit in own)
        marks[criterion] = weight * earned / possible if possible and not forfeited else Fraction()
    return marks


def checks_per_weight(credits: Iterable[Credit]) -> dict[str, Fraction]:
    """How many lost checks cost each criterion's whole weight. If it is all or nothing, all the lost."""
    possible: dict[str, Fraction] = defaultdict(Fraction)
    lost: dict[str, Fraction] = defaultdict(Fraction)
    forfeitable = set()
    for credit in credits:
        possible[credit.criterion] += credit.possible
        lost[credit.criterion] += credit.possible - credit.earned
        if credit.all_or_nothing:
            forfeitable.add(credit.criterion)
    return possible | {name: lost[name] for name in forfeitable if lost[name]}


@dataclass(frozen=True)
class RepairEdit:
    """One mistake, fixed wherever it occurs."""

    kind: str  # a stable name for programs, such as "demo-code"
    text: str  # a plain sentence that says what to do; it may quote the student's source
    file: str  # a key of `Submission.files`
    lines: tuple[int, ...]  # in the file as it was handed in
    clears: tuple[str, ...] = ()  # the keys of the problems that are known to be this one mistake
    cells: tuple[str, ...] = ()  # in a notebook, the same as `lines`

    def placed_in(self, submission: Submission) -> "RepairEdit":
        cells = (submission.cell_line(self.file, line) for line in self.lines)
        return replace(self, cells=tuple(str(each) for each in cells if each))

    @property
    def place(self) -> str:
        """Such as "lab.py, lines 3 and 9"."""
        if self.cells:
            return "; ".join(self.cells[:MAX_LINES_NAMED]) + (
                "; and more" if self.cells[MAX_LINES_NAMED:] else ""
            )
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
    cut_short: bool = False  # timeouts left some cases not run, so it may earn more
    rules: tuple[RuleResult, ...] = ()  # as the edited program keeps them
    forfeited: Fraction = Fraction()  # what those that it breaks have taken off `score`
    passes: tuple[str, ...] = ()  # of an edit of logic: the public cases that pass only with it

    def with_marks(self, added: Fraction, own_score: Fraction) -> "Repair | None":
        """With tutors' marks too, of which a broken rule may take a share. None if it then gains nothing."""
        earned = self.score + self.forfeited + added
        score = raw_mark({"all": earned}, self.rules)
        changed = replace(self, score=score, gain=score - own_score, forfeited=earned - score)
        return changed if changed.gain > 0 else None

    def only_places(self) -> "Repair":
        """Without the edits themselves, which are the student's to find."""
        edits = tuple(replace(each, text="") for each in self.edits)
        return replace(self, submission=Submission(self.submission.id), edits=edits, diff="")


Verdict = Literal[
    "passed",
    "failed",
    "crashed",
    "timeout",
    "memory-limit",
    "output-limit",
    "missing",
    "not-run",
    "grader-error",
]


@dataclass(frozen=True)
class Excerpt:
    """What a report quotes of a suite's test that did not pass."""

    code: str  # as far as the statement at which it stopped
    message: str = ""  # the author's, or the runner's if no diff says it


@dataclass(frozen=True)
class StepResult:
    step: Step
    answer: Answer  # the one that matched, else the first
    outcome: Outcome  # of `answer.run`
    matched: bool
    earned: tuple[Fraction | int, ...]  # from 0 to 1, for each of `step.marks`
    mismatches: tuple[Mismatch, ...] = ()  # a step that was cut off can be wrong without any
    excerpt: Excerpt | None = None

    @property
    def failed_assertion(self) -> Raised | None:
        """What a suite's test raised, if it found fault and nothing crashed."""
        raised = self.outcome.raised
        is_the_tests = raised and not raised.frames and {"AssertionError", "Failed"} & set(raised.names)
        return raised if is_the_tests and self.answer.passes else None


@dataclass(frozen=True)
class CaseResult:
    case: Case
    verdict: Verdict
    steps: tuple[StepResult, ...] = ()  # up to the one where the case stopped; none if it never started
    observation: Observation | None = None  # None if no process ran for this case
    near_limit: bool = False  # it ended within 20% of the time limit

    @property
    def passed(self) -> bool:
        return self.verdict == "passed"

    @property
    def credits(self) -> tuple[Credit, ...]:
        return credits_of([self])

    def redacted(self) -> "CaseResult":
        """Only the id, the topic and the verdict, if the case is hidden."""
        if not self.case.hidden:
            return self
        return CaseResult(Case(self.case.id, (), hidden=True, topic=self.case.topic), self.verdict)


@dataclass(frozen=True)
class AcceptedRepair:
    """A changed program that staff had marked in the place of the student's own."""

    diff: str  # unified, from what was handed in
    score: Fraction  # its raw mark, with any tutors' marks
    penalty: Fraction  # a share of `score`
    reason: str
    by_staff: bool  # whether staff made the change, and not the grader

    @property
    def worth(self) -> Fraction:
        return self.score * (1 - self.penalty)


@dataclass(frozen=True)
class Unconfirmed:
    """A suite's tests that earned marks, and earned less with the student's code in another process."""

    cases: tuple[CaseResult, ...]  # each observation has its `failed_confirmation`
    marks: Fraction  # by which the raw mark would be lower without them
    of_copy: bool = False  # they are those of the accepted repair


@dataclass(frozen=True)
class SubmissionResult:
    submission: Submission
    cases: tuple[CaseResult, ...]  # in library order
    criteria: Mapping[str, Fraction]  # marks earned, for each criterion of the rubric
    score: Fraction | None  # the raw mark; None after a fault of the grader or the machine
    trial: Observation | None = None  # the set-up, run once with no case; None if no file was found
    notes: tuple[Note, ...] = ()  # the submission's own, then those from grading and course policy
    mark: FinalMark | Held | None = None  # None where there is only a raw mark, as after `check`
    credits: tuple[Credit, ...] = ()  # what `criteria` adds up; one for each criterion and origin
    repair: Repair | None = None  # edits that were tried and earned more; they change no mark by themselves
    awaited: tuple[str, ...] = ()  # the tutors' criteria that have no mark yet
    comments: tuple[str, ...] = ()  # the tutors', on the work as a whole
    annotations: tuple[Annotation, ...] = ()  # the tutors' comments on lines
    accepted: AcceptedRepair | None = None
    rules: tuple[RuleResult, ...] = ()
    dismissed: tuple[str, ...] = ()  # the flags that staff have looked into
    unconfirmed: Unconfirmed | None = None
    items: tuple[RubricItem, ...] = ()  # those that tutors gave; `criteria` has their deductions already
    marked_by: Mapping[str, str] = field(default_factory=dict)  # the tutor or the sheet, by criterion
    located: Repair | None = None  # edits of logic, on top of any `repair`, that clear whole problems

    @property
    def started(self) -> bool:
        """Whether there was a program, and it got as far as its cases."""
        return self.trial is not None and self.trial.ready

    @property
    def blocker(self) -> Observation | None:
        """The run of the set-up, if it failed. It then stands for every case."""
        return None if self.started else self.trial

    @property
    def setup(self) -> Outcome:
        """What the program did before any case, such as printing while it was imported."""
        return self.trial.setup if self.trial else Outcome()

    @property
    def passed(self) -> bool:
        return all(case.passed for case in self.cases) and all(each.kept for each in self.rules)

    @property
    def deductions(self) -> tuple[Adjustment, ...]:
        """What broken rules cost. `score` is the sum of these and the criteria."""
        return deductions(self.criteria, self.rules)

    @property
    def forfeited(self) -> Fraction:
        return -sum((each.amount for each in self.deductions), Fraction())

    @property
    def fault(self) -> str | None:
        """Why there is no mark, if the grader or the machine failed."""
        return next((note.text for note in self.notes if note.kind == NoteKind.GRADER_ERROR), None)

    @property
    def final(self) -> Fraction | None:
        """The mark for the gradebook; None while it is held."""
        if self.mark is None:
            return self.score
        return self.mark.value if isinstance(self.mark, FinalMark) else None

    @property
    def adjustments(self) -> tuple[Adjustment, ...]:
        """From `score` to `final`."""
        return self.mark.working if isinstance(self.mark, FinalMark) else ()

    @property
    def held(self) -> tuple[HoldReason, ...]:
        return self.mark.reasons if isinstance(self.mark, Held) else ()

    @property
    def accepted_edits(self) -> tuple[RepairEdit, ...]:
        """Those that staff accepted, in words, if the grader found them."""
        diff = self.accepted and self.accepted.diff
        slips = self.repair.edits if self.repair else ()
        if self.located and self.located.diff == diff:
            return (*slips, *self.located.edits)
        return slips if self.repair and self.repair.diff == diff else ()

    def with_criteria(self, from_tutors: Mapping[str, Fraction]) -> "SubmissionResult":
        """They count towards the edited programs too."""
        criteria = {**self.criteria, **from_tutors}
        if self.score is None:
            return replace(self, criteria=criteria)
        score = raw_mark(criteria, self.rules)
        added = sum(criteria.values(), Fraction()) - sum(self.criteria.values())
        repair, located = (each and each.with_marks(added, score) for each in (self.repair, self.located))
        return replace(self, criteria=criteria, score=score, repair=repair, located=located)

    def without_confirmation(self) -> "SubmissionResult":
        """Only staff see a second run, since hidden tests took part in it."""
        if self.unconfirmed is None and self.score is not None:
            return self
        cases = tuple(
            replace(
                each, observation=each.observation and replace(each.observation, failed_confirmation=None)
            )
            for each in self.cases
        )
        return replace(self, cases=cases, unconfirmed=None)

    def redacted(self) -> "SubmissionResult":
        """What the student may see. Build everything meant for a student from this."""
        return replace(self, cases=tuple(case.redacted() for case in self.cases))


def raw_mark(criteria: Mapping[str, Fraction], rules: Iterable[RuleResult]) -> Fraction:
    return sum((*criteria.values(), *(each.amount for each in deductions(criteria, rules))), Fraction())


def deductions(criteria: Mapping[str, Fraction], rules: Iterable[RuleResult]) -> tuple[Adjustment, ...]:
    """Each share is of the criteria's sum, and together they never take more than that."""
    earned = left = sum(criteria.values(), Fraction())
    found = []
    for each in rules:
        if each.rule.costs and each.faults:
            amount = min(each.rule.costs.of(earned), left)
            left -= amount
            found.append(Adjustment(f"Broken rule: {each.title.replace('`', '')}", -amount))
    return tuple(found)


def credits_of(cases: Iterable[CaseResult]) -> tuple[Credit, ...]:
    """One for each criterion that the cases check. A step that was never reached earns nothing."""
    earned: dict[str, Fraction | int] = {}
    possible: dict[str, int] = {}
    for result in cases:
        for step in result.case.steps:
            for criterion in step.marks:
                possible[criterion] = possible.get(criterion, 0) + 1
        for marked in result.steps:
            for criterion, share in zip(marked.step.marks, marked.earned, strict=True):
                earned[criterion] = earned.get(criterion, 0) + share
    return tuple(Credit(name, earned.get(name, 0), checks, "cases") for name, checks in possible.items())


def rounded(mark: Fraction) -> Decimal:
    """To two decimals, half up."""
    return Decimal(floor(mark * 100 + Fraction(1, 2))).scaleb(-2)


def format_cost(cost: Fraction) -> str:
    """As a mark, but a small cost does not pass for none."""
    return "under 0.01" if cost and not rounded(cost) else format_mark(cost)


def format_mark(mark: Fraction) -> str:
    """Rounded, with no trailing zero: 13, 11.5, 0.33."""
    return f"{rounded(mark).normalize():f}"
