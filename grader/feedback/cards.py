"""What a report says of each problem, as immutable records, and the evidence that it shows.

All text here is plain, and may quote the student: escape it for wherever it goes.
"""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from grader.assignment.toolkit import Focus
from grader.feedback.hidden_topics import FailedTopic
from grader.feedback.student_code import StudentCode
from grader.feedback.symptoms import raisers
from grader.judge.matchers.exits import WAITING
from grader.model.assignment import Assignment, Case
from grader.model.mismatch import Mismatch
from grader.model.observation import Outcome
from grader.model.results import Annotation, CaseResult, RepairEdit, StepResult
from grader.model.submission import Submission
from grader.model.text import Content
from grader.model.trace import Moment

SCRIPT = "reproduce.py"  # among the files of a Recipe


@dataclass(frozen=True)
class Failure:
    """One thing that went wrong in one case."""

    result: CaseResult
    step: int | None = None  # an index into `result.steps`; None if no step is to blame
    criterion: str | None = None  # what the wrong line or value is about, if that is known
    about_input: bool = True  # false for a crash or a typo, on which a picture has nothing to say

    @property
    def case(self) -> Case:
        return self.result.case

    @property
    def step_result(self) -> StepResult | None:
        return None if self.step is None else self.result.steps[self.step]

    @property
    def about(self) -> str:
        """The case's `about`, unless the case was written for another criterion than the wrong one."""
        return self.case.about if self.criterion is None or self._is_the_point else ""

    @property
    def why(self) -> str:
        """The case's `why`, if it explains the very thing that is wrong."""
        return self.case.why if self.about_input and self._is_the_point else ""

    @property
    def _is_the_point(self) -> bool:
        if self.case.explains:
            return self.criterion in self.case.explains
        return len({criterion for step in self.case.steps for criterion in step.marks}) <= 1

    @property
    def focus(self) -> Focus:
        """For `Toolkit.draw(failure.case, failure.focus)`."""
        step = self.step_result
        if step is None:
            return Focus(criterion=self.criterion)
        outcome = step.outcome
        criterion = None if outcome.returned is None else self.criterion  # a crash is about no one feature
        return Focus(self.step or 0, criterion, step.answer.run, outcome.printed, outcome.returned)


@dataclass(frozen=True)
class Problem:
    """One thing that is wrong, told once. A case with two mistakes belongs to two problems."""

    kind: str  # a stable name for programs, such as "whitespace" or "did-not-load"
    key: str  # unique within one Feedback, and the same for the same mistake on another input
    mistake: str  # one short line, with no full stop; only for showing
    place: str = ""  # such as " at line 3 of task.py"
    contrast: str = ""  # the example's call and both values: "`f(2)` gives `3` where `4` is expected"
    hints: tuple[str, ...] = ()  # whole sentences; `code` stands between backticks
    cases: tuple[str, ...] = ()  # the ids of the cases that show it, in library order
    criteria: tuple[str, ...] = ()  # those it costs marks in, in rubric order
    cost: Fraction = Fraction()  # in marks, over all the cases of the result, hidden ones too
    example: Failure | None = None  # the smallest input that shows it; None if no case ran
    annotations: tuple[Annotation, ...] = ()  # the lines that the example's run points to
    topics: tuple[FailedTopic, ...] = ()  # for the kind "hidden": its topics, each with its share of the cost
    which: str = ""  # tells apart the mistakes of one kind, such as by the exception's name
    shape: str = ""  # a key of SHAPES, if every example of a wrong value has it
    origin: tuple[Annotation, ...] = ()  # where the example's wrong value came from, the latest first
    causes: tuple[str, ...] = ()  # the functions that it calls, and that have problems of their own
    effects: tuple[str, ...] = ()  # the functions with problems that call this one
    edit: RepairEdit | None = None  # that was tried, and cleared it
    family: str = ""  # what it is called across a cohort, if that is not `mistake`

    @property
    def mistake_id(self) -> str:
        """The same for everyone who makes this mistake, however it is worded. It is safe in an address."""
        return "m" + hashlib.sha256(ascii((self.kind, self.which, self.shape)).encode()).hexdigest()[:12]

    @property
    def steps(self) -> tuple[Moment, ...]:
        """Of the example, if its run is short."""
        step = self.example and self.example.step_result
        return step.outcome.trace.steps if step and step.outcome.trace else ()

    @property
    def title(self) -> str:
        return self.mistake + self.place


