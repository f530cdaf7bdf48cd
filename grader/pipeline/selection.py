"""Which assignment, and which of its cases, a run is about."""

from collections.abc import Iterable
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path

from grader.assignment import bundled_names, describe_assignment, load_assignment
from grader.model.assignment import Assignment, Case, Step
from grader.model.errors import GraderError, suggestion


def choose_assignment(
    named: str | Path | Assignment | None, work: Path | None, timeout: float | None = None
) -> Assignment:
    """The one that is named, or else the bundled one that `work` is plainly for."""
    assignment = named if isinstance(named, Assignment) else load_assignment(named or _infer(work).folder)
    return assignment.with_time_limit(timeout)


def outline_assignment(named: str | Path | None, work: Path) -> Assignment:
    """The same without its cases, which is enough to open a runner."""
    return describe_assignment(named) if named else _infer(work)


def _infer(work: Path | None) -> Assignment:
    from grader.submissions import infer_assignment

    if work is None:
        names = ", ".join(bundled_names())
        raise GraderError(f"Choose an assignment with --assignment: {names}, or a folder.")
    return infer_assignment(work, [describe_assignment(name) for name in bundled_names()])


def choose_cases(assignment: Assignment, hidden: bool, patterns: Iterable[str] = ()) -> Assignment:
    """The public cases or all of them, narrowed to any ids or wildcard patterns that are given."""
    allowed = assignment if hidden else assignment.public()
    if not allowed.cases:
        raise GraderError(f"{assignment.name} has no public case. Add --hidden to run the others.")
    ids, chosen = [case.id for case in allowed.cases], set()
    by_label = {label: name for name, label in assignment.labels.items() if name in ids}
    for pattern in (each if each in ids else by_label.get(each, each) for each in patterns):
        matching = [pattern] if pattern in ids else [each for each in ids if fnmatchcase(each, pattern)]
        if not matching and any(case.id == pattern for case in assignment.cases):
            raise GraderError(f"The case {pattern!r} is hidden. Add --hidden to run it.")
        if not matching:
            raise GraderError(f"No case is called {pattern!r}. {suggestion(pattern, ids)}")
        chosen.update(matching)
    if not chosen:
        return allowed
    if any(case.tests == "fail" for case in allowed.cases if case.id in chosen):
        chosen.update(case.id for case in allowed.right_implementations)
    # The marks of one hidden case would tell which of its lines were right.
    picked = (case for case in allowed.cases if case.id in chosen)
    return allowed.with_cases(_unscored(case) if case.hidden else case for case in picked)


def _unscored(case: Case) -> Case:
    return replace(case, steps=tuple(Step(step.answers, compare=step.compare) for step in case.steps))


def require_positive(**options: float | None) -> None:
    for name, value in options.items():
        if value is not None and not value > 0:
            raise GraderError(f"{name} must be more than 0, not {value}.")
