"""Grade a cohort on every case, and write its reports. If it is stopped, the same command carries on."""

import argparse
import sys
from collections import Counter, defaultdict
from contextlib import AbstractContextManager
from fractions import Fraction
from pathlib import Path

from grader.authoring.lint import lint
from grader.cli import options
from grader.cli.progress import ProgressDisplay, time_left
from grader.course import Course
from grader.feedback.attention import reason_for
from grader.feedback.report import Report
from grader.model.assignment import Assignment
from grader.model.errors import GraderError
from grader.model.notes import NoteKind
from grader.model.results import format_mark
from grader.model.text import counted, listed
from grader.pipeline.grade import Graded, Job, Listener, default_out, grade_cohort
from grader.reports.mark_changes import LEFT_OUT
from grader.reports.terminal.grade import cohort_line, repair_line
from grader.reports.terminal.style import Style, openable, printable, show
from grader.runner.pool import Pool, secrets_of
from grader.runner.scheduler import Progress
from grader.runner.store import Store

SHOWN_LINT = 10


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", type=Path, help="a folder of submissions, or a platform's download")
    options.add_assignment(parser)
    configure_grading(parser)


def configure_grading(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="the folder for the reports (default: reports/ASSIGNMENT)"
    )
    parser.add_argument("--roster", type=Path, metavar="FILE", help="a class list or gradebook export")
    parser.add_argument("--policy", type=Path, metavar="FILE", help="due time, penalties and adjustments")
    parser.add_argument(
        "--marks", type=Path, action="append", default=[], metavar="FILE", help="tutors' marks (repeatable)"
    )
    parser.add_argument("--explain", action="store_true", help="add the smallest failing inputs to the pages")
    parser.add_argument("--reveal", action="store_true", help="show the hidden cases on students' pages")
    parser.add_argument("--no-repairs", action="store_true", help="do not try small edits that earn marks")
    parser.add_argument("--fresh", action="store_true", help="run everything again, ignoring cached results")
    parser.add_argument(
        "--max-timeouts", type=options.count, metavar="N", help="stop a submission after its Nth timeout"
    )
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run the cases on this Dask cluster")
    options.add_running(parser)


def run(args: argparse.Namespace) -> int:
    assignment = options.choose_assignment(args, args.path)
    out = args.out or default_out(assignment)
    job = Job(
        args.path,
        out,
        args.roster,
        args.policy,
        args.max_timeouts,
        args.fresh,
        args.reveal,
        args.explain,
        not args.no_repairs,
        tuple(args.marks),
    )
    with ProgressDisplay() as display:
        console = _Console(assignment, display, job)
        graded = grade_cohort(assignment, job, lambda: _open_pool(args, assignment, job), console)
    console.summarise(graded)
    return 0


def _open_pool(args: argparse.Namespace, assignment: Assignment, job: Job) -> AbstractContextManager[Pool]:
    if not args.scheduler:
        return options.open_runner(args, assignment, *job.private, require_sandbox=True)
    from grader.runner.cluster import Cluster

    memory_mb, secrets = assignment.limits.memory_mb, secrets_of(assignment, job.private)
    return Cluster(args.scheduler, args.python, args.jobs, not args.no_sandbox, memory_mb, secrets)