@dataclass(frozen=True)
class Feedback:
    problems: tuple[Problem, ...] = ()  # the costliest first, but causes before their effects
    hidden_summary: str = ""  # what a student may learn of hidden cases; empty if there is nothing to tell


@dataclass(frozen=True)
class Recipe:
    """How to see a failure without the grader: save the files next to the submission, and run the line."""

    files: Mapping[str, Content]  # by name
    command: str  # one line for a shell


@dataclass(frozen=True)
class Explanation:
    """The smallest input that was found for one problem. It never changes a mark."""

    problem: Problem  # as that input alone shows it; its `key` is that of the Problem it explains, if any
    failure: Failure  # on that input: `problem.example`
    recipe: Recipe
    origin: str | None  # the id of the case it was shrunk from; None for a generated input
    hidden: bool  # derived from a hidden case, so for staff and --reveal only
    size_before: int  # characters of input, at the start and at the end
    size_after: int
    runs: int  # cases run to shrink it


# The parts of a failure that a report shows, whatever its medium.


def first_failure(result: CaseResult) -> Failure:
    """The first wrong step of a case that did not pass, with the first criterion it lost."""
    for index, step in enumerate(result.steps):
        if not step.matched:
            lost = (mark for mark, earned in zip(step.step.marks, step.earned, strict=False) if earned < 1)
            return Failure(result, index, next(lost, None))
    return Failure(result)


def traceback(submission: Submission, outcome: Outcome) -> tuple[Annotation, ...]:
    """Where in the submission the code raised or exited, if it did."""
    source = StudentCode(submission)
    return tuple(line for each in raisers(outcome) for line in source.along(each.stack, each.remark))


def where_time_went(submission: Submission, outcome: Outcome) -> tuple[Annotation, ...]:
    if loop := outcome.endless:
        return StudentCode(submission).along(loop.stack, "This never ends.")
    stack = outcome.stopped_at if outcome.exit_status is None else ()
    return StudentCode(submission).along(stack, "This was running when the time ran out.")


def screen(step: StepResult) -> str | None:
    """The run as a terminal would have shown it, and how it ended. None for code that needs no terminal."""
    outcome = step.outcome
    if step.answer.script is None and not outcome.asides:
        return None
    if outcome.left_waiting:
        return outcome.until_it_asked().screen + WAITING
    text = outcome.screen
    endings = [str(outcome.raised)] if outcome.crashed else []
    if outcome.exit_status and not outcome.crashed:
        endings.append(f"(exit status {outcome.exit_status})")
    if text and endings and not text.endswith("\n"):
        text += "\n"
    return text + "".join(endings)


def texts_of_test(step: StepResult) -> dict[str, str]:
    """For a suite's test, in place of the step's code: its own code, its message and what was printed."""
    if step.excerpt is None:
        return {}
    texts = {f"Test {step.answer.passes}": step.excerpt.code or "(its code is not in this file)"}
    texts["The test says"] = step.excerpt.message.strip("\n")
    texts["Printed during the test"] = "" if step.answer.prints else step.outcome.printed
    return {label: text for label, text in texts.items() if text}


def mismatches_to_show(step: StepResult) -> tuple[Mismatch, ...]:
    """A test's message already says how an assertion failed that is no comparison."""
    return () if step.failed_assertion else step.mismatches


def unseen_stderr(result: CaseResult) -> str:
    """What the case wrote on stderr, unless a `screen` has all of it in its place."""
    stderr = result.observation.stderr if result.observation else ""
    asides = "".join(aside.text for step in result.steps for aside in step.outcome.asides)
    return "" if stderr.strip() in asides else stderr


def setup_code(assignment: Assignment, case: Case) -> str:
    return "\n".join(filter(None, (assignment.setup, case.setup)))


def input_size(case: Case) -> int:
    """In characters."""
    return sum(map(len, case.files.values())) + sum(map(len, case.given.values())) + len(case.stdin)
