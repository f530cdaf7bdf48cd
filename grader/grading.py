"""The pipeline, top to bottom: library and intake, runner, marking, feedback, reporting.

`check` and `grade` are the Python API. The commands put the same pieces together around a terminal.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING

from grader.errors import GraderError, suggestion
from grader.library import bundled_names, describe_assignment, load_assignment
from grader.model.assignment import Assignment, Case, Step
from grader.model.results import SubmissionResult
from grader.model.submission import Note, Submission
from grader.runner.local import Pool, Runner
from grader.runner.sandbox.means import WHERE_TO_CONFINE
from grader.runner.scheduler import Progress
from grader.scoring import grade_many, grade_one

if TYPE_CHECKING:
    from grader.cautions import Caution
    from grader.course import Course

__all__ = ["Graded", "check", "grade", "grade_many", "grade_one"]


@dataclass(frozen=True)
class Graded:
    """What became of a cohort. The rest is in the reports."""

    out: Path
    scores: dict[str, Fraction | None]  # the raw mark by student id; None after a fault of the grader
    finals: dict[str, Fraction | None]  # after course policy
    changes: tuple[str, ...]  # against the results that `out` held before, a sentence for each
    notes: tuple[Note, ...]  # about entries that belong to no one


@dataclass(frozen=True)
class Listener:
    """Someone watching a cohort being graded."""

    on_result: Callable[[SubmissionResult], None] = lambda result: None
    on_progress: Callable[[Progress], None] = lambda progress: None
    on_waiting: Callable[[], None] = lambda: None  # for another run to leave the folder
    on_cautions: Callable[[list["Caution"]], None] | None = None  # about the library; None looks for none


def check(
    path: str | Path = ".",
    assignment: str | Path | Assignment | None = None,
    *,
    hidden: bool = False,
    cases: Iterable[str] = (),
    timeout: float | None = None,
    max_timeouts: int | None = 1,
    jobs: int | None = None,
    python: str | None = None,
    sandbox: bool = True,
) -> SubmissionResult:
    """One submission's result. Of a hidden case it holds only the id and the verdict."""
    from grader.intake import read_submission

    _require_positive(timeout=timeout, max_timeouts=max_timeouts, jobs=jobs)
    patterns = [cases] if isinstance(cases, str) else cases
    chosen = choose_cases(choose_assignment(assignment, Path(path), timeout), hidden, patterns)
    submission = read_submission(Path(path), chosen)
    with open_runner(chosen, [Path(path)], jobs=jobs, python=python, sandbox=sandbox) as runner:
        return grade_one(chosen, submission, runner, max_timeouts).redacted()


def grade(
    path: str | Path,
    assignment: str | Path | Assignment | None = None,
    *,
    out: str | Path | None = None,
    roster: str | Path | None = None,
    policy: str | Path | None = None,
    timeout: float | None = None,
    max_timeouts: int | None = None,
    jobs: int | None = None,
    python: str | None = None,
    sandbox: bool = True,
    fresh: bool = False,
    reveal: bool = False,
    explain: bool = False,
) -> Graded:
    """Grade a cohort on every case, and write its reports to `out`."""
    from grader.course import open_course

    _require_positive(timeout=timeout, max_timeouts=max_timeouts, jobs=jobs)
    chosen = choose_assignment(assignment, Path(path), timeout)
    folder = Path(out) if out else default_out(chosen)
    class_list, rules = (Path(each) if each else None for each in (roster, policy))
    course = open_course(Path(path), chosen, class_list, rules, ignore=[folder])
    private = filter(None, (Path(path), folder, class_list, rules))
    with open_runner(chosen, private, jobs=jobs, python=python, sandbox=sandbox) as runner:
        if sandbox:
            require_confinement(runner)
        options = {"fresh": fresh, "reveal": reveal, "explain": explain}
        return grade_course(chosen, course, runner, folder, Listener(), max_timeouts=max_timeouts, **options)


def _require_positive(**options: float | None) -> None:
    for name, value in options.items():
        if value is not None and not value > 0:
            raise GraderError(f"{name} must be more than 0, not {value}.")


