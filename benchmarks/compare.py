"""Time this grader against its peers, and print the ratios. docs/reference/speed.md has the method."""

import argparse
import compileall
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
import venv
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from contestants import CONTESTANTS, Command, spread

import grader
from grader.model.assignment import Assignment

CORES = len(os.sched_getaffinity(0))
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_mb: float
    printed: str


def run(command: Command, folder: Path) -> Run:
    started = time.perf_counter()
    with subprocess.Popen(
        command, cwd=folder, env=ENVIRONMENT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as process:
        assert process.stdout
        printed = process.stdout.read()
        _, _, usage = os.wait4(process.pid, 0)
    return Run(time.perf_counter() - started, usage.ru_maxrss / 1024, printed)


class Benchmark:
    def __init__(self, assignment: Assignment, folder: Path, repeats: int) -> None:
        self._assignment, self._folder, self._repeats = assignment, folder, repeats
        self._commands = {}
        for name, (set_up, _) in CONTESTANTS.items():
            (folder / name).mkdir()
            self._commands[name] = set_up(assignment, folder / name)
        assert assignment.reference
        self._solution = assignment.reference.read_text()

    def one_submission(self) -> None:
        students = {name: self._student(f"one/{name}") for name in CONTESTANTS}
        entries = {name: (name, student) for name, student in students.items()}
        entries["numpy"] = "grader", self._student("one/numpy", "import numpy\n")
        # In turns, so that any drift of the machine falls on all alike. The first turn only warms caches.
        turns = [
            {key: self._check(*entry) for key, entry in entries.items()} for _ in range(self._repeats + 1)
        ]
        median = {key: statistics.median(turn[key] for turn in turns[1:]) for key in entries}
        ours = median["grader"]
        for name in list(CONTESTANTS)[1:]:
            row(f"One submission, against {name}", f"{median[name] / ours:.1f}x", ours, median[name])
        row("Extra for importing numpy", f"{median['numpy'] - ours:.2f} s", median["numpy"], ours)

    def cohort(self, size: int, large: int) -> None:
        students = [self._student(f"cohort/s{number:04}") for number in range(size)]
        first, again = self._grade("cohort", size), self._grade("cohort", size)
        # Each check50 uses every core for its checks. Several at once keep the cores busy as they start, too.
        for at_once, how in ((1, "one after another"), (CORES, f"{CORES} at once")):
            started = time.perf_counter()
            with ThreadPoolExecutor(at_once) as pool:
                list(pool.map(lambda student: self._check("check50", student), students))
            theirs = time.perf_counter() - started
            ratio = f"{theirs / first.seconds:.1f}x"
            row(f"{size} submissions, against check50, {how}", ratio, first.seconds, theirs)
        row(
            f"Regrading {size} unchanged",
            f"{first.seconds / again.seconds:.1f}x",
            again.seconds,
            first.seconds,
        )
        if large:
            for number in range(large):
                self._student(f"large/s{number:04}")
            many = self._grade("large", large)
            ratio = f"{many.seconds / first.seconds:.1f}x the time, {many.peak_mb:.0f} MB"
            row(f"{large:,} submissions, against {size}", ratio, many.seconds, first.seconds)

    def _student(self, path: str, more: str = "") -> Path:
        """No two have the same bytes, so nothing that is kept for one can serve another."""
        folder = self._folder / path
        folder.mkdir(parents=True)
        (folder / "labyrinth.py").write_text(f"{self._solution}{more}# {path}\n")
        return folder

    def _check(self, name: str, student: Path) -> float:
        done = run(self._commands[name], student)
        if not CONTESTANTS[name][1](done.printed, len(self._assignment.cases)):
            raise SystemExit(f"{name} did not pass every case:\n{done.printed}")
        return done.seconds

    def _grade(self, cohort: str, size: int) -> Run:
        command = [
            "grader",
            "grade",
            cohort,
            "--assignment",
            "grader",
            "--out",
            f"{cohort}-reports",
        ]
        done = run(command, self._folder)
        results = json.loads((self._folder / f"{cohort}-reports/results.json").read_text())
        scores = [each["score"] for each in results["submissions"]]
        if scores != [results["max_score"]] * size or results["machine"]["confinement"] == "none":
            raise SystemExit(f"The cohort did not get full marks under confinement:\n{done.printed}")
        return done


def install_peers(folder: Path) -> None:
    """In an environment of their own, since check50 needs an older termcolor than ours."""
    if not (folder / "bin/check50").exists():
        venv.create(folder, with_pip=True, symlinks=True)
        peers = ["check50", "ipykernel", "otter-grader", "pytest", "pytest-xdist"]
        subprocess.run([folder / "bin/pip", "install", "--quiet", *peers], check=True)
    ENVIRONMENT["PATH"] = os.pathsep.join([str(folder / "bin"), str(Path(sys.executable).parent), os.defpath])


def row(measure: str, result: str, ours: float, other: float) -> None:
    print(f"| {measure} | {result} | {ours:.2f} s | {other:.2f} s |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=60)
    parser.add_argument("--repeats", type=int, default=9, help="of the runs on one submission")
    parser.add_argument("--cohort", type=int, default=200, help="0 leaves the cohorts out")
    parser.add_argument("--large", type=int, default=2000, help="0 leaves the large cohort out")
    parser.add_argument("--peers", type=Path, default=".tox/peers", help="their virtual environment")
    args = parser.parse_args()
    install_peers(args.peers.resolve())
    compileall.compile_dir(Path(grader.__file__).parent, quiet=2)
    labyrinth = grader.load_assignment("labyrinth")
    print(f"{args.cases} cases, {CORES} cores\n")
    print("| Measure | Result | Time | Compared with |\n| --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        benchmark = Benchmark(
            labyrinth.with_cases(spread(labyrinth.cases, args.cases)), Path(folder), args.repeats
        )
        benchmark.one_submission()
        if args.cohort:
            benchmark.cohort(args.cohort, args.large)


if __name__ == "__main__":
    main()
