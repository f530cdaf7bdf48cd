"""One check, from running the cases to printing the report.

It is imported late, while the workers start.
"""

import argparse
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from grader.cli.progress import ProgressDisplay
from grader.feedback.diagnosis import itemised
from grader.feedback.report import Report
from grader.model.assignment import Assignment
from grader.model.errors import GraderError
from grader.model.submission import Submission
from grader.pipeline.check import Remarks, check_work
from grader.reports.terminal.check import check_lines
from grader.reports.terminal.style import Style, escape_ci_commands, on_actions, openable, show
from grader.runner.pool import Runner
from grader.runner.scheduler import Progress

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
        args = self.args
        with ProgressDisplay(len(self.assignment.cases)) as bar:

            def on_progress(progress: Progress) -> None:
                look()
                bar.update(progress)

            max_timeouts = None if args.keep_going else 1
            repairs = not args.no_repairs
            return check_work(
                self.assignment, submission, runner, max_timeouts, on_progress, self.remarks, repairs
            )

    def print_report(self, report: Report) -> int:
        """Print the report, and return the exit status."""
        _render(self.args, report)
        if report.result.fault:
            raise GraderError(report.result.fault)
        return 0 if report.result.passed else 1


def _render(args: argparse.Namespace, report: Report) -> None:
    if args.format in FOR_PEOPLE:
        lines = check_lines(report, Style.of_stdout(), verbose=args.verbose or bool(args.case))
        show(for_log(args, line) for line in lines)
    else:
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
