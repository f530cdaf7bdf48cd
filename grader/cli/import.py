"""Make a case library from doctests, unittest or pytest files, or a folder of .in and .out files."""

import argparse
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from grader.cli import options
from grader.errors import GraderError
from grader.grading import grade_one
from grader.importing.draft import Draft, Remark
from grader.importing.finding import draft_of
from grader.importing.folder import LEFT_OUT, SolutionRun, require_room, write_library
from grader.model.assignment import Assignment
from grader.model.results import SubmissionResult
from grader.model.submission import Submission
from grader.plurals import counted
from grader.reporting.terminal import printable


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", type=Path, metavar="PATH", help="a file of tests, or a folder of them")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the folder to create")
    parser.add_argument(
        "--module", metavar="NAME", help="what students hand in (default: what the tests import)"
    )
    parser.add_argument(
        "--reference", type=Path, metavar="FILE", help="a right solution, to try the cases on"
    )
    options.add_running(parser)


def run(args: argparse.Namespace) -> int:
    require_room(args.out)
    module = args.module and args.module.removesuffix(".py")
    if module is not None and not module.isidentifier():
        raise GraderError(f"--module must be a name that Python can import, not {args.module!r}.")
    if args.reference and not args.reference.is_file():
        raise GraderError(f"--reference names {args.reference}, which is not a file.")
    draft = draft_of(args.path, module)
    if not draft.rubric:
        causes = "".join(f"\n  {remark}" for remark in draft.left_out)
        raise GraderError(f"No test in {args.path} could be converted, so nothing was written.{causes}")

    def grade(assignment: Assignment, solution: Path) -> SubmissionResult:
        name = str(assignment.file)
        opened = assignment.with_cases(replace(case, hidden=False) for case in assignment.cases)
        if args.timeout:
            opened = replace(opened, limits=replace(opened.limits, seconds=args.timeout))
        with options.open_runner(args, opened) as runner:
            return grade_one(opened, Submission("reference", {name: solution.read_bytes()}, name), runner, 2)

    trial = write_library(draft, args.out, args.reference, grade)
    print(*map(printable, _summary(draft, args.out, trial)), sep="\n")
    return 1 if trial and trial.is_reference and trial.failed else 0


def _summary(draft: Draft, out: Path, trial: SolutionRun | None) -> Iterator[str]:
    folder = shlex.quote(str(out) if len(out.parts) > 1 else f"./{out}")
    tests = counted(draft.converted + len(draft.left_out), "test")
    yield f"Converted {draft.converted} of {tests} into {counted(len(draft.cases), 'case')} in {folder}."
    yield f"Students hand in {draft.module}.py."
    yield from _listed(f"Left out, and listed in {LEFT_OUT}:", draft.left_out)
    yield from _listed("Compared inside the student's process, which alone has the objects:", draft.weaker)
    yield ""
    if trial is None:
        yield "No solution was tried. Name one as `reference` in assignment.yaml, and run `grader verify`."
    elif not trial.failed:
        yield f"{trial.solution} passes every case, and is now the library's reference."
    elif trial.is_reference:
        yield f"{trial.solution} fails {counted(len(trial.failed), 'case')}: {', '.join(trial.failed)}."
        yield f"To see why: grader verify {folder}"
    else:
        failed = counted(len(trial.failed), "case")
        yield f"{trial.solution} does not pass {failed}, so it was not taken for the reference."
    yield f"To grade: grader grade SUBMISSIONS --assignment {folder}"


def _listed(heading: str, remarks: Sequence[Remark]) -> Iterator[str]:
    if remarks:
        yield from ("", heading, *(f"  {remark}" for remark in remarks))