def grade_course(
    assignment: Assignment,
    course: "Course",
    runner: Pool,
    out: Path,
    listener: Listener,
    *,
    max_timeouts: int | None,
    fresh: bool,
    reveal: bool,
    explain: bool,
) -> Graded:
    from grader.cautions import cautions
    from grader.feedback.explain import explain as find_smallest_inputs
    from grader.files import sweep_drafts
    from grader.reporting.cohort import CohortReport
    from grader.runner.fitness import require_fit_machine
    from grader.runner.store import Store

    require_fit_machine(runner, assignment.limits)
    scores: dict[str, Fraction | None] = {}
    finals: dict[str, Fraction | None] = {}
    with Store(out, fresh, listener.on_waiting) as store:
        sweep_drafts(out)
        report = CohortReport(out, assignment, runner.machine, reveal, course.notes)
        if listener.on_cautions:
            listener.on_cautions(cautions(assignment, runner, store))
        interim_written = False

        def on_progress(progress: Progress) -> None:
            nonlocal interim_written
            if progress.only_slow_left and not interim_written:
                report.write_interim(each.id for each in course.submissions if each.id not in scores)
                interim_written = True
            listener.on_progress(progress)

        for raw in grade_many(assignment, course.submissions, runner, max_timeouts, on_progress, store):
            result = course.settle(raw)
            report.add(result, find_smallest_inputs(assignment, result, runner) if explain else ())
            scores[result.submission.id], finals[result.submission.id] = result.score, result.final
            listener.on_result(result)
        changes = tuple(map(str, report.finish()))
    return Graded(
        out, dict(sorted(scores.items())), dict(sorted(finals.items())), changes, tuple(course.notes)
    )


def choose_assignment(
    named: str | Path | Assignment | None, work: Path | None, timeout: float | None = None
) -> Assignment:
    """The one that is named, or else the bundled one that `work` is plainly for."""
    assignment = named if isinstance(named, Assignment) else load_assignment(named or _infer(work).folder)
    return replace(assignment, limits=replace(assignment.limits, seconds=timeout)) if timeout else assignment


def outline_assignment(named: str | Path | None, work: Path) -> Assignment:
    """The same without its cases, which is enough to open a runner."""
    return describe_assignment(named) if named else _infer(work)


def _infer(work: Path | None) -> Assignment:
    from grader.intake import infer_assignment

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
    for pattern in patterns:
        matching = [pattern] if pattern in ids else [each for each in ids if fnmatchcase(each, pattern)]
        if not matching and any(case.id == pattern for case in assignment.cases):
            raise GraderError(f"The case {pattern!r} is hidden. Add --hidden to run it.")
        if not matching:
            raise GraderError(f"No case is called {pattern!r}. {suggestion(pattern, ids)}")
        chosen.update(matching)
    if not chosen:
        return allowed
    # The marks of one hidden case would tell which of its lines were right.
    picked = (case for case in allowed.cases if case.id in chosen)
    return allowed.with_cases(_unscored(case) if case.hidden else case for case in picked)


def _unscored(case: Case) -> Case:
    return replace(case, steps=tuple(Step(step.answers) for step in case.steps))


def open_runner(
    assignment: Assignment,
    private: Iterable[Path] = (),
    *,
    jobs: int | None = None,
    python: str | None = None,
    sandbox: bool = True,
    separate_user: bool = False,
) -> Runner:
    """A runner that keeps the assignment's files, and the `private` ones, from student code."""
    answers = (assignment.folder, *assignment.sources, assignment.reference, assignment.toolkit)
    secrets = [*filter(None, answers), *private]
    memory_mb = assignment.limits.memory_mb
    return Runner(python, jobs, sandbox, secrets, memory_mb=memory_mb, separate_user=separate_user)


def require_confinement(runner: Runner) -> None:
    if runner.lacking:
        runner.close()
        raise GraderError(
            f"Student code cannot be confined here: {runner.lacking}. It could read the answers and change "
            "your files. Grade on a machine where `grader doctor` passes or, if this one is disposable or "
            "you trust the code, add --no-sandbox. " + WHERE_TO_CONFINE
        )


def default_out(assignment: Assignment) -> Path:
    return Path("reports", assignment.name)


def reference_submission(assignment: Assignment) -> Submission:
    if assignment.reference is None:
        raise GraderError(f"{assignment.folder / 'assignment.yaml'} names no reference.")
    name = assignment.file or assignment.reference.name
    return Submission("reference", {name: assignment.reference.read_bytes()}, name)
