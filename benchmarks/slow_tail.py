"""Two slow programs ahead of many quick ones: who waits, and whether the progress line tells the truth."""

from time import perf_counter

from timing import CORES, Benchmark, row

import grader
from grader.feedback.report import Report
from grader.pipeline.grade import Job, Listener, grade_cohort
from grader.runner.pool import open_runner, require_confinement
from grader.runner.scheduler import Progress

SLOW, QUICK = 2, 40
COMPUTE = """
import time as _time
_until = _time.process_time() + {seconds}
while _time.process_time() < _until:
    pass
"""


class Stopwatch(Listener):
    def __init__(self) -> None:
        self.started = perf_counter()
        self.quick_done = 0.0
        self.forecasts: dict[int, tuple[float, Progress]] = {}  # the first of each second, with its time

    def elapsed(self) -> float:
        return perf_counter() - self.started

    def on_report(self, for_staff: Report) -> None:
        if for_staff.result.submission.id.startswith("quick"):
            self.quick_done = self.elapsed()

    def on_progress(self, progress: Progress) -> None:
        self.forecasts.setdefault(int(self.elapsed()), (self.elapsed(), progress))


def slow_tail(benchmark: Benchmark, seconds: float) -> None:
    """The slow programs compute for `seconds` in each case."""
    for number in range(SLOW):
        benchmark.student(f"tail/ahead{number}", COMPUTE.format(seconds=seconds))
    for number in range(QUICK):
        benchmark.student(f"tail/quick{number:02}")
    watch = _grade(benchmark)
    total = watch.elapsed()
    share = f"after {watch.quick_done / total:.0%} of the run"
    row(f"Pages of {QUICK} quick students behind {SLOW} slow ones", share, watch.quick_done, total)
    limit = SLOW * len(benchmark.assignment.cases) * seconds / CORES
    row("That run, against the slow programs' own time on all cores", f"{total / limit:.2f}x", total, limit)
    close = bounded = 0
    for time, progress in watch.forecasts.values():
        left = total - time
        if progress.seconds_left is not None and left / 2 <= progress.seconds_left <= 2 * left:
            close += 1
        if left <= progress.seconds_at_most:
            bounded += 1
    count = len(watch.forecasts)
    result = f"within 2x in {close} of {count} seconds, under its bound in {bounded}"
    print(f"| The time left in that run, against the estimate | {result} | | |", flush=True)


def _grade(benchmark: Benchmark) -> Stopwatch:
    watch, folder = Stopwatch(), benchmark.folder
    assignment = grader.load_assignment(folder / "grader")
    job = Job(folder / "tail", folder / "tail-reports")
    runner = open_runner(assignment, job.private)
    require_confinement(runner)
    graded = grade_cohort(assignment, job, lambda: runner, watch)
    if set(graded.scores.values()) != {assignment.max_score}:
        raise SystemExit(f"The cohort with a slow tail did not get full marks: {graded.scores}")
    return watch
