"""Check one submission against the public cases, and say what is wrong. Exits with 0 if all pass, else 1."""

import argparse
from pathlib import Path

from grader.cli import options
from grader.cli.progress import ProgressDisplay
from grader.errors import GraderError
from grader.grading import choose_cases, grade_one
from grader.intake import read_submission
from grader.reporting.terminal import print_check, printable


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "path", nargs="?", default=".", type=Path, help="a file, folder or archive (default: .)"
    )
    options.add_assignment(parser)
    parser.add_argument(
        "--case",
        action="append",
        default=[],
        metavar="ID",
        help="run only these: ids or patterns, with commas",
    )
    parser.add_argument(
        "--hidden", action="store_true", help="run the hidden cases too, showing only verdicts"
    )
    parser.add_argument("--keep-going", action="store_true", help="go on after a timeout")
    parser.add_argument("--verbose", "-v", action="store_true", help="show every failure in full")
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="write the student's page and results.json here"
    )
    options.add_running(parser)


def run(args: argparse.Namespace) -> int:
    patterns = [pattern.strip() for listed in args.case for pattern in listed.split(",")]
    assignment = choose_cases(options.choose_assignment(args, args.path), args.hidden, patterns)
    submission = read_submission(args.path, assignment)
    max_timeouts = None if args.keep_going else 1
    with (
        options.open_runner(args, assignment, args.path) as runner,
        ProgressDisplay(len(assignment.cases)) as bar,
    ):
        result = grade_one(assignment, submission, runner, max_timeouts, bar.update)
    print_check(assignment, result, verbose=args.verbose or bool(patterns))
    if args.out:
        from grader.reporting.single import write_check

        print(
            f"\nThe full report: {printable(str(write_check(args.out, assignment, result, runner.machine)))}"
        )
    if result.score is None:
        raise GraderError(next(note.text for note in result.notes if note.kind == "grader-error"))
    return 0 if result.passed else 1
