"""One run on Gradescope. `run_autograder` starts it, having closed the platform's folders to other users.

It grades against the clock: the quick cases first, so that slow ones cost no marks but their own.
"""

import json
import os
import sys
import traceback
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from time import monotonic

from grader.feedback.diagnosis import examples_to_trace, itemised, report_on
from grader.feedback.fixes import with_fixes
from grader.feedback.report import Report
from grader.judge.score import mark_submission
from grader.kit.run.contents import Manifest, minor, unpacked
from grader.model.assignment import Answer, Assignment, Case, ExpectedError, Step
from grader.model.errors import GraderError
from grader.model.files import write_text
from grader.model.notes import NoteKind
from grader.model.observation import Observation, Observed
from grader.model.results import SubmissionResult, format_mark
from grader.model.submission import Submission
from grader.model.text import counted
from grader.reports.formats.gradescope import feedback, scored, unscored
from grader.reports.results_json import Json
from grader.reports.terminal.style import printable
from grader.runner.confirmation import Confirmer
from grader.runner.pool import Receiver, Runner, ignore, open_runner
from grader.runner.run_and_mark import grade_one
from grader.runner.scheduler import Progress
from grader.submissions import read_submission

TRIAL_SECONDS = (0.5, 4)  # a case that outlasts one of these is tried again later, with the next


class _TimeIsUp(Exception):
    pass


class _Timed:
    """A pool that starts nothing after a monotonic time."""

    def __init__(self, runner: Runner, until: float) -> None:
        self._runner, self._until = runner, until
        self.machine, self.fingerprint, self.jobs = runner.machine, runner.fingerprint, runner.jobs

    def submit(self, batch: str, done: Receiver, slow: Receiver = ignore) -> None:
        if monotonic() >= self._until:
            raise _TimeIsUp
        self._runner.submit(batch, done, slow)


@dataclass
class Tally:
    """What has been observed of one submission. Only a timeout under the full limit counts as one."""

    submission: Submission
    _load: Observation | None = None
    _cases: dict[str, Observation] = field(default_factory=dict)

    def left(self, assignment: Assignment) -> list[Case]:
        """The cases that have yet to run."""
        if self.submission.entry is None or (self._load and not self._load.ready):
            return []
        return [case for case in assignment.cases if case.id not in self._cases]

    @property
    def started(self) -> bool:
        return self._load is not None or self.submission.entry is None

    def result(self, assignment: Assignment, runner: Runner) -> SubmissionResult:
        """The cases that are left are `not-run`, and earn nothing."""
        load = self._load
        if not self.started:
            load = Observation("timeout", detail="The time ran out before it had been imported.")
        cases = tuple(self._cases.get(case.id) for case in assignment.cases)
        result = mark_submission(assignment, Observed(self.submission, load, cases), runner.machine)
        # That note would blame a count of timeouts.
        return replace(result, notes=tuple(note for note in result.notes if note.kind != NoteKind.CUT_SHORT))

    def observe(
        self, assignment: Assignment, runner: Runner, until: float, on_news: Callable[[], None]
    ) -> None:
        """Run what is left until that monotonic time. A case may then be running: close the runner."""
        told = len(self._cases)

        def on_progress(progress: Progress) -> None:
            nonlocal told
            if len(self._cases) > told:
                told = len(self._cases)
                on_news()
            if monotonic() >= until:
                raise _TimeIsUp

        full = max(assignment.longest_limit, assignment.limits.seconds)
        with suppress(_TimeIsUp):
            for seconds in (*(trial for trial in TRIAL_SECONDS if 2 * trial < full), full):
                if left := self.left(assignment):
                    trial = replace(assignment, cases=tuple(left)).hurried(seconds)
                    keep = partial(self._keep, seconds == full)
                    to_trace = examples_to_trace(trial, runner.machine)
                    grade_one(trial, self.submission, runner, None, on_progress, keep, to_trace)

    def confirm(self, assignment: Assignment, runner: Runner, confirmable: Collection[str]) -> None:
        runs = tuple(self._cases.get(case.id) for case in assignment.cases)
        observed = Confirmer(assignment, runner).confirm(
            Observed(self.submission, self._load, runs), confirmable
        )
        self._cases = {
            case.id: run for case, run in zip(assignment.cases, observed.cases, strict=True) if run
        }

    def fixes(self, public: Assignment, runner: Runner, until: float) -> SubmissionResult | None:
        """On the public cases, if all have run. The search is given up at that monotonic time."""
        if self.left(public) or not self.started:
            return None
        with suppress(_TimeIsUp):
            return with_fixes(
                public, self.result(public, runner), _Timed(runner, until), 1, logic=public.locate
            )
        return None

    def _keep(self, in_full: bool, case: Case | None, observation: Observation) -> None:
        if observation.end == "timeout" and not (in_full or observation.is_endless):
            return
        if case:
            self._cases[case.id] = observation
        elif self._load is None or observation.end == "grader-error":
            self._load = observation


