"""What a case library says, as immutable records."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import Literal

from grader.model.image import Image
from grader.model.rules import Rule
from grader.model.suite import Suite
from grader.model.text import Content
from grader.model.values import Value

Form = Literal["module", "notebook", "package"]


@dataclass(frozen=True)
class Tolerance:
    """As for `math.isclose`: two numbers may be as far apart as either of these allows."""

    relative: float = 0
    absolute: float = 0


@dataclass(frozen=True)
class Compare:
    """None leaves a choice to the case or the assignment. If they leave it too, the comparison is exact."""

    spaces: Literal["exact", "trailing", "any"] | None = None
    case: Literal["exact", "any"] | None = None
    order: Literal["exact", "any", "strict"] | None = None
    tolerance: Tolerance | None = None
    types: Literal["exact", "any"] | None = None
    prints: Literal["exact", "any"] | None = None  # for an answer that says nothing of its output

    def over(self, inherited: "Compare") -> "Compare":
        """These choices, and the inherited ones wherever these say nothing."""
        stated = {name: choice for name, choice in vars(self).items() if choice is not None}
        return replace(inherited, **stated) if stated else inherited

    @property
    def loosens_lines(self) -> bool:
        """Whether two lines of text can differ and still be the same answer."""
        return self.spaces in ("trailing", "any") or self.case == "any" or self.tolerance is not None


EXACT = Compare()


@dataclass(frozen=True)
class Limits:
    """What one case may use."""

    seconds: float = 30
    memory_mb: int = 1536
    output_kb: int = 256
    disk_mb: int = 64
    processes: int = 0  # child processes at once


@dataclass(frozen=True)
class ExpectedError:
    name: str
    message: str | None = None  # None accepts any message
    pattern: str | None = None  # to be found in the message, where the whole of it is not given

    def __str__(self) -> str:
        return self.name if self.message is None else f"{self.name}: {self.message}"


@dataclass(frozen=True)
class Expectation:
    """What an answer asks of one matcher, as the author wrote it."""

    key: str  # of the matcher
    text: str
    options: tuple[tuple[str, str], ...] = ()  # the matcher's further keys, each with its text

    def option(self, name: str) -> str | None:
        return dict(self.options).get(name)


@dataclass(frozen=True)
class Answer:
    """One right outcome of running some code."""

    run: str
    prints: str = ""
    returns: str | None = None  # as `grader.model.literal.literal` spells it; None accepts any value
    raises: ExpectedError | None = None
    exits: int | Literal["nonzero", "asking"] | None = None  # the exit status
    others: tuple[Expectation, ...] = ()  # for the matchers that have no field above
    returns_in_order: str | None = field(default=None, compare=False)  # if a dict's keys are not sorted
    script: tuple[str, ...] | None = None  # the arguments, if the file is run; `run` is then the command
    writes: tuple[tuple[str, Content | None], ...] = ()  # each file's name and content; None accepts any

    @cached_property
    def value(self) -> Value | None:
        return None if self.returns is None else Value(self.returns)

    @property
    def tests(self) -> str | None:
        """What the student's own tests must do, if it runs them: pass or fail."""
        return next((each.text for each in self.others if each.key == "tests"), None)

    @property
    def passes(self) -> str | None:
        """The id of the suite's test that must pass, if it names one."""
        return next((each.text for each in self.others if each.key == "passes"), None)


@dataclass(frozen=True)
class Step:
    """Code to run and its right answers, of which the first is the one shown."""

    answers: tuple[Answer, ...]
    marks: tuple[str, ...] = ()  # the criterion of each check
    by_line: bool = False  # whether each printed line is a check of its own
    empty_ok: bool = False  # whether the author means an empty function to earn it
    compare: Compare = EXACT
    blocks: tuple[int, ...] = ()  # with `by_line`, how many lines each check has, unless each has one

    @property
    def run(self) -> str:
        return self.answers[0].run

    @cached_property
    def line_checks(self) -> tuple[int, ...]:
        """With `by_line`, the index in `marks` of the check that each expected line belongs to."""
        sizes = self.blocks or (1,) * len(self.marks)
        return tuple(check for check, size in enumerate(sizes) for _ in range(size))

    @cached_property
    def runs(self) -> tuple[str, ...]:
        """The code to run, in order: more than one piece only if the answers look in different ways."""
        return tuple(dict.fromkeys(answer.run for answer in self.answers))