class _Console(Listener):
    def __init__(self, assignment: Assignment, display: ProgressDisplay, job: Job) -> None:
        self._assignment, self._display, self._job = assignment, display, job
        self._warnings: Counter[str] = Counter()
        self._faults: list[str] = []
        self._held: dict[str, list[str]] = {}  # the kinds of reason, by student
        self._scores: list[Fraction] = []  # of those who handed something in
        self._missing = self._cases_run = self._lint_count = 0
        self._told_of_slow = self._searching = False
        self._with_repair: set[str] = set()

    def on_start(self, course: Course, pool: Pool) -> None:
        students, cases = len(course.submissions), len(self._assignment.cases)
        self._display.total = students * cases
        _say(f"{self._assignment.title}: {counted(students, 'student')} ({course.layout})")
        running = f"{pool.jobs} at a time on Python {pool.machine.python}"
        _say(f"{counted(cases, 'case')} each, {running}, confinement: {pool.machine.confinement}")
        print()

    def on_waiting(self) -> None:
        print(printable(f"Another run is using {self._job.out}. Waiting for it to finish."), file=sys.stderr)

    def on_open(self, pool: Pool, store: Store) -> None:
        warnings = lint(self._assignment, pool, store)
        self._lint_count = len(warnings)
        with self._display.paused():
            for warning in warnings[:SHOWN_LINT]:
                _say(str(warning))

    def on_report(self, report: Report) -> None:
        result = report.result
        with self._display.paused():
            show([cohort_line(report, Style.of_stdout())])
        if report.status == "missing":
            self._missing += 1
        elif result.score is not None:
            self._scores.append(result.score)
        self._warnings.update(note.text for note in result.notes if note.kind == NoteKind.MISSING_PACKAGE)
        self._held[result.submission.id] = [each.kind for each in result.held]
        if result.repair or result.located:
            self._with_repair.add(result.submission.id)
        if result.fault:
            self._faults.append(result.fault)

    def on_searching(self, students: int) -> None:
        self._searching = True
        tried = {"small repairs": self._job.repairs, "smaller failing inputs": self._job.explain}
        what = " and ".join(name for name, wanted in tried.items() if wanted)
        with self._display.paused():
            print()
            _say(f"The marks are written. Trying {what} for {counted(students, 'student')}.")
        self._display.count_instead(students, "students")

    def on_searched(self, report: Report) -> None:
        self._held[report.result.submission.id] = [each.kind for each in report.result.held]
        if (
            report.result.repair or report.result.located
        ) and report.result.submission.id not in self._with_repair:
            with self._display.paused():
                show([repair_line(report)])
        self._display.advance()

    def on_progress(self, progress: Progress) -> None:
        self._cases_run = progress.cases_run
        self._display.update(progress)
        if progress.only_slow_left and not self._told_of_slow:
            self._told_of_slow = True
            with self._display.paused():
                _say(
                    f"{counted(progress.slow, 'slow submission')} went to the back of the queue: "
                    f"{time_left(progress)}. Their provisional results and all other reports are at "
                    f"{openable(self._job.out / 'index.html')}. "
                    "--max-timeouts N stops one that keeps timing out."
                )

    def summarise(self, graded: Graded) -> None:
        print()
        if self._lint_count:
            _say(f"The library has {counted(self._lint_count, 'warning')}, which `grader verify` lists.")
        for note in graded.notes:
            if note.kind not in LEFT_OUT:
                _say(f"Note: {note.text}")
        for text, students in sorted(self._warnings.items()):
            _say(f"Warning for {counted(students, 'student')}: {text} If allowed, install it and rerun.")
        if graded.changes:
            _say(f"{counted(len(graded.changes), 'mark')} changed:")
            for change in graded.changes:
                _say(f"  {change}")
        self._count_students()
        for note in graded.notes:  # last, since a list of changes can fill the screen
            if note.kind in LEFT_OUT:
                _say(f"Warning: {note.text}")
        _say(f"Reports: {openable(graded.out / 'index.html')}")
        if self._faults:
            raise GraderError(f"{counted(len(self._faults), 'student')} got no mark. {self._faults[0]}")

    def _count_students(self) -> None:
        if scores := self._scores:
            mean = format_mark(sum(scores, Fraction()) / len(scores))
            reused = "" if self._cases_run or self._searching else " Nothing had to run again."
            _say(f"Graded {len(scores)}: mean {mean} of {format_mark(self._assignment.max_score)}.{reused}")
        if self._missing:
            _say(f"Nothing to grade for {counted(self._missing, 'student')}.")
        by_reason = defaultdict(list)
        for student, kinds in sorted(self._held.items()):
            for kind in dict.fromkeys(kinds):
                by_reason[kind].append(student)
        for kind, students in by_reason.items():
            reason = reason_for(kind)
            _say(f"Held: {listed(students)}. {reason.title}. {reason.advice}")


def _say(line: str) -> None:
    print(printable(line), flush=True)
