"""Checking one submission: run, mark, seek a repair, diagnose.

`check` is the Python API, and the command uses `Check`. Marking is imported while the cases run, and
whatever only a failure needs is imported on use, so that a check that passes is quick.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from grader.model.assignment import Assignment, Case
from grader.model.errors import GraderError
from grader.model.image import may_draw
from grader.model.notes import Note, NoteKind
from grader.model.observation import Machine, Observed
from grader.model.submission import Submission
from grader.model.text import counted
from grader.pipeline.selection import choose_assignment, choose_cases, require_positive
from grader.runner.pool import Pool, open_runner
from grader.runner.quick_run import QuickRun
from grader.runner.scheduler import Progress
from grader.runner.suites import solution_submission

if TYPE_CHECKING:
    from grader.feedback.cards import Explanation
    from grader.feedback.report import Report
    from grader.model.results import SubmissionResult

Remarks = Callable[[Submission, Machine], Iterable[Note]]
AFTER_A_TIMEOUT = (
    "To save time after a timeout, only quick cases were run to their end. That leaves {} not run: "
    "neither passed nor failed, and with no marks in this figure. `--keep-going` waits for every case."
)
STOPPED = (
    "The check was stopped with {} not run: neither passed nor failed, and with no marks in this figure."
)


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
    repairs: bool = True,
) -> SubmissionResult:
    """One submission's result. Of a hidden case it holds only the id and the verdict."""
    from grader.submissions import read_submission

    require_positive(timeout=timeout, max_timeouts=max_timeouts, jobs=jobs)
    patterns = [cases] if isinstance(cases, str) else cases
    chosen = choose_cases(choose_assignment(assignment, Path(path), timeout), hidden, patterns)
    with open_runner(chosen, [Path(path)], jobs=jobs, python=python, sandbox=sandbox) as runner:
        submission = read_submission(path, chosen)
        return Check(chosen, submission, runner, max_timeouts, repairs).run().result


class Check:
    """Observes one submission, marks it and diagnoses it. The caller renders the report."""

    def __init__(
        self,
        assignment: Assignment,
        submission: Submission,
        runner: Pool,
        max_timeouts: int | None,
        repairs: bool = True,
        remarks: Remarks = lambda submission, machine: (),
    ) -> None:
        if any(map(may_draw, submission.sources)):
            from grader.feedback.pictures import with_pictures

            assignment = with_pictures(assignment, runner)
        self._assignment, self._runner, self._max_timeouts = assignment, runner, max_timeouts
        self._repairs, self._remarks = repairs, tuple(remarks(submission, runner.machine))
        self._cases = QuickRun(assignment, submission, runner, max_timeouts, self._to_trace)

    def run(
        self,
        on_progress: Callable[[Progress], None] = lambda progress: None,
        on_searching: Callable[[Report], None] = lambda report: None,
    ) -> Report:
        def meanwhile(progress: Progress) -> None:
            import_module("grader.feedback.diagnosis")
            on_progress(progress)

        result = self._marked(self._cases.observe(meanwhile), AFTER_A_TIMEOUT)
        if result.passed:
            return self._report(result)
        on_searching(self._report(result))
        explanations = self._smaller_inputs(result)
        if self._repairs:
            from grader.feedback.fixes import with_fixes

            assignment = self._assignment
            result = with_fixes(assignment, result, self._runner, self._max_timeouts, logic=assignment.locate)
        return self._report(result, explanations)

    def so_far(self) -> Report | None:
        """On the cases that have ended. None while the program is still being loaded."""
        observed = self._cases.so_far()
        return self._report(self._marked(observed, STOPPED)) if observed.trial else None

    def _to_trace(self, observed: Observed) -> Iterable[Case]:
        from grader.feedback.diagnosis import examples_to_trace

        return examples_to_trace(self._assignment, self._runner.machine)(observed)

    def _marked(self, observed: Observed, why_not_run: str) -> SubmissionResult:
        from grader.judge import mark_submission

        result = mark_submission(self._assignment, observed, self._runner.machine)
        text = why_not_run.format(counted(sum(each.verdict == "not-run" for each in result.cases), "case"))
        notes = (
            replace(note, text=text) if note.kind == NoteKind.CUT_SHORT else note for note in result.notes
        )
        return replace(result, notes=(*notes, *self._remarks))

    def _smaller_inputs(self, result: SubmissionResult) -> tuple[Explanation, ...]:
        """Not for chosen cases, nor after a hidden case, since what the program then prints is shown."""
        assignment = self._assignment
        if not assignment.toolkit or assignment.narrowed or any(case.hidden for case in assignment.cases):
            return ()
        from grader.feedback.smallest_inputs import shrink_public

        return shrink_public(self._assignment, result, self._runner).explanations

    def _report(self, result: SubmissionResult, explanations: Iterable[Explanation] = ()) -> Report:
        from grader.feedback.diagnosis import report_on

        return report_on(self._assignment, result, self._runner.machine, explanations=explanations)


def reference_submission(assignment: Assignment) -> Submission:
    if assignment.reference is None:
        raise GraderError(f"{assignment.folder / 'assignment.yaml'} names no reference.")
    return solution_submission(assignment.reference, assignment)
