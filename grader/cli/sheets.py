"""Write blank sheets for the tutors' criteria. Give them to `grader grade --marks` once they are filled.

A sheet in which someone has written is never replaced.
"""

import argparse
import csv
import io
from collections.abc import Sequence
from pathlib import Path

from grader.course.export.marks import Mark, read_marks
from grader.course.roster.class_list import read_roster
from grader.course.tutor_sheets import is_blank, split
from grader.model.errors import GraderError
from grader.model.files import write_text
from grader.model.text import counted
from grader.reports.grades_csv import as_text
from grader.reports.page_names import page_names
from grader.reports.terminal import printable


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("reports", type=Path, metavar="REPORTS", help="the folder that `grade` wrote")
    parser.add_argument("--roster", type=Path, metavar="FILE", help="a class list with the column for --by")
    parser.add_argument("--by", metavar="HEADING", help="write a sheet for each value in this column")
    parser.add_argument("--out", type=Path, default=Path("marks"), metavar="DIR", help="default: marks")


def run(args: argparse.Namespace) -> int:
    if bool(args.roster) != bool(args.by):
        raise GraderError("To split the sheets, give both --roster and --by, such as --by Tutor.")
    marks = read_marks(args.reports)
    if not marks.by_tutor:
        raise GraderError(
            f"The rubric of {marks.assignment} has no criterion for a tutor. "
            "Add one such as 'style: {marks: 2, by: tutor}', and grade again."
        )
    parts = {"everyone": list(marks.students)}
    if args.roster:
        parts = split(marks.students, read_roster(args.roster), args.by)
    for part, name in page_names(parts).items():
        path = args.out / Path(name).with_suffix(".csv")
        if path.exists() and not is_blank(path, marks.by_tutor):
            print(printable(f"Kept {path}, since someone has written in it."))
            continue
        write_text(path, _sheet(parts[part], marks.by_tutor))
        print(printable(f"Wrote {path}: {counted(len(parts[part]), 'student')}."))
    return 0


def _sheet(students: Sequence[Mark], criteria: Sequence[str]) -> str:
    stream = io.StringIO()
    stream.write("\N{ZERO WIDTH NO-BREAK SPACE}")  # without it, Excel does not read the names as UTF-8
    writer = csv.writer(stream)
    writer.writerow(map(as_text, ["id", "name", *criteria, "comment", "page", "submission"]))
    for each in students:
        page = "nothing to grade" if each.missing else each.page.replace("students/", "staff/", 1)
        blanks = [""] * (len(criteria) + 1)
        writer.writerow(
            map(as_text, [each.student.id, each.student.name, *blanks, page, f"v{each.digest[:12]}"])
        )
    return stream.getvalue()
