"""Time this grader against its peers, and print the ratios. docs/reference/speed.md has the method."""

import argparse
import compileall
import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

from cohorts import cohort
from contestants import spread
from endless_loops import endless_loops
from notebook_cohort import notebook_cohort
from one_submission import one_submission
from slow_tail import slow_tail
from suite_cohort import suite_cohort
from timing import CORES, ENVIRONMENT, Benchmark

import grader


def install_peers(folder: Path) -> None:
    """In an environment of their own, since check50 needs an older termcolor than ours."""
    if not (folder / "bin/check50").exists():
        venv.create(folder, with_pip=True, symlinks=True)
        peers = ["check50", "ipykernel", "otter-grader", "pytest", "pytest-xdist"]
        subprocess.run([folder / "bin/pip", "install", "--quiet", *peers], check=True)
    ENVIRONMENT["PATH"] = os.pathsep.join([str(folder / "bin"), str(Path(sys.executable).parent), os.defpath])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=60)
    parser.add_argument("--repeats", type=int, default=9, help="on one submission; 0 leaves those runs out")
    parser.add_argument("--cohort", type=int, default=200, help="0 leaves the quick cohorts out")
    parser.add_argument("--large", type=int, default=2000, help="0 leaves the large cohort out")
    parser.add_argument(
        "--slow", type=float, default=0.8, help="seconds a case in the slow tail; 0 leaves it out"
    )
    parser.add_argument(
        "--suite", type=int, default=200, help="submissions on a pytest suite; 0 leaves it out"
    )
    parser.add_argument("--loops", type=int, default=100, help="submissions, some endless; 0 leaves them out")
    parser.add_argument("--notebooks", type=int, default=40, help="0 leaves them out")
    parser.add_argument("--peers", type=Path, default=".tox/peers", help="their virtual environment")
    args = parser.parse_args()
    install_peers(args.peers.resolve())
    compileall.compile_dir(Path(grader.__file__).parent, quiet=2)
    print(f"{args.cases} cases, {CORES} cores\n")
    print("| Measure | Result | Time | Compared with |\n| --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["GRADER_CACHE"] = ENVIRONMENT["GRADER_CACHE"] = f"{folder}/cache"
        labyrinth = grader.load_assignment("labyrinth")
        benchmark = Benchmark(labyrinth.with_cases(spread(labyrinth.cases, args.cases)), Path(folder))
        if args.repeats:
            one_submission(benchmark, args.repeats)
        if args.slow:
            slow_tail(benchmark, args.slow)
        if args.cohort:
            cohort(benchmark, args.cohort, args.large)
        if args.loops:
            endless_loops(Path(folder, "loops"), args.loops)
        if args.notebooks:
            notebook_cohort(Path(folder, "notebooks"), args.notebooks, args.peers.resolve())
        if args.suite:
            suite_cohort(Path(folder, "suite"), args.cases, args.suite)


if __name__ == "__main__":
    main()
