"""The `grader` command. Each subcommand is a module here, imported only when it is the one asked for."""

import argparse
import atexit
import gc
import io
import os
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import TypeVar

from grader import __version__
from grader.errors import GraderError

Arguments = TypeVar("Arguments")

COMMANDS = {
    "check": "check one submission, and say what is wrong",
    "explain": "find the smallest input that one submission gets wrong",
    "grade": "grade a cohort, and write its reports",
    "demo": "grade a bundled sample cohort",
    "collect": "unpack a platform's download into a folder for each student",
    "export": "fill the marks into a platform's gradebook sheet",
    "kit": "build what the class is given, or a Gradescope autograder",
    "new": "start an assignment",
    "record": "fill in missing expectations from the reference",
    "verify": "hold a case library against its reference",
    "audit": "measure how well a case library catches mistakes",
    "doctor": "say what student code can and cannot do on this machine",
}


def main(arguments: Sequence[str] | None = None) -> int:
    if arguments is None:
        arguments = sys.argv[1:]
        _spare_the_collector()
    return run_guarded(_dispatch, arguments)


def _dispatch(arguments: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(prog="grader", description="An autograder for Python assignments.")
    parser.add_argument("--version", action="version", version=f"grader {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    asked = arguments[0] if arguments and arguments[0] in COMMANDS else None
    for name in [asked] if asked else COMMANDS:
        # Abbreviations would become promises that any new flag could break.
        command = commands.add_parser(name, help=COMMANDS[name], allow_abbrev=False)
        if asked:
            module = import_module(f"{__name__}.{name}")
            command.description = module.__doc__
            command.set_defaults(run=module.run)
            module.configure(command)
    args = parser.parse_args(arguments or ["--help"])
    return int(args.run(args))


def _spare_the_collector() -> None:
    """Starting and exiting handle many objects and little garbage, so looking for it only slows a check."""
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)


def run_guarded(run: Callable[[Arguments], int], args: Arguments) -> int:
    """Turn whatever stops a command into a message and an exit status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        status = run(args)
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        return _stop("stopped.", 130)
    except BrokenPipeError:  # as after `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except GraderError as error:
        return _stop(f"error: {error}", 2)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        return _stop(f"error: {place}{error.strerror or error}.", 2)
    except Exception:
        import traceback

        # Python's own exit status for this, 1, would say that a submission had failed.
        return _stop(f"error: this is a fault in the grader.\n{traceback.format_exc()}", 2)


def _stop(message: str, status: int) -> int:
    from grader.reporting.terminal import printable

    print("grader:", "\n".join(map(printable, message.split("\n"))), file=sys.stderr)
    return status
