"""How long staff wait for a cohort."""

import json
import statistics
import time
from concurrent.futures import ThreadPoolExecutor

from timing import CORES, Benchmark, Run, row, run

REGRADES = 5


def cohort(benchmark: Benchmark, size: int, large: int) -> None:
    students = [benchmark.student(f"cohort/s{number:04}") for number in range(size)]
    first = _grade(benchmark, "cohort", size)
    again = statistics.median(_grade(benchmark, "cohort", size).seconds for _ in range(REGRADES))
    # Each check50 uses every core for its checks. Several at once keep the cores busy as they start, too.
    started = time.perf_counter()
    with ThreadPoolExecutor(CORES) as pool:
        list(pool.map(lambda student: benchmark.check("check50", student), students))
    theirs = time.perf_counter() - started
    ratio = f"{theirs / first.seconds:.1f}x"
    row(f"{size} submissions, against {CORES} check50 at once", ratio, first.seconds, theirs)
    row(f"Regrading {size} unchanged", f"{first.seconds / again:.1f}x", again, first.seconds)
    if large:
        for number in range(large):
            benchmark.student(f"large/s{number:04}")
        many = _grade(benchmark, "large", large)
        ratio = f"{many.seconds / first.seconds:.1f}x the time, {many.peak_mb:.0f} MB"
        row(f"{large:,} submissions, against {size}", ratio, many.seconds, first.seconds)


def _grade(benchmark: Benchmark, cohort: str, size: int) -> Run:
    command = [
        "grader",
        "grade",
        cohort,
        "--assignment",
        "grader",
        "--out",
        f"{cohort}-reports",
    ]
    done = run(command, benchmark.folder)
    results = json.loads((benchmark.folder / f"{cohort}-reports/results.json").read_text())
    scores = [each["score"] for each in results["submissions"]]
    if scores != [results["max_score"]] * size or results["machine"]["confinement"] == "none":
        raise SystemExit(f"The cohort did not get full marks under confinement:\n{done.printed}")
    return done
