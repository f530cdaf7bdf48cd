"""A cohort on an imported pytest suite, with its passes confirmed, against `pytest` for each student."""

import json
import re
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from timing import CORES, row, run

SOLUTION = """\
from itertools import groupby


def encode(text):
    return [(letter, len(list(same))) for letter, same in groupby(text)]


def decode(runs):
    return "".join(letter * count for letter, count in runs)
"""
WRONG = SOLUTION.replace("letter * count", "letter * min(count, 3)")
TESTS = """
def test_encode_{n}():
    assert encode("a" * {n} + "b") == [("a", {n}), ("b", 1)]


def test_decode_{n}():
    assert decode([("a", {n}), ("b", 1)]) == "a" * {n} + "b"
"""


def write_suite(folder: Path, tests: int, size: int) -> list[Path]:
    """Half of the tests are hidden, and every fourth student fails some. Returns the students' folders."""
    pairs = range(1, tests // 2 + 1)
    head = "import pytest\nfrom runs import decode, encode\n"
    hide = "pytestmark = pytest.mark.grader(hidden=True)\n"
    files = {
        "suite/test_public.py": head + "".join(TESTS.format(n=n) for n in pairs[::2]),
        "suite/test_hidden.py": head + hide + "".join(TESTS.format(n=n) for n in pairs[1::2]),
        "suite/pytest.ini": "[pytest]\nmarkers = grader\n",
        "runs.py": SOLUTION,
    }
    for number in range(size):
        files[f"cohort/s{number:04}/runs.py"] = f"{WRONG if number % 4 == 3 else SOLUTION}# {number}\n"
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    imported = run(["grader", "import", "suite", "--out", "library", "--reference", "runs.py"], folder)
    if "can confirm every test" not in imported.printed:
        raise SystemExit(f"Not every pass would be confirmed:\n{imported.printed}")
    return sorted((folder / "cohort").iterdir())


def with_grader(folder: Path) -> list[int]:
    """Each student's count of passes. The search for repairs is left out, since pytest has none."""
    command = ["grader", "grade", "cohort", "--assignment", "./library", "--out", "reports", "--no-repairs"]
    done = run([*command, "--fresh"], folder)
    results = json.loads((folder / "reports/results.json").read_text())
    if any(each["held"] for each in results["submissions"]) or results["machine"]["confinement"] == "none":
        raise SystemExit(f"The cohort did not get its marks under confinement:\n{done.printed}")
    return [sum(case["verdict"] == "passed" for case in each["cases"]) for each in results["submissions"]]


def with_pytest(students: list[Path]) -> list[int]:
    """At its quickest: it prints no tracebacks, and all students share the tests' cached bytecode."""

    def passes(student: Path) -> int:
        command = [sys.executable, "-m", "pytest", "-q", "--tb=no", "-p", "no:cacheprovider", "../../suite"]
        counted = re.search(r"(\d+) passed", run(command, student).printed)
        return int(counted[1]) if counted else 0

    with ThreadPoolExecutor(CORES) as pool:
        return list(pool.map(passes, students))


def suite_cohort(folder: Path, tests: int, size: int) -> None:
    students = write_suite(folder, tests, size)
    started = time.perf_counter()
    our_passes = with_grader(folder)
    between = time.perf_counter()
    their_passes = with_pytest(students)
    ours, theirs = between - started, time.perf_counter() - between
    if our_passes != their_passes:
        raise SystemExit(f"The grader counted {our_passes} passes, and pytest {their_passes}.")
    row(
        f"{size} submissions on a suite, against {CORES} pytest at once",
        f"{theirs / ours:.1f}x",
        ours,
        theirs,
    )