PUBLIC_SHARE = 1 / 3  # of the time, at most, before the hidden cases have their turn
CONFIRMATION_SHARE = 1 / 4  # of the time that is then left, kept for confirming a suite's passes
REPAIR_SECONDS = 30
HELD = "There is no mark yet: staff have to check passes that a second run did not confirm. Tell them."
UNFINISHED = "Grading was interrupted."


def main(zipapp: str) -> int:
    root, seconds, release = sys.argv[1:]
    run = Run(Path(root), Path(zipapp), monotonic() + float(seconds), release)
    try:
        with unpacked(run.zipapp) as (assignment, manifest):
            run.grade(assignment, manifest)
    except Exception as error:
        traceback.print_exc()  # only staff see what is printed
        run.publish(unscored(str(error) if isinstance(error, GraderError) else "Its output has the cause."))
    return 0


@dataclass(frozen=True)
class Run:
    root: Path
    zipapp: Path
    deadline: float  # in monotonic time
    release: str

    @property
    def results(self) -> Path:
        return self.root / "results" / "results.json"

    def publish(self, document: Json) -> None:
        write_text(self.results, json.dumps(document, indent=1))

    def grade(self, assignment: Assignment, manifest: Manifest) -> None:
        """What a student is shown is settled before any hidden input reaches their code.

        Without Landlock it could leave one in /tmp, for a later public case to print.
        """
        separate_user = self._confining_setting(assignment)
        tally = Tally(read_submission(self.root / "submission", assignment))
        public = assignment.public()

        def settled(result: SubmissionResult | None = None) -> Json:
            result = result or tally.result(public, runner)
            report = itemised(report_on(public, result, runner.machine))
            return _remarked(feedback(report), _cut_short(tally, public))

        def interim(shown: Json) -> None:
            """It stands if the grader is killed, so it has the feedback so far and no score."""
            self.publish({**unscored(UNFINISHED), "tests": shown["tests"]})

        def update(shown: Json, *remarks: str) -> None:
            # Marks and verdicts need no diagnosis.
            report = Report.redacted_for(
                "check", assignment, tally.result(assignment, runner), runner.machine
            )
            self.publish(scored(report, _remarked(shown, remarks), self.release))

        with self._runner(assignment, separate_user) as runner:
            share = PUBLIC_SHARE if assignment.hidden_cases else 1
            until = monotonic() + (self.deadline - monotonic()) * share
            tally.observe(public, runner, until, lambda: interim(settled()))
            # A repair's last case may start at the last moment, and the marks must not pay for that.
            repair_until = min(until - assignment.longest_limit, monotonic() + REPAIR_SECONDS)
            searched = tally.fixes(public, runner, repair_until)
        shown = settled(searched)
        until = self.deadline - (self.deadline - monotonic()) * (
            CONFIRMATION_SHARE if manifest.confirmable else 0
        )
        if monotonic() < until:
            with self._runner(assignment, separate_user) as runner:
                tally.observe(assignment, runner, until, lambda: interim(shown))
        if manifest.confirmable:
            interim(shown)  # running out of time must be no way round confirmation
            with self._runner(assignment, separate_user) as runner:
                if _allows_children(assignment, runner):
                    tally.confirm(assignment, runner, manifest.confirmable)
        if tally.result(assignment, runner).unconfirmed:
            self.publish({**unscored(""), "output": HELD, "tests": shown["tests"]})
        elif tally.left(assignment):
            update(shown, "The time for grading ran out. Cases left earn nothing.")
        else:
            update(shown)
        _tell_staff(assignment, manifest, tally, runner)

    def _runner(self, assignment: Assignment, separate_user: bool) -> Runner:
        private = (self.root / name for name in ("source", "results", "submission"))
        # Where Landlock is missing, the separate user confines it. `_confining_setting` tries that out.
        return open_runner(assignment, private, jobs=1, separate_user=separate_user, require_sandbox=False)

    def _confining_setting(self, assignment: Assignment) -> bool:
        """Whether to use a separate user. Tried out, lest a fault of the machine pass for a student's."""
        refused = ExpectedError("PermissionError")
        secrets = ((self.zipapp, "rb"), (assignment.sources[0], "rb"), (self.results, "ab"))
        answers = [
            Answer("import colorsys"),
            *(Answer(f"open({str(p)!r}, {m!r})", raises=refused) for p, m in secrets),
        ]
        trial = replace(assignment, cases=(Case("trial", tuple(Step((each,)) for each in answers)),))
        for separate_user in (True, False) if os.geteuid() == 0 else (False,):
            with self._runner(assignment, separate_user) as runner:
                if grade_one(trial, Submission("trial", {"trial.py": b""}, "trial.py"), runner).passed:
                    return separate_user
        raise GraderError(
            "Student code cannot be confined here. That needs either Landlock, or root and a Python that "
            f"other users can read; this one is {sys.executable}."
        )


