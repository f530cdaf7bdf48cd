"""Measure how well a case library catches mistakes, by grading mutants of its reference.

Exits with 1 if a mutant keeps full marks and an input is found that shows it to be wrong.
"""

import argparse
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

from grader.cli import options
from grader.model.errors import GraderError
from grader.model.files import write_text
from grader.model.text import counted
from grader.pipeline.check import reference_submission
from grader.pipeline.selection import choose_assignment
from grader.reports.terminal.style import Style, show

RANDOM_INPUTS = 300


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="ASSIGNMENT", help="a bundled assignment, or a folder")
    parser.add_argument("--save", type=Path, metavar="FILE", help="write the cases it finds to a new file")
    parser.add_argument(
        "--random",
        type=int,
        default=RANDOM_INPUTS,
        metavar="N",
        help="random inputs to try on each surviving mutant (default: %(default)s)",
    )
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="for the random inputs (default: 0)")
    options.add_running(parser)


def run(args: argparse.Namespace) -> int:
    _refuse_early(args)
    # These need the extra, so they cannot be imported until it is known to be there.
    from grader.authoring.audit import findings as report
    from grader.authoring.audit.constant_guess import constant_guess
    from grader.authoring.audit.survivors import try_mutants

    assignment = choose_assignment(args.name, None, args.timeout)
    reference = reference_submission(assignment)
    if assignment.form != "module":
        raise GraderError(f"An audit changes one Python file, so it cannot take a {assignment.form}.")
    style = Style.of_stdout()
    cases = counted(len(assignment.cases), "case")
    title = style.paint(f"{assignment.title}: {cases}, {assignment.hidden_cases:,} hidden", None, "bold")
    show([title, "", *report.rubric_lines(style, assignment, constant_guess(assignment)), ""])
    if assignment.right_implementations:
        show(["No mutants were tried. Here the reference is a file of tests, and the cases are its mutants."])
        return 0
    # A mutant is code that nobody has read, and may delete or write what the reference would not.
    with options.open_runner(args, assignment) as runner, _progress() as on_progress:
        trial = try_mutants(
            assignment, reference, runner, seed=args.seed, count=args.random, on_progress=on_progress
        )
    show(report.trial_lines(style, assignment, trial, args.random))
    if not trial.new_cases:
        return 0
    if args.save:
        write_text(args.save, report.cases_file(trial.new_cases))
    show(["", *report.offer_lines(trial.new_cases, args.save)])
    return 1


def _refuse_early(args: argparse.Namespace) -> None:
    if args.random < 0:
        raise GraderError(f"--random must be 0 or more, not {args.random}.")
    if args.save and args.save.exists():
        raise GraderError(f"{args.save} exists already. Give --save the name of a new file.")
    if find_spec("mutmut") is None:
        raise GraderError("An audit needs mutmut. In the grader's checkout, run: pip install '.[audit]'")


@contextmanager
def _progress() -> Iterator[Callable[[str, int, int], None]]:
    """A bar on a terminal, and nothing elsewhere."""
    from tqdm import tqdm

    with tqdm(desc="Making mutants", unit="mutant", leave=False, disable=not sys.stderr.isatty()) as bar:

        def update(stage: str, done: int, total: int) -> None:
            if done == 1:
                bar.set_description_str(stage, refresh=False)
                bar.reset(total)
            bar.update()

        yield update
