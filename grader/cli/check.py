"""Check one submission against the public cases, and say what is wrong. Exits with 0 if all pass, else 1."""

import argparse
import os
from collections.abc import Callable
from functools import cache
from pathlib import Path

from grader.choosing import choose_assignment, choose_cases, outline_assignment
from grader.cli import options
from grader.cli.progress import ProgressDisplay
from grader.errors import GraderError
from grader.grading import Remarks, check_work, itemised
from grader.model.assignment import Assignment
from grader.reporting.report import Report
from grader.reporting.terminal.check import check_lines
from grader.reporting.terminal.style import Style, openable, show
from grader.reporting.workflow_commands import inert, on_actions
from grader.runner.scheduler import Progress

FORMATS = ("text", "github", "junit", "gradescope", "ed", "json")
FOR_PEOPLE = ("text", "github")


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_assignment(parser)
    parser.add_argument(
        "--hidden", action="store_true", help="run the hidden cases too, showing only verdicts"
    )
    configure_checking(parser)


def configure_checking(parser: argparse.ArgumentParser) -> None:
    """The options that the students' kit has too."""
    parser.add_argument(
        "path", nargs="?", default=".", type=Path, help="a file, folder or archive (default: .)"
    )
    parser.add_argument(
        "--case",
        action="append",
        default=[],
        metavar="ID",
        help="run only these: ids or patterns, with commas",
    )
    parser.add_argument("--keep-going", action="store_true", help="give every case its full time")
    parser.add_argument("--no-repairs", action="store_true", help="do not try small edits that earn marks")
    parser.add_argument("--verbose", "-v", action="store_true", help="show every failure in full")
    parser.add_argument("--watch", action="store_true", help="check again on each save, until Ctrl-C")
    parser.add_argument(
        "--format", choices=FORMATS, default="text", help="of what is printed (default: %(default)s)"
    )
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="write the student's page and results.json here"
    )
    options.add_running(parser)


def run(args: argparse.Namespace) -> int:
    return run_checking(args)


def run_checking(
    args: argparse.Namespace, carried: Assignment | None = None, remarks: Remarks = lambda *_: ()
) -> int:
    """A students' kit gives the assignment that it carries, and its remarks on the student's Python."""
    if args.watch and args.format != "text":
        raise GraderError(f"--watch is for a terminal, so it cannot go with --format {args.format}.")
    patterns = [pattern.strip() for listed in args.case for pattern in listed.split(",")]
    try:
        outline = carried or outline_assignment(args.assignment, args.path)

        @cache
        def read_cases() -> Assignment:
            whole = choose_assignment(carried or outline.folder, None, args.timeout)
            return choose_cases(whole, args.hidden, patterns)

        if args.watch:
            from grader.cli.watching import keep_checking

            read_cases()  # a mistake here is not one that saving again could mend
            keep_checking(args.path, lambda look: _check(args, outline, read_cases, remarks, look))
        return _check(args, outline, read_cases, remarks)
    except GraderError as error:  # it may quote the name of a student's file
        raise GraderError(_for_log(args, str(error))) from None


def _check(
    args: argparse.Namespace,
    outline: Assignment,
    read_cases: Callable[[], Assignment],
    remarks: Remarks,
    look: Callable[[], None] = lambda: None,
) -> int:
    """`look` is called about every second while cases run."""
    with options.open_runner(args, outline, args.path) as runner:
        assignment = read_cases()  # while the workers start
        with ProgressDisplay(len(assignment.cases)) as bar:

            def on_progress(progress: Progress) -> None:
                look()
                bar.update(progress)

            max_timeouts = None if args.keep_going else 1
            report = check_work(
                assignment, args.path, runner, max_timeouts, on_progress, remarks, repairs=not args.no_repairs
            )
    _render(args, report)
    if report.result.fault:
        raise GraderError(report.result.fault)
    return 0 if report.result.passed else 1


def _render(args: argparse.Namespace, report: Report) -> None:
    if args.format in FOR_PEOPLE:
        lines = check_lines(report, Style.of_stdout(), verbose=args.verbose or bool(args.case))
        show(_for_log(args, line) for line in lines)
    else:
        from grader.reporting.formats import RENDERERS

        print(RENDERERS[args.format](itemised(report)))
    if args.format == "github":
        _report_to_github(report, args.path)
    if args.out:
        from grader.reporting.single import write_check

        page = write_check(args.out, report)
        if args.format in FOR_PEOPLE:
            show(["", _for_log(args, f"The full report: {openable(page)}")])


def _report_to_github(report: Report, path: Path) -> None:
    from grader.reporting.formats.github import annotations, step_summary

    show(annotations(report, path))
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        with open(summary, "a", encoding="utf-8") as stream:
            stream.write(step_summary(report))


def _read_by_actions(args: argparse.Namespace) -> bool:
    return args.format == "github" or on_actions()


def _for_log(args: argparse.Namespace, text: str) -> str:
    return inert(text) if _read_by_actions(args) else text