def _allows_children(assignment: Assignment, runner: Runner) -> bool:
    """Tried with a program of ours, so that no submission has a say in whether it is confirmed."""
    trial = replace(assignment, cases=(), limits=replace(assignment.limits, processes=1))
    fault = grade_one(trial, Submission("trial", {"trial.py": b""}, "trial.py"), runner).fault
    if fault:
        print(f"No pass can be confirmed in this container, so use `grader grade` for that. {fault}")
    return not fault


def _cut_short(tally: Tally, public: Assignment) -> list[str]:
    if not tally.left(public):
        return []
    left = counted(len(tally.left(public)), "public case")
    text = f"{left} had no result in the time set aside for feedback, and went to the end of the queue."
    return [text]


def _remarked(shown: Json, remarks: Iterable[str]) -> Json:
    return shown | {"output": "\n".join([*remarks, shown["output"]])}


def _tell_staff(assignment: Assignment, manifest: Manifest, tally: Tally, runner: Runner) -> None:
    machine, result = runner.machine, tally.result(assignment, runner)
    print(f"Python {machine.python}; confinement: {machine.confinement}.")
    if minor(machine.python) != manifest.minor_version:
        print(f"The autograder was built for Python {manifest.minor_version}, where results can differ.")
    if left := tally.left(assignment):
        print(f"The time ran out with {counted(len(left), 'case')} not run. `grader grade` would run them.")
    for note in result.notes:
        print(printable(note.text))
    if result.unconfirmed and result.score is not None:
        score, doubted = format_mark(result.score), format_mark(result.unconfirmed.marks)
        print(f"The score would be {score}, of which {doubted} is not confirmed. Read the code.")
        for case in result.unconfirmed.cases:
            second = case.observation and case.observation.failed_confirmation
            assert second
            print(printable(f"{case.case.test} passed, but in two processes: {second.test_result!r}"))
    for number, each in enumerate((each for each in result.cases if each.case.hidden), 1):
        if not each.passed:
            print(f"Hidden case {number} is {each.case.id}: {each.verdict}")
