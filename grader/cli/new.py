"""Start an assignment: a folder with a small working example to turn into your own."""

import argparse
import shlex
from pathlib import Path

from grader.assignment import bundled_names
from grader.authoring.scaffold import KINDS, copy_bundled, scaffold, write_schemas
from grader.reports.terminal import printable


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", type=Path, metavar="NAME", help="the folder to create, such as word-count")
    start = parser.add_mutually_exclusive_group()
    start.add_argument(
        "--from", dest="bundled", choices=bundled_names(), help="copy a bundled assignment, to change it"
    )
    start.add_argument(
        "--kind", choices=KINDS, default=KINDS[0], help="what students write (default: %(default)s)"
    )
    parser.add_argument(
        "--schemas", action="store_true", help="only write this grader's schemas for editors into that folder"
    )


def run(args: argparse.Namespace) -> int:
    if args.schemas:
        write_schemas(args.name)
        print(printable(f"Wrote the schemas in {args.name}."))
        return 0
    # A bare bundled name would mean the bundled assignment.
    folder = printable(shlex.quote(f"./{args.name}" if str(args.name) in bundled_names() else str(args.name)))
    if args.bundled:
        copy_bundled(args.bundled, args.name)
        print(f"Copied {args.bundled} to {folder}. Its rubric is in assignment.yaml. Then:")
        print(f"  grader grade SUBMISSIONS --assignment {folder}")
        return 0
    scaffold(args.name, args.kind)
    print(
        f"""\
Created {folder} with a small example. Make these your own:
  assignment.yaml  the title, what students hand in, and the rubric
  reference.py     the model answer
  starter.py       what students start from
  cases.yaml       the code to run, and what it must do

Then:
  grader record {folder}
  grader verify {folder}
  grader grade SUBMISSIONS --assignment {folder}"""
    )
    others = " or ".join(f"--kind {kind}" for kind in KINDS if kind != args.kind)
    print(f"\nThis example is a {args.kind}. For another, use {others}.")
    return 0
