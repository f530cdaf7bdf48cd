"""Running a contestant, making sure that it passed, and printing a row of the table."""

import os
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

from contestants import CONTESTANTS, Command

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
    """Every contestant, set up in `folder` with the same cases."""

    def __init__(self, assignment: Assignment, folder: Path) -> None:
        self.assignment, self.folder = assignment, folder
        self.commands = {}
        for name, (set_up, _) in CONTESTANTS.items():
            (folder / name).mkdir()
            self.commands[name] = set_up(assignment, folder / name)
        assert assignment.reference
        self.solution = assignment.reference.read_text()

    def student(self, path: str, more: str = "") -> Path:
        """No two have the same bytes, so nothing that is kept for one can serve another."""
        folder = self.folder / path
        folder.mkdir(parents=True)
        (folder / "labyrinth.py").write_text(f"{self.solution}{more}# {path}\n")
        return folder

    def check(self, name: str, student: Path) -> float:
        done = run(self.commands[name], student)
        if not CONTESTANTS[name][1](done.printed, len(self.assignment.cases)):
            raise SystemExit(f"{name} did not pass every case:\n{done.printed}")
        return done.seconds


def row(measure: str, result: str, ours: float, other: float) -> None:
    print(f"| {measure} | {result} | {ours:.2f} s | {other:.2f} s |", flush=True)
