"""Fill in missing expectations with what the reference does. Exits with 1 if any cannot be recorded.

Only steps with no expectation are changed, and only missing `from` files are written.
Everything else in the files stays as it is.
"""

import argparse
import os

from grader.assignment import load_assignment
from grader.authoring.lint import lint, names_for_content
from grader.authoring.recorder import Recording, record
from grader.cli import options
from grader.model.assignment import Answer
from grader.model.errors import GraderError
from grader.model.text import clipped, counted
from grader.reports.terminal.style import printable, show

SHOWN = 57  # characters of a piece of code or of an expectation


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="ASSIGNMENT", help="its folder (default: .)")
    parser.add_argument("--assignment", metavar="FOLDER", help="another way to give ASSIGNMENT")
    options.add_running(parser)


def run(args: argparse.Namespace) -> int:
    if args.name and args.assignment:
        raise GraderError("Name the assignment once, with or without --assignment.")
    folder = args.name or args.assignment or "."
    assignment = load_assignment(folder, unfinished=True).with_time_limit(args.timeout)
    with options.open_runner(args, assignment, require_sandbox=False) as runner:
        entries = record(assignment, runner)
        left = sum(1 for entry in entries if entry.answer is None)
        # Read again for its new lines. A step that was left has been named already.
        written = load_assignment(folder, unfinished=True)
        warnings = list(names_for_content(written)) if left else lint(written, runner)
    lines = [line for entry in entries for line in _describe(entry)]
    lines += [str(warning) for warning in warnings]
    show([*map(printable, lines), _summary(len(entries) - left, left)])
    return 1 if left else 0


def _describe(entry: Recording) -> list[str]:
    place = f"{entry.path.name}:{entry.line}"
    if entry.answer is None:
        return [f"{place}: not recorded: {entry.problem}"]
    return [
        f"{place}: {_outcome(entry, entry.answer)}",
        *(f"{place}: warning: {doubt}" for doubt in entry.doubts),
    ]


def _outcome(entry: Recording, answer: Answer) -> str:
    told = []
    for key in entry.additions:
        expected = getattr(answer, key, entry.additions[key])  # a matcher need have no field
        text = repr(expected) if key == "prints" else str(expected)
        told.append(f"{key} {clipped(text, SHOWN)}")
    told += [f"fills {os.path.relpath(path, entry.path.parent)}" for path in entry.files]
    return f"{clipped(answer.run.splitlines()[-1], SHOWN)} {' and '.join(told)}"


def _summary(recorded: int, left: int) -> str:
    if not recorded and not left:
        return "Nothing to record: no expectation is missing."
    if left:
        return f"Recorded {counted(recorded, 'step')}, and could not record {left}."
    return f"Recorded {counted(recorded, 'step')}. Check the answers: they copy any bug in the reference."
