"""`python check.pyz`: `grader check`, for the one assignment that the file carries.

Almost everything is imported on use, once the workers have been started.
"""

import os
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from grader import __version__
from grader.cli import as_own_process
from grader.cli.exit_status import run_guarded

if TYPE_CHECKING:
    import argparse


def main(zipapp: str) -> int:
    return as_own_process(partial(_main, Path(zipapp).name), is_check=True)


def _main(name: str) -> int:
    import argparse

    from grader.cli import check

    parser = argparse.ArgumentParser(prog=f"python {name}", description=check.__doc__, allow_abbrev=False)
    parser.add_argument("--version", action="version", version=f"grader {__version__}")
    check.add_check_options(parser)
    parser.set_defaults(hidden=False)
    if os.name == "nt":
        os.system("")  # makes the older Windows console understand colour
    return run_guarded(_run, parser.parse_args())


def _run(args: "argparse.Namespace") -> int:
    from grader.cli.check import run_check
    from grader.kit.run.contents import unpacked
    from grader.kit.run.differences import differences

    kit = Path(__file__).parents[3]  # the zipapp, or its copy in the cache
    with unpacked(kit) as (assignment, manifest):
        return run_check(args, assignment, partial(differences, manifest))
