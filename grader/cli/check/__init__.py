"""Check one submission against the public cases, and say what is wrong. Exits with 0 if all pass, else 1."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from grader import submissions
from grader.cli import options
from grader.model.assignment import Assignment
from grader.model.errors import GraderError
from grader.pipeline.selection import choose_assignment, choose_cases, outline_assignment
from grader.runner.pool import Runner

if TYPE_CHECKING:
    from grader.cli.check.session import CheckSession
    from grader.pipeline.check import Remarks

FORMATS = ("text", "github", "junit", "gradescope", "ed", "classroom50", "json")


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_assignment(parser)
    parser.add_argument(
        "--hidden", action="store_true", help="run the hidden cases too, showing only verdicts"
    )
    add_check_options(parser)


def add_check_options(parser: argparse.ArgumentParser) -> None:
    """The options that the students' kit has too."""
    parser.add_argument(
        "path", nargs="?", default=".", type=Path, help="a file, folder or archive (default: .)"
    )
    parser.add_argument(
        "--case",
        action="append",
        default=[],
        metavar="ID",
        help="run only these cases: ids or patterns, separated by commas",
    )
    parser.add_argument("--keep-going", action="store_true", help="run every case, even after a timeout")
    parser.add_argument("--no-repairs", action="store_true", help="do not try small edits that earn marks")
    parser.add_argument("--verbose", "-v", action="store_true", help="show every failure in full")
    parser.add_argument("--watch", action="store_true", help="check again on each save, until Ctrl-C")
    parser.add_argument(
        "--format", choices=FORMATS, default="text", help="the output format (default: %(default)s)"
    )
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="write the student's page and results.json here"
    )
    options.add_running(parser)


def run(args: argparse.Namespace) -> int:
    return run_check(args)


def run_check(
    args: argparse.Namespace, carried: Assignment | None = None, remarks: "Remarks" = lambda *_: ()
) -> int:
    """A students' kit gives the assignment that it carries, and its remarks on the student's Python."""
    if args.watch and args.format != "text":
        raise GraderError(f"--watch is for a terminal, so it cannot go with --format {args.format}.")
    try:
        return _check(args, carried, remarks)
    except GraderError as error:  # it may quote the name of a student's file
        from grader.cli.check.session import for_log

        raise GraderError(for_log(args, str(error))) from None


def _check(args: argparse.Namespace, carried: Assignment | None, remarks: "Remarks") -> int:
    outline = carried or outline_assignment(args.assignment, args.path)

    def open_runner(assignment: Assignment) -> Runner:
        # Only a kit is sure to run its user's own code.
        return options.open_runner(args, assignment, args.path, require_sandbox=carried is None)

    def load() -> Assignment:
        whole = choose_assignment(carried or outline.folder, None, args.timeout)
        patterns = [pattern.strip() for listed in args.case for pattern in listed.split(",")]
        return choose_cases(whole, args.hidden, patterns)

    if args.watch:
        from grader.cli.check.watch import WatchLoop

        WatchLoop(args, lambda: _session(args, load(), remarks), open_runner, carried is None).run()
    with open_runner(outline) as runner:
        # The rest of the grader is imported in stages, while the workers start and get ready on other cores.
        assignment = load()
        submission = submissions.read_submission(args.path, assignment)
        session = _session(args, assignment, remarks)
        report = session.check(submission, runner)
    return session.print_report(report)


def _session(args: argparse.Namespace, assignment: Assignment, remarks: "Remarks") -> "CheckSession":
    from grader.cli.check.session import CheckSession

    return CheckSession(args, assignment, remarks)
