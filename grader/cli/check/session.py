"""One check, from running the cases to printing the report.

It is imported late, while the workers start, and what shows a report is imported later still.
"""

from __future__ import annotations

import argparse
import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from grader.cli.check.interim import InterimResults
from grader.cli.progress import ProgressDisplay
from grader.model.assignment import Assignment
from grader.model.errors import GraderError
from grader.model.submission import Submission
from grader.pipeline.check import Check, Remarks
from grader.reports.terminal.style import Style, escape_ci_commands, on_actions, openable, show
from grader.runner.pool import Runner
from grader.runner.scheduler import Progress

if TYPE_CHECKING:
    from grader.feedback.report import Report

FOR_PEOPLE = ("text", "github")


@dataclass(frozen=True)
class CheckSession:
    args: argparse.Namespace
    assignment: Assignment
    remarks: Remarks

    def check(
        self, submission: Submission, runner: Runner, look: Callable[[], None] = lambda: None
    ) -> Report:
        """`look` is called at least every second while cases run."""
        args, max_timeouts = self.args, None if self.args.keep_going else 1
        check = Check(self.assignment, submission, runner, max_timeouts, not args.no_repairs, self.remarks)

        def on_progress(progress: Progress) -> None:
            look()
            bar.update(progress)
            interim.while_running(progress.cases_done, check.so_far)

        try:
            with (
                ProgressDisplay(len(self.assignment.cases)) as bar,
                InterimResults(bar, partial(for_log, args)) as interim,
            ):
                return check.run(on_progress, interim.while_searching)
        except KeyboardInterrupt:
            # Only for people: no other program, and no file, may take a part of a score for the whole.
            if args.format in FOR_PEOPLE and (report := check.so_far()):
                _show_for_people(args, report)
            raise

    def print_report(self, report: Report) -> int:
        """Print the report, and return the exit status."""
        _render(self.args, report)
        if report.result.fault:
            raise GraderError(report.result.fault)
        # Classroom 50 takes any other status for a failure of the grader.
        return 0 if report.result.passed or self.args.format == "classroom50" else 1


def _show_for_people(args: argparse.Namespace, report: Report) -> None:
    from grader.reports.terminal.check import check_lines

    lines = check_lines(report, Style.of_stdout(), verbose=args.verbose or bool(args.case))
    show(for_log(args, line) for line in lines)


def _render(args: argparse.Namespace, report: Report) -> None:
    if args.format in FOR_PEOPLE:
        _show_for_people(args, report)
    else:
        from grader.feedback.diagnosis import itemised
        from grader.reports.formats import RENDERERS

        print(RENDERERS[args.format](itemised(report)))
    if args.format == "github":
        _report_to_github(report, args.path)
    if args.out:
        from grader.reports.check_folder import write_check

        page = write_check(args.out, report)
        if args.format in FOR_PEOPLE:
            show(["", for_log(args, f"The full report: {openable(page)}")])


def _report_to_github(report: Report, path: Path) -> None:
    from grader.reports.formats.github import annotations, step_summary

    show(annotations(report, path))
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        with open(summary, "a", encoding="utf-8") as stream:
            stream.write(step_summary(report))


def for_log(args: argparse.Namespace, text: str) -> str:
    read_by_actions = args.format == "github" or on_actions()
    return escape_ci_commands(text) if read_by_actions else text