@dataclass(frozen=True)
class Case:
    id: str
    steps: tuple[Step, ...]
    files: Mapping[str, Content] = field(default_factory=dict)  # laid in the working directory
    given: Mapping[str, str] = field(default_factory=dict)  # string variables that the steps can use
    stdin: Content = ""
    hidden: bool = False
    about: str = ""  # what the case is for, in a line
    why: str = ""  # why its answer is right
    hint: str = ""  # the rule that it tests, told to a student who fails it
    group: str = ""  # the name of its file, without the suffix
    path: Path | None = None
    line: int = 0
    topic: str = ""  # what kind of input it has; students see this even if the case is hidden
    compare: Compare = EXACT
    explains: tuple[str, ...] = ()  # the criteria that `why` is about, if the case checks several
    setup: str = ""  # code that runs before the student's
    seconds: float | None = None  # its own time limit

    @cached_property
    def test(self) -> str | None:
        """The id of the test, if it is one of the assignment's suite."""
        return next((answer.passes for step in self.steps for answer in step.answers if answer.passes), None)

    @cached_property
    def tests(self) -> str | None:
        return next((answer.tests for step in self.steps for answer in step.answers if answer.tests), None)

    @property
    def modules(self) -> list[str]:
        return sorted(name for name in self.files if name.endswith(".py") and "/" not in name)

    @property
    def shown_files(self) -> dict[str, Content]:
        """An implementation for the student's tests is somebody's answer, and is to be tested unseen."""
        return {name: text for name, text in self.files.items() if not (self.tests and name in self.modules)}

    @property
    def runs_a_script(self) -> bool:
        return any(answer.script is not None for step in self.steps for answer in step.answers)

    @property
    def runs_only_scripts(self) -> bool:
        answers = [answer for step in self.steps for answer in step.answers]
        return bool(answers) and all(answer.script is not None for answer in answers)


@dataclass(frozen=True)
class RubricItem:
    """A remark that takes marks off a tutor's criterion."""

    criterion: str
    text: str
    deduction: Fraction


