"""Test what student code can do on this machine. Exits with 0 if every line says yes, else 1."""

import argparse
import textwrap

from termcolor import colored

from grader import __version__
from grader.assignment import describe_assignment
from grader.model.assignment import Limits
from grader.model.observation import Machine
from grader.reports.terminal import printable
from grader.runner.pool import Runner
from grader.runner.sandbox.support import PROMISES, WHERE_TO_CONFINE
from grader.runner.self_test import find_machine_fault, try_promises


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--assignment",
        metavar="NAME_OR_FOLDER",
        help="test with this assignment's limits (default: the usual limits)",
    )
    parser.add_argument(
        "--python", metavar="PATH", help="the interpreter for student code (default: this one)"
    )
    parser.add_argument("--no-sandbox", action="store_true", help="test without the sandbox")


def run(args: argparse.Namespace) -> int:
    limits = describe_assignment(args.assignment).limits if args.assignment else Limits()
    with Runner(args.python, sandbox=not args.no_sandbox, memory_mb=limits.memory_mb) as runner:
        _introduce(runner.machine, runner.jobs)
        unfit = find_machine_fault(runner, limits)
        # Where ordinary programs fail, a probe that fails proves nothing.
        holds = {} if unfit else try_promises(runner)
    print("\nStudent code")
    _print_finding(not unfit, "can do all that its limits allow")
    for name, held in holds.items():
        _print_finding(held, PROMISES[name])
    if unfit:
        _print_paragraph(f"`grader grade` will not run here: {unfit}")
    if runner.lacking:
        commands = "So the grader runs a student's code only with --no-sandbox."
        _print_paragraph(f"There is no confinement: {runner.lacking}. {commands}")
        if not args.no_sandbox:
            _print_paragraph(WHERE_TO_CONFINE)
    return 0 if not unfit and all(holds.values()) else 1


def _introduce(machine: Machine, jobs: int) -> None:
    numpy = f"numpy {machine.packages['numpy']}" if "numpy" in machine.packages else "no numpy"
    python = f"Python {machine.python} ({machine.system}), with {numpy}"
    print(printable(f"grader {__version__}. Student code runs on {python}."))
    print(f"Confinement: {machine.confinement}. Cases that run at once by default: {jobs}.")


def _print_finding(good: bool, text: str) -> None:
    print(f"  {colored('yes', 'green') if good else colored('NO ', 'red')}  {text}")


def _print_paragraph(text: str) -> None:
    print("\n" + textwrap.fill(printable(text), 100, break_long_words=False, break_on_hyphens=False))
