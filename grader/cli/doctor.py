"""Try what student code can do on this machine. Exits with 0 if every promise holds, else 1."""

import argparse
import textwrap

from termcolor import colored

from grader import __version__
from grader.reporting.terminal import printable
from grader.runner.local import Runner
from grader.runner.sandbox.means import PROMISES
from grader.runner.sandbox.probes import try_promises


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--python", metavar="PATH", help="the interpreter for student code (default: this one)"
    )
    parser.add_argument("--no-sandbox", action="store_true", help="show what holds without confinement")


def run(args: argparse.Namespace) -> int:
    with Runner(args.python, sandbox=not args.no_sandbox) as runner:
        holds = try_promises(runner)
    machine = runner.machine
    numpy = f"numpy {machine.packages['numpy']}" if "numpy" in machine.packages else "no numpy"
    print(
        printable(f"grader {__version__}. Student code runs on Python {machine.python} ({machine.system})"),
        end="",
    )
    print(printable(f", with {numpy}."))
    print(f"Confinement: {machine.confinement}. Cases at once, by default: {runner.jobs}.\n\nStudent code")
    for name, promise in PROMISES.items():
        print(f"  {colored('yes', 'green') if holds[name] else colored('NO ', 'red')}  {promise}")
    if runner.lacking:
        advice = "`grader check` runs without it, and `grader grade` only with --no-sandbox."
        print("\n" + textwrap.fill(f"There is no confinement: {runner.lacking}. {advice}", 100))
    return 0 if all(holds.values()) else 1
