"""Options that several commands share."""

import argparse
from pathlib import Path

from grader.model.assignment import Assignment
from grader.pipeline import selection as choosing
from grader.runner import pool
from grader.runner.pool import Runner


def add_assignment(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--assignment",
        metavar="NAME_OR_FOLDER",
        help="a bundled assignment, or a folder with an assignment.yaml (default: inferred from the work)",
    )


def add_running(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("running student code")
    group.add_argument(
        "--timeout",
        type=seconds,
        metavar="SECONDS",
        help="the time limit of each case (default: the assignment's)",
    )
    group.add_argument(
        "--jobs",
        type=count,
        metavar="N",
        help="how many cases run at once (default: what cores and memory allow)",
    )
    group.add_argument("--python", metavar="PATH", help="the interpreter to run it with (default: this one)")
    group.add_argument("--no-sandbox", action="store_true", help="no sandbox: only for code that you trust")


def choose_assignment(args: argparse.Namespace, path: Path | None = None) -> Assignment:
    return choosing.choose_assignment(args.assignment, path, getattr(args, "timeout", None))


def open_runner(
    args: argparse.Namespace, assignment: Assignment, *private: Path, require_sandbox: bool = True
) -> Runner:
    return pool.open_runner(
        assignment,
        private,
        jobs=args.jobs,
        python=args.python,
        sandbox=not args.no_sandbox,
        separate_user=getattr(args, "separate_user", False),
        require_sandbox=require_sandbox,
    )


def count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of 1 or more")
    return int(text)


def seconds(text: str) -> float:
    try:
        if 0 < float(text) < float("inf"):
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not a number of seconds above 0")