@dataclass(frozen=True)
class Assignment:
    name: str
    folder: Path
    title: str
    defines: tuple[str, ...]  # accepted names; the steps use the first
    rubric: Mapping[str, Fraction]
    cases: tuple[Case, ...]
    file: str | None = None
    reference: Path | None = None
    starter: Path | None = None
    toolkit: Path | None = None  # the assignment's own drawing, generating and shrinking code
    limits: Limits = Limits()
    max_bytes: int | None = None  # of the submitted file
    files: Mapping[str, Content] = field(default_factory=dict)  # laid in every working directory
    silent_import: bool = False  # whether printing during import counts as output of the first step
    words: Mapping[str, str] = field(default_factory=dict)  # of a translation: original word -> its own
    sources: tuple[Path, ...] = ()  # the files that were read
    hidden_cases: int = 0  # in the whole library, whichever cases are chosen
    task: Path | None = None  # the statement, for the students' kit
    by_tutor: tuple[str, ...] = ()  # the criteria that a tutor marks; they have no checks
    compare: Compare = EXACT
    checkers: Mapping[str, Path] = field(default_factory=dict)  # by the name that the steps use
    prompts: Literal["keep", "ignore", "echo"] = "keep"  # what `input` adds to the output
    setup: str = ""  # code that runs before each case's own `setup`
    data_files: tuple[Path, ...] = ()  # those that `from` names
    rules: tuple[Rule, ...] = ()
    suite: Suite | None = None
    all_or_nothing: tuple[str, ...] = ()  # the criteria that earn nothing unless all their checks are earned
    locate: bool = True  # whether a check says at which line an edit of logic would make cases pass
    labels: Mapping[str, str] = field(default_factory=dict)  # what students read for a criterion or a case
    items: tuple[RubricItem, ...] = ()  # those that the tutors start with
    hand_in: str = ""  # the name of a notebook or a package, of which `file` is then the module's
    # What the reference draws, by the id of a public case. It is found by running it, and not in the library.
    pictures: Mapping[str, tuple[Image, ...]] = field(default_factory=dict, compare=False, repr=False)
    narrowed: bool = field(default=False, compare=False)  # whether some of the public cases are left out

    @property
    def handed_in(self) -> str | None:
        """The name that students know."""
        return self.hand_in or self.file

    @property
    def form(self) -> Form:
        return "package" if self.hand_in.endswith("/") else "notebook" if self.hand_in else "module"

    @property
    def is_imported(self) -> bool:
        """Whether the steps start with its names. Otherwise it is a script, or a suite imports it."""
        return bool(self.defines) or self.form == "notebook" or (self.form == "package" and not self.suite)

    @property
    def max_score(self) -> Fraction:
        return sum(self.rubric.values(), Fraction())

    @property
    def automatic(self) -> dict[str, Fraction]:
        """The rubric without the tutors' criteria."""
        return {name: weight for name, weight in self.rubric.items() if name not in self.by_tutor}

    @cached_property
    def checks(self) -> Counter[str]:
        """How many checks each criterion has among the chosen cases and the rules."""
        of_cases = Counter(mark for case in self.cases for step in case.steps for mark in step.marks)
        return of_cases + Counter(rule.marks for rule in self.rules if rule.marks)

    @cached_property
    def digest(self) -> str:
        paths = (*self.sources, *self.checkers.values(), *self.data_files)
        return hashlib.sha256(b"\0".join(path.read_bytes() for path in paths)).hexdigest()

    @property
    def right_implementations(self) -> list[Case]:
        """The cases that the student's own tests must pass before they can catch anything."""
        return [case for case in self.cases if case.tests == "pass"]

    @cached_property
    def test_seconds(self) -> dict[str, float]:
        """The tests of the suite that have a time limit of their own."""
        return {case.test: case.seconds for case in self.cases if case.test and case.seconds}

    @property
    def longest_limit(self) -> float:
        return max(map(self.seconds_for, self.cases), default=self.limits.seconds)

    def label(self, name: str) -> str:
        return self.labels.get(name, name)

    def compare_for(self, case: Case, step: Step) -> Compare:
        """Worked out here and not by the loader, so that a generated case inherits too."""
        return step.compare.over(case.compare.over(self.compare))

    def seconds_for(self, case: Case) -> float:
        return case.seconds or self.limits.seconds

    def with_time_limit(self, seconds: float | None) -> "Assignment":
        """For the cases that have none of their own."""
        return replace(self, limits=replace(self.limits, seconds=seconds)) if seconds else self

    def hurried(self, seconds: float) -> "Assignment":
        """With no case allowed more than that."""
        cases = (
            replace(case, seconds=seconds) if (case.seconds or 0) > seconds else case for case in self.cases
        )
        return replace(self.with_time_limit(min(seconds, self.limits.seconds)), cases=tuple(cases))

    def with_cases(self, cases: Iterable[Case]) -> "Assignment":
        chosen = tuple(cases)
        fewer = sum(not case.hidden for case in chosen) < sum(not case.hidden for case in self.cases)
        return replace(self, cases=chosen, narrowed=self.narrowed or fewer)

    def public(self) -> "Assignment":
        return self.with_cases(case for case in self.cases if not case.hidden)
