"""What proving an endless loop saves, and what looking for one costs a program that ends."""

import json
import statistics
from pathlib import Path

from timing import row, run

RIGHT = """\
def position(items, wanted):
    at = 0
    while at < len(items) and items[at] < wanted:
        at += 1
    return at
"""
WRONG = RIGHT.replace("< wanted", "<= wanted")
ENDLESS = RIGHT.replace("at += 1", "at += at")
# Each pass runs the same lines, so every look goes on to its costly second half.
SLOW = """\
def position(items, wanted):
    at = steps = 0
    while steps < 15_000_000:
        steps += 1
    while at < len(items) and items[at] < wanted:
        at += 1
    return at
"""
# The request for a look then never arrives, so the grader waits as any other does.
NO_LOOKS = "import signal\nsignal.signal(signal.SIGURG, signal.SIG_IGN)\n"
CALLS = {"[], 1": 0, "[2], 1": 0, "[1, 2], 1": 0, "[1, 2], 2": 1, "[1, 2], 3": 2}
REPEATS = 9


def endless_loops(folder: Path, size: int) -> None:
    """One program in fifty loops, as in real cohorts. The limit is the default one."""
    _write_library(folder / "library")
    programs = [ENDLESS if n % 50 == 7 else WRONG if n % 2 else RIGHT for n in range(size)]
    (proved, marks), (waited, same) = (
        _grade(folder, programs, head) for head in ("import signal\n\n", NO_LOOKS)
    )
    if marks != same:
        raise SystemExit("The proofs changed a mark.")
    row(f"{size} submissions with endless loops, against waiting", f"{waited / proved:.1f}x", proved, waited)
    looping, right = (statistics.median(_check(folder, each) for _ in range(3)) for each in (ENDLESS, RIGHT))
    row("A check of an endless loop, against a right program", f"{looping:.2f} s", looping, right)
    sources = ("import signal\n" + SLOW, NO_LOOKS + SLOW)
    turns = [[_check(folder, each, "--case", "case-0") for each in sources] for _ in range(REPEATS)]
    looked_at, left_alone = map(min, zip(*turns, strict=True))
    row(
        "A slow program that ends, against not looking",
        f"{looked_at / left_alone - 1:+.1%}",
        looked_at,
        left_alone,
    )


def _write_library(folder: Path) -> None:
    folder.mkdir(parents=True)
    (folder / "assignment.yaml").write_text(
        "format: 1\ntitle: Position\ndefines: position\nrubric: {all: 5}\n"
    )
    steps = (
        {"run": f"position({call})", "returns": str(answer), "marks": "all"} for call, answer in CALLS.items()
    )
    cases = [{"id": f"case-{number}", "steps": [step]} for number, step in enumerate(steps)]
    (folder / "cases.yaml").write_text(json.dumps({"cases": cases}))


def _grade(folder: Path, programs: list[str], head: str) -> tuple[float, list[float]]:
    (folder / "cohort").mkdir(exist_ok=True)
    for number, source in enumerate(programs):
        (folder / f"cohort/s{number:04}.py").write_text(f"{head}{source}# {number}\n")
    command = ["grader", "grade", "cohort", "--assignment", "./library", "--out", "reports", "--fresh"]
    seconds = run([*command, "--no-repairs"], folder).seconds
    results = json.loads((folder / "reports/results.json").read_text())
    return seconds, [each["score"] for each in results["submissions"]]


def _check(folder: Path, source: str, *options: str) -> float:
    (folder / "work.py").write_text(source)
    done = run(["grader", "check", "work.py", "--assignment", "./library", *options], folder)
    if ("never ends" in done.printed) != (source == ENDLESS) or "Position: " not in done.printed:
        raise SystemExit(f"The check did not go as expected:\n{done.printed}")
    return done.seconds
