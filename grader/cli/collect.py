"""Sort a download into one folder per student, holding exactly what `grade` would run.

The tree is for inspection, or for a similarity checker such as JPlag or Dolos. Nothing is run.
"""

import argparse
from collections.abc import Mapping, Sequence
from pathlib import Path

from grader.cli.options import add_assignment, choose_assignment
from grader.course import open_course
from grader.course.roster.people import described
from grader.model.errors import GraderError
from grader.model.files import drafting
from grader.model.submission import Submission
from grader.reports.page_names import folded, page_name, tagged_name
from grader.reports.terminal import printable


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", type=Path, metavar="PATH", help="the cohort: a folder or an archive")
    add_assignment(parser)
    parser.add_argument("--roster", type=Path, metavar="FILE", help="a class list or gradebook, as CSV")
    parser.add_argument("--policy", type=Path, metavar="FILE", help="course policy, for its cut-offs")
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="a new folder (default: collected/ASSIGNMENT)"
    )


def run(args: argparse.Namespace) -> int:
    assignment = choose_assignment(args, args.path)
    out = args.out or Path("collected", assignment.name)
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise GraderError(
            f"{out} already exists and is not an empty folder. Remove it, or give another --out."
        )
    course = open_course(args.path, assignment, args.roster, args.policy, ignore=[out])
    _write(out, _by_folder([each for each in course.submissions if each.entry]))
    for submission in course.submissions:
        for note in submission.notes:
            if note.needs_human or not submission.entry:
                print(printable(f"{described(submission.id, submission.name)}: {note.text}"))
    for note in course.notes:
        print(printable(note.text))
    collected = sum(each.entry is not None for each in course.submissions)
    print(
        printable(f"Collected {collected} of {len(course.submissions)} students ({course.layout}) in {out}")
    )
    return 0


def _by_folder(submissions: Sequence[Submission]) -> dict[str, Submission]:
    """Named as the students' pages are, and so distinct even on a disk that ignores letter case."""
    folders: dict[str, Submission] = {}
    taken = set()
    for submission in submissions:
        name = page_name(submission.id)
        name = tagged_name(submission.id) if folded(name) in taken else name
        taken.add(folded(name))
        folders[name.removesuffix(".html")] = submission
    return folders


def _write(out: Path, folders: Mapping[str, Submission]) -> None:
    """The tree appears whole or not at all."""
    try:
        out = out.resolve()
        with drafting(out) as tree:
            tree.mkdir()
            for folder, submission in folders.items():
                for name, content in submission.files.items():
                    (tree / folder / name).parent.mkdir(parents=True, exist_ok=True)
                    (tree / folder / name).write_bytes(content)
            if out.exists():
                out.rmdir()
    except OSError as error:
        raise GraderError(f"Cannot write {out}: {error.strerror}.") from error
