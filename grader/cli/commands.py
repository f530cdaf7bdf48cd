"""The list of subcommands. Each is a module here, imported only when it is the one asked for."""

import argparse
from collections.abc import Sequence
from importlib import import_module

from grader import __version__

COMMANDS = {
    "check": "check one submission, and say what is wrong",
    "explain": "find the smallest input that one submission gets wrong",
    "grade": "grade a cohort, and write its reports",
    "demo": "grade a bundled sample cohort",
    "collect": "unpack a platform's download into a folder for each student",
    "review": "open a local web app to review a graded cohort, and mark it",
    "sheets": "write blank sheets for the tutors' marks",
    "export": "fill the marks into a platform's gradebook sheet",
    "kit": "build what the class is given, or a Gradescope autograder",
    "new": "start an assignment",
    "import": "make an assignment from doctests, unit tests, or .in and .out files",
    "record": "fill in missing expectations from the reference",
    "verify": "check that the reference passes every case",
    "audit": "measure how well a case library catches mistakes",
    "doctor": "say what student code can and cannot do on this machine",
}


def dispatch(arguments: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(prog="grader", description="An autograder for Python assignments.")
    parser.add_argument("--version", action="version", version=f"grader {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    asked = arguments[0] if arguments and arguments[0] in COMMANDS else None
    for name in [asked] if asked else COMMANDS:
        # Abbreviations would become promises that any new flag could break.
        command = commands.add_parser(name, help=COMMANDS[name], allow_abbrev=False)
        if asked:
            module = import_module(f"{__package__}.{name}")
            command.description = module.__doc__
            command.set_defaults(run=module.run)
            module.configure(command)
    args = parser.parse_args(arguments or ["--help"])
    return int(args.run(args))
