"""The criteria that a script earns in full by crashing at once, or by asking for input without end."""

from collections.abc import Iterator
from contextlib import suppress

from grader.authoring.lint.caution import Caution, Finder
from grader.judge.matchers.matcher import NoVerdict
from grader.judge.steps import mark_step
from grader.model.assignment import Assignment, Case, Step
from grader.model.observation import Outcome, Raised

_LAZY = {
    "crashes at once": Outcome(raised=Raised(("NameError", "Exception", "BaseException"), ""), exit_status=1),
    "only asks for input": Outcome(asked_at=0, asking=True),
}
_ADVICE = "Give that criterion a check that takes work too. If this is meant, add `empty_ok: true`."


def criteria_for_nothing(assignment: Assignment) -> Iterator[Caution]:
    """A single step of this kind is no fault: some input has to be refused."""
    finder = Finder()
    of_rules = {rule.marks for rule in assignment.rules}
    for criterion in assignment.automatic.keys() - of_rules:
        checks = [
            (case, index, step)
            for case in assignment.cases
            for index, step in enumerate(case.steps)
            if criterion in step.marks
        ]
        for habit, outcome in _LAZY.items():
            if checks and all(_earns(assignment, case, step, outcome) for case, _, step in checks):
                case, index, _ = checks[0]
                text = f"a script that {habit} earns all of {criterion!r}. {_ADVICE}"
                yield Caution.at(finder.step(case, index), text)


def _earns(assignment: Assignment, case: Case, step: Step, outcome: Outcome) -> bool:
    if step.answers[0].script is not None and not step.empty_ok:
        with suppress(NoVerdict):
            return mark_step(assignment, case, step, dict.fromkeys(step.runs, outcome)).matched
    return False
