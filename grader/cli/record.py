"""Fill in missing expectations with what the reference does. Exits with 1 if any cannot be recorded.

Only steps with no prints, returns or raises are added to. Everything else in the files stays as it is.
"""

import argparse
from dataclasses import replace

from grader.authoring.recording import Entry, record
from grader.cli import options
from grader.clipping import clipped
from grader.errors import GraderError
from grader.library import load_assignment
from grader.model.assignment import Answer
from grader.plurals import counted
from grader.reporting.terminal.style import printable, show

SHOWN = 57  # characters of a piece of code or of an expectation


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="ASSIGNMENT", help="its folder (default: .)")
    parser.add_argument("--assignment", metavar="FOLDER", help="the same, as other commands take it")
    options.add_running(parser)


def run(args: argparse.Namespace) -> int:
    if args.name and args.assignment:
        raise GraderError("Name the assignment once, with or without --assignment.")
    assignment = load_assignment(args.name or args.assignment or ".", unfinished=True)
    if args.timeout:
        assignment = replace(assignment, limits=replace(assignment.limits, seconds=args.timeout))
    with options.open_runner(args, assignment) as runner:
        entries = record(assignment, runner)
    recorded = sum(entry.answer is not None for entry in entries)
    show([*(printable(_describe(entry)) for entry in entries), _summary(recorded, len(entries) - recorded)])
    return 0 if recorded == len(entries) else 1


def _describe(entry: Entry) -> str:
    outcome = _outcome(entry.answer) if entry.answer else f"not recorded: {entry.problem}"
    return f"{entry.path.name}:{entry.line}: {outcome}"


def _outcome(answer: Answer) -> str:
    parts = {
        "prints": answer.prints and repr(answer.prints),
        "returns": answer.returns,
        "raises": answer.raises,
    }
    told = " and ".join(f"{verb} {clipped(str(text), SHOWN)}" for verb, text in parts.items() if text)
    return f"{clipped(answer.run.splitlines()[-1], SHOWN)} {told}"


def _summary(recorded: int, left: int) -> str:
    if not recorded and not left:
        return "Nothing to record: no expectation is missing."
    if left:
        return f"Recorded {counted(recorded, 'step')}, and could not record {left}."
    return f"Recorded {counted(recorded, 'step')}. Check the answers: a slip in the reference is in them too."
