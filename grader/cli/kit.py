"""Build what the class is given: check.pyz, the statement, a starter file, a README and CI workflows.

With `--for gradescope`, build the autograder zip instead. That holds the hidden cases, so it is for staff.
"""

import argparse
import re
import sys
from dataclasses import replace
from pathlib import Path

from grader.cli import options
from grader.cli.check import zipapp
from grader.kit.build.gradescope import AUTOGRADER, MOST_MINUTES, Platform, autograder_zip, write_autograder
from grader.kit.build.handout import CHECKER, handout, write_handout
from grader.kit.build.zipapp import too_new
from grader.kit.run.contents import Manifest
from grader.model.assignment import Assignment
from grader.model.errors import GraderError
from grader.model.text import counted
from grader.reports.terminal.style import printable, show
from grader.runner.confirmation import Confirmer
from grader.runner.pool import Runner, open_runner

COMMON_PACKAGES = ("numpy",)
UNCONFIRMED = "A submission gets no score if a second run does not confirm its passes. Its log says why."


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("assignment", metavar="ASSIGNMENT", help="a bundled assignment, or a folder")
    parser.add_argument(
        "--for",
        dest="audience",
        choices=("students", "gradescope"),
        default="students",
        help="default: students",
    )
    parser.add_argument("--out", type=Path, metavar="DIR", help="default: NAME-kit, or NAME-gradescope")
    parser.add_argument(
        "--python", metavar="PATH", help="the interpreter used for marking (default: this one)"
    )
    parser.add_argument(
        "--timeout",
        type=options.seconds,
        metavar="SECONDS",
        help="the time limit of each case (default: the assignment's)",
    )
    parser.add_argument(
        "--packages",
        type=_package_names,
        metavar="NAMES",
        help="what CI and Gradescope install, separated by commas (default: numpy, if --python has it)",
    )
    group = parser.add_argument_group("with --for gradescope: the assignment's settings on Gradescope")
    group.add_argument(
        "--minutes",
        type=options.count,
        metavar="N",
        help=f"default: {Platform.minutes}; at most {MOST_MINUTES}",
    )
    group.add_argument("--memory-mb", type=options.count, metavar="N", help=f"default: {Platform.memory_mb}")
    group.add_argument(
        "--release",
        choices=("after_published", "after_due_date", "visible"),
        help=f"when students see marks and hidden verdicts (default: {Platform.release})",
    )


def run(args: argparse.Namespace) -> int:
    platform = _platform(args)
    assignment = options.choose_assignment(args)
    with Runner(args.python) as runner:
        machine = runner.machine
    packages = args.packages
    if packages is None:
        packages = [name for name in COMMON_PACKAGES if name in machine.packages]
    manifest = Manifest.of(assignment, machine, packages)
    if args.audience == "gradescope":
        manifest = replace(manifest, confirmable=_confirmable(assignment, args.python))
        lines = _for_gradescope(assignment, manifest, packages, args.out, platform)
    else:
        lines = _for_students(assignment, manifest, packages, args.out)
    if absent := [name for name, version in manifest.packages.items() if not version]:
        lines.append(f"This interpreter lacks {', '.join(absent)}. Install that before you mark with it.")
    show(map(printable, lines))
    for warning in too_new():
        print(f"Warning: {warning}. Try this on 3.10, or build it with 3.10.", file=sys.stderr)
    return 0


def _platform(args: argparse.Namespace) -> Platform:
    settings = {"minutes": args.minutes, "memory_mb": args.memory_mb, "release": args.release}
    given = {name: value for name, value in settings.items() if value is not None}
    if given and args.audience != "gradescope":
        raise GraderError("--minutes, --memory-mb and --release go with --for gradescope.")
    return Platform(**given)


def _confirmable(assignment: Assignment, python: str | None) -> list[str]:
    """Found here, since the reference stays behind."""
    if not (assignment.suite and assignment.reference):
        return []
    with open_runner(assignment, python=python, jobs=1) as runner:
        return Confirmer(assignment, runner).confirmable()


def _for_students(
    assignment: Assignment, manifest: Manifest, packages: list[str], out: Path | None
) -> list[str]:
    out = out or Path(f"{assignment.name}-kit")
    _keep_apart(out, AUTOGRADER)
    if (out / "assignment.yaml").exists():
        raise GraderError(f"{out} holds an assignment, which is not for students. Choose another --out.")
    files = handout(assignment, manifest, packages, zipapp.__name__)
    write_handout(out, files)
    public = counted(len(assignment.public().cases), "public case")
    return [
        f"The kit is in {out}: {CHECKER} with {public}, and {counted(len(files) - 1, 'other file')}.",
        f"It tells students that marking uses {_setup(manifest, packages)}. If not, build it with --python.",
    ]


def _for_gradescope(
    assignment: Assignment, manifest: Manifest, packages: list[str], out: Path | None, platform: Platform
) -> list[str]:
    out = out or Path(f"{assignment.name}-gradescope")
    path = out if out.suffix.lower() == ".zip" else out / AUTOGRADER
    _keep_apart(path.parent, CHECKER)
    write_autograder(path, autograder_zip(assignment, manifest, packages, platform))
    memory = platform.case_memory_mb(assignment)
    return [
        f"Upload {path} to Gradescope. It holds the hidden cases, so keep it from students.",
        f"It keeps within {counted(int(platform.minutes), 'minute')} and {platform.memory_mb} MB, "
        f"which leaves a case {memory} MB.",
        f"It uses the image's python3, and installs {', '.join(packages) or 'no package'}.",
        *platform.doubts(assignment),
        *([UNCONFIRMED] if manifest.confirmable else []),
    ]


def _keep_apart(folder: Path, other: str) -> None:
    if (folder / other).exists():
        raise GraderError(
            f"{folder} holds {other}. The kit goes to students and the autograder holds the hidden cases, "
            "so choose another folder with --out."
        )


def _setup(manifest: Manifest, packages: list[str]) -> str:
    return ", ".join([f"Python {manifest.minor_version}", *manifest.pinned(packages)])


def _package_names(text: str) -> list[str]:
    names = text.replace(",", " ").split()
    for name in names:
        if not re.fullmatch(r"[A-Za-z0-9][\w.-]*", name, re.ASCII):
            raise argparse.ArgumentTypeError(f"{name!r} is not the bare name of a package, such as numpy")
    return names
