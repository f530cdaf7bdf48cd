"""Grade the sample cohort that comes with a bundled assignment, as `grader grade` would."""

import argparse

from grader.assignment.bundled import SAMPLES, bundled_names
from grader.cli import grade


def configure(parser: argparse.ArgumentParser) -> None:
    names = bundled_names()
    parser.add_argument("assignment", nargs="?", choices=names, default=names[0], help="default: %(default)s")
    grade.configure_grading(parser)


def run(args: argparse.Namespace) -> int:
    args.path = SAMPLES / args.assignment
    return grade.run(args)
