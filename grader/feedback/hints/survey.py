"""What the cases of one result show when taken together, which no single case can."""

import builtins
import re
from collections import defaultdict
from functools import cached_property, lru_cache

from grader.feedback.hints.swaps import Swaps
from grader.feedback.hints.wording import Wordings
from grader.feedback.literals import atoms
from grader.feedback.source import Source
from grader.model.assignment import Assignment, Case, ExpectedError
from grader.model.results import StepResult, SubmissionResult

VARIED = 3  # this many different right answers rule out a constant that is wrong by chance
PYTHONS_OWN = {name for owner in (builtins, str, list) for name in dir(owner) if not name.startswith("_")}


@lru_cache(maxsize=1024)
def names_in(run: str) -> tuple[str, ...]:
    """The things of the student's that some code uses."""
    bare = re.sub(r"\b(print|str)\(\w+\)", ".__str__", re.sub(r"'[^']*'|\"[^\"]*\"", "", run))
    names = re.findall(r"(?<=\.)[^\W\d]\w*|\w+(?=\()", bare)
    return tuple(name for name in names if name not in PYTHONS_OWN)


def subject(run: str) -> str:
    return (run.strip(), *names_in(run))[-1]


def criteria_of(case: Case) -> set[str]:
    return {mark for step in case.steps for mark in step.marks}


class Survey:
    """Cases come from the result and never from the assignment, so a redacted one cannot leak into a hint."""

    def __init__(self, assignment: Assignment, result: SubmissionResult) -> None:
        self.limits = assignment.limits
        self.rubric = assignment.rubric
        self.defines = assignment.defines
        self._shared_files = assignment.files
        self.silent_import = assignment.silent_import
        self.submission = result.submission
        self.source = Source(result.submission)
        self.cases = [each for each in result.cases if each.case.steps]
        self.swaps = Swaps(self.cases)

    @cached_property
    def errors(self) -> set[ExpectedError]:
        """Every exception that some case asks for."""
        steps = (step for each in self.cases for step in each.case.steps)
        return {answer.raises for step in steps for answer in step.answers if answer.raises}

    @cached_property
    def names(self) -> set[str]:
        """Every name that the cases use."""
        runs = {run for each in self.cases for step in each.case.steps for run in step.runs}
        return {*re.findall(r"\w+", " ".join(runs)), *self.defines, *(error.name for error in self.errors)}

    @cached_property
    def wordings(self) -> Wordings:
        return Wordings(step for each in self.cases for step in each.case.steps)

    @cached_property
    def constants(self) -> dict[tuple[str, ...], tuple[str, str | None]]:
        """For steps with the same marks, the output and value that the program gave every time."""
        found = {}
        for marks, steps in self._answered.items():
            given = {(step.outcome.printed, step.outcome.returned) for step in steps}
            if (
                len(given) == 1
                and len({(each.answer.prints, each.answer.returns) for each in steps}) >= VARIED
            ):
                found[marks] = given.pop()
        return found

    @cached_property
    def always_none(self) -> set[str]:
        """What was asked for a value more than once, and never gave or printed anything but `None`."""
        silent = defaultdict(list)
        for step in (step for each in self.cases for step in each.steps):
            returned, printed = step.outcome.returned, step.outcome.printed
            if step.answer.returns not in (None, "None") and returned is not None:
                silent[subject(step.answer.run)].append(not printed and set(atoms(returned)) == {"None"})
        return {name for name, calls in silent.items() if len(calls) > 1 and all(calls)}

    @cached_property
    def fixed_file(self) -> tuple[int, str] | None:
        """If answers are constant: a line, not part of a demo, that names a file which is always there."""
        if not self.constants or not self._shared_files:
            return None
        demo = next((number for number, _ in self.source.search(r"^if __name__")), None)
        names = "|".join(map(re.escape, self._shared_files))
        for number, match in self.source.search(rf"""(?:open\(|=)\s*['"](?:\./)?({names})['"]"""):
            in_code = match.string[0].isspace() and not match.string.lstrip().startswith(("def ", ">>>"))
            if in_code and (demo is None or number < demo):
                return number, match[1]
        return None

    @cached_property
    def _answered(self) -> dict[tuple[str, ...], list[StepResult]]:
        """The scored steps that should end without an exception and did, by their marks."""
        steps = defaultdict(list)
        for step in (step for each in self.cases for step in each.steps):
            if step.step.marks and step.outcome.returned is not None and not step.answer.raises:
                steps[step.step.marks].append(step)
        return steps
