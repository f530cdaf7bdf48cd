"""Make a library from pytest or unittest tests, doctests, OK files, a notebook, or .in and .out files."""

import argparse
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from grader.assignment import load_assignment
from grader.assignment.public_view import PublicView
from grader.authoring.importer.collection import from_suite
from grader.authoring.importer.discovery import PAIRS, find_tests
from grader.authoring.importer.draft import LEFT_OUT, Draft, Remark, SolutionRun, require_room, write_library
from grader.authoring.importer.notebooks import find_notebook, from_notebook
from grader.authoring.importer.pairs import from_pairs
from grader.cli import options
from grader.model.assignment import Assignment
from grader.model.errors import GraderError
from grader.model.results import SubmissionResult, format_mark
from grader.model.submission import Submission
from grader.model.suite import RUNNERS, Suite, file_of
from grader.model.text import counted
from grader.reports.terminal import printable
from grader.runner.confirmation import Confirmer
from grader.runner.pool import Pool
from grader.runner.run_and_mark import grade_one

MOST_LISTED = 20


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", type=Path, metavar="PATH", help="a file of tests, or a folder of them")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the folder to create")
    parser.add_argument(
        "--module",
        action="append",
        default=[],
        metavar="NAME",
        help="what students hand in; repeat it for each further module (default: what the tests import)",
    )
    parser.add_argument(
        "--reference", type=Path, metavar="FILE", help="a right solution, to try the cases on"
    )
    parser.add_argument("--runner", choices=RUNNERS, help="what runs the tests (default: judged by them)")
    options.add_running(parser)


def run(args: argparse.Namespace) -> int:
    require_room(args.out)
    modules = [name.removesuffix(".py").removesuffix(".ipynb").replace("/", ".") for name in args.module]
    for name, given in zip(modules, args.module, strict=True):
        if not all(part.isidentifier() for part in name.split(".")):
            raise GraderError(f"--module must be a name that Python can import, not {given!r}.")
    if args.reference and not args.reference.is_file():
        raise GraderError(f"--reference names {args.reference}, which is not a file.")
    notebook = None if args.runner else find_notebook(args.path)
    found = None if notebook else find_tests(args.path, args.runner)
    unwritten = Assignment("", args.out, "", (), {}, (), reference=args.reference)
    with options.open_runner(args, unwritten) as runner, TemporaryDirectory() as scratch:
        if found is None:
            draft = from_notebook(notebook or args.path, runner, Path(scratch))
        elif found.runner == PAIRS:
            draft = from_pairs(args.path, modules[0].rpartition(".")[2] if modules else None)
            draft.left_out += found.left_out
        else:
            draft = from_suite(found, modules, args.reference, runner)
            if args.reference and args.reference.suffix == ".ipynb":
                draft.notebook = f"{draft.module}.ipynb"
        if not draft.rubric:
            causes = "".join(f"\n  {remark}" for remark in draft.left_out)
            raise GraderError(f"No test in {args.path} can earn a mark, so nothing was written.{causes}")

        def grade(assignment: Assignment, solution: Submission) -> SubmissionResult:
            opened = assignment.with_cases(replace(case, hidden=False) for case in assignment.cases)
            return grade_one(opened.with_time_limit(args.timeout), solution, runner, 2)

        trial = write_library(draft, args.out, args.reference, grade)
        assignment = load_assignment(args.out.resolve())
        on_confirming = list(_on_confirming(assignment.with_time_limit(args.timeout), runner))
    print(*map(printable, _summary(draft, assignment, args.out, trial, on_confirming)), sep="\n")
    return 1 if trial and trial.is_reference and trial.failed else 0


def _on_confirming(assignment: Assignment, runner: Pool) -> Iterator[str]:
    if assignment.suite is None:
        return
    if assignment.reference is None:
        yield "Without a reference, no pass can be confirmed, so a program could forge one."
        return
    unconfirmable = Confirmer(assignment, runner).reference_failures()
    if not unconfirmable:
        yield "`grader grade` can confirm every test's pass, with the student's code in another process."
    remarks = [
        Remark(case.id, run.test_result.partition("\n")[0][:200])
        for case in assignment.cases
        if (run := unconfirmable.get(case.test or ""))
    ]
    heading = (
        f"`grader grade` cannot confirm a pass of {counted(len(remarks), 'test')}, which the reference fails "
        "when it runs in another process. A program could forge these:"
    )
    yield from _listed(heading, remarks, most=len(remarks))


def _summary(
    draft: Draft, assignment: Assignment, out: Path, trial: SolutionRun | None, on_confirming: list[str]
) -> Iterator[str]:
    folder = shlex.quote(str(out) if len(out.parts) > 1 else f"./{out}")
    tests = counted(len(draft.cases) + len(draft.left_out), "test")
    worth = f"{assignment.hidden_cases} hidden, {format_mark(assignment.max_score)} marks in all"
    yield f"Imported {len(draft.cases)} of {tests} into {folder}: {worth}."
    others = assignment.suite.student_modules if assignment.suite else ()
    yield f"Students hand in {', '.join([str(assignment.handed_in), *(f'{name}.py' for name in others)])}."
    if assignment.suite:
        yield from _of_the_suite(assignment.suite)
    yield from _listed(f"Left out, and listed in {LEFT_OUT}:", draft.left_out)
    yield from _listed("Changed:", draft.remarks)
    yield ""
    if trial is None:
        yield "No solution was tried. Name one as `reference` in assignment.yaml, and run `grader verify`."
    elif not trial.failed:
        yield f"{trial.solution} passes every case, and is now the library's reference."
    elif trial.is_reference:
        yield from list(
            _listed(f"{trial.solution} fails {counted(len(trial.failed), 'case')}:", trial.failed)
        )[1:]
        yield f"To see why: grader verify {folder}"
    else:
        failed = counted(len(trial.failed), "case")
        yield f"{trial.solution} does not pass {failed}, so it was not taken for the reference."
    yield from on_confirming
    yield f"To grade: grader grade SUBMISSIONS --assignment {folder}"


def _of_the_suite(suite: Suite) -> Iterator[str]:
    yield f"The tests run under {suite.runner}."
    test_files = set(map(file_of, suite.tests))
    others = [
        Remark(path, "students can read it" if path in suite.public_files else "only hidden tests have it")
        for path, content in suite.files.items()
        if path not in test_files and content
    ]
    yield from _listed("Kept with the tests, and used in place of a student's own copy:", others)
    if suite.tests != suite.public_tests:
        shared = PublicView(suite.files, suite.tests, suite.public_tests, suite.runner).shared
        hidden = {file_of(test) for test in set(suite.tests).difference(suite.public_tests)}
        mixed = [
            Remark(
                path,
                ", ".join(["all but the hidden tests", *shared.get(path, ())]).replace(",", ", including", 1),
            )
            for path in sorted(hidden.intersection(suite.public_files))
        ]
        yield from _listed("What stays visible to students, of the files that hold hidden tests:", mixed)


def _listed(heading: str, remarks: Sequence[Remark], most: int = MOST_LISTED) -> Iterator[str]:
    if remarks:
        yield from ("", heading, *(f"  {remark}" for remark in remarks[:most]))
    if len(remarks) > most:
        yield f"  and {len(remarks) - most} more"
