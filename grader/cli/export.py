"""Fill in a Canvas, Moodle, Blackboard or Brightspace gradebook with the final marks of a graded cohort.

The filled sheet is a copy in which one column differs. Marks are rounded once, half up, to two decimals.
With --feedback, the students' feedback is packed for the platform too.
"""

import argparse
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from grader.course.export import uploads as archive
from grader.course.export.feedback import FeedbackUpload, prepare
from grader.course.export.gradebook import Column, FilledGradebook, Remark, choose_column, fill, scale_for
from grader.course.export.marks import read_marks
from grader.course.roster.class_list import column_headed, read_roster
from grader.model.errors import GraderError
from grader.model.files import write_bytes
from grader.model.results import format_mark
from grader.model.text import counted
from grader.pipeline.graded_cohort import catch_up, own_reports
from grader.reports.terminal import printable
from grader.reports.terminal.style import openable


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "reports", type=Path, metavar="REPORTS", help="the folder that `grade` wrote, or its results.json"
    )
    parser.add_argument("sheet", type=Path, metavar="SHEET", help="the gradebook, as the platform exports it")
    parser.add_argument(
        "--out", type=Path, metavar="FILE", help="default: beside SHEET, with -filled in its name"
    )
    parser.add_argument("--column", metavar="HEADING", help="the column to fill, if several could be meant")
    parser.add_argument(
        "--scale",
        action=argparse.BooleanOptionalAction,
        help="whether to convert the marks, if the column has another maximum",
    )
    parser.add_argument(
        "--missing",
        choices=("leave", "zero"),
        default="leave",
        help="what to do for students with nothing to grade (default: leave the cell as it is)",
    )
    parser.add_argument(
        "--feedback",
        type=Path,
        metavar="FILE.zip",
        help="also write the feedback in the platform's format, and fill the sheet's comment column",
    )
    parser.add_argument(
        "--new-moodle", action="store_true", help="yours is later than 4.1, and knows groups' ids"
    )
    parser.add_argument("--assignment", metavar="FOLDER", help="where it is now, if it has moved")
    parser.add_argument("-v", "--verbose", action="store_true", help="list every mark that is written")


def run(args: argparse.Namespace) -> int:
    catch_up(args.reports, args.assignment)
    marks, roster = read_marks(args.reports), read_roster(args.sheet)
    column = choose_column(roster, args.column, (marks.title, marks.assignment))
    factor = scale_for(column, marks, args.scale)
    filling = fill(roster, column, marks, factor, zero_missing=args.missing == "zero")
    out = args.out or args.sheet.with_stem(f"{args.sheet.stem}-filled")
    _require_replaceable(out, column)
    returns = None
    if args.feedback:
        archive.require_replaceable(args.feedback, out)
        returns = prepare(
            own_reports(args.reports, args.assignment), roster, column, marks, filling, args.new_moodle
        )
        for line, cells in returns.cells.items():
            filling.values[line] |= cells
    _write(out, roster.sheet.with_cells(filling.values))
    if returns and returns.files:
        _write(args.feedback, archive.packed(returns.files))
    elif returns:
        args.feedback.unlink(missing_ok=True)  # that of an earlier export would pass for this one's
    _summarise(filling, args.verbose)
    for warning in marks.warnings:
        print(printable(warning))
    if column.maximum is None:
        print(f"The sheet gives no maximum. The marks are out of {format_mark(marks.maximum)}.")
    elif factor != 1:
        print(f"Scaled from {format_mark(marks.maximum)} to {format_mark(column.maximum)}.")
    filled = f"Filled {len(filling.filled)} of {len(roster.people)} students in {column.heading!r}"
    print(f"{printable(filled)}: {openable(out)}")
    if returns:
        _summarise_feedback(returns, out, args.feedback)
    return 0


def _require_replaceable(out: Path, column: Column) -> None:
    """Only another copy of the gradebook is written over."""
    if not out.is_file() or not out.stat().st_size:
        return
    with suppress(GraderError):
        if column_headed(read_roster(out), column.heading) is not None:
            return
    raise GraderError(f"{out} exists, and is not a gradebook with {column.heading!r}. Give another --out.")


def _summarise(filling: FilledGradebook, verbose: bool) -> None:
    if verbose:
        _section("Filled", filling.filled)
    _section("Filled, but worth a look", filling.to_check)
    _section("Left unchanged", filling.left)
    _section("Graded, but not found in the sheet", filling.unplaced)
    if filling.loosely:
        print(f"{filling.loosely} were matched by name, group or part of an id, not by a whole id.")
    for warning in filling.warnings:
        print(warning)


def _summarise_feedback(returns: FeedbackUpload, sheet: Path, feedback: Path) -> None:
    print()
    _section("No feedback", returns.unreached)
    _section("Only the comment in the sheet, and no file", returns.comment_only)
    _section("Feedback worth a look", returns.to_check)
    if returns.cells:
        print(f"Wrote a comment in {counted(len(returns.cells), 'row')} of the sheet.")
    if returns.files:
        print(f"Feedback for {counted(returns.reached, 'student')}: {openable(feedback)}")
    else:
        print(printable(f"There is no file to return, so {feedback} was not written."))
    print(f"Upload to {returns.platform.name} in this order:")
    steps = returns.platform.steps(sheet.name, feedback.name if returns.files else None)
    for number, step in enumerate(steps, 1):
        print(printable(f"  {number}. {step}"))
    for warning in returns.warnings:
        print(warning)


def _section(title: str, remarks: Sequence[Remark]) -> None:
    if remarks:
        print(f"{title} ({len(remarks)}):")
    for who, what in remarks:
        print(printable(f"  {who}: {what}"))


def _write(out: Path, content: bytes) -> None:
    """`out` may be the instructor's only copy, so it is replaced whole or not at all."""
    try:
        write_bytes(out, content)
    except OSError as error:
        raise GraderError(f"Cannot write {out}: {error.strerror}.") from error
