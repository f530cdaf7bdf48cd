"""How long one person waits for a check: with `grader check`, with the students' kit, and under `--watch`."""

import shutil
import signal
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from contestants import CONTESTANTS
from timing import ENVIRONMENT, Benchmark, row

from grader.model import cache

Timer = Callable[[], float]  # does it once, and gives the seconds


def one_submission(benchmark: Benchmark, repeats: int) -> None:
    timers: dict[str, Timer] = {
        name: partial(benchmark.check, name, benchmark.student(f"one/{name}")) for name in CONTESTANTS
    }
    timers["numpy"] = partial(
        benchmark.check, "grader", benchmark.student("one/large-import", "import numpy\n")
    )
    shutil.rmtree(cache.location())
    first = timers["kit"]()
    with _watching(benchmark) as timers["watch"]:
        # In turns, so that any drift of the machine falls on all alike. The first turn only warms caches.
        turns = [{name: timer() for name, timer in timers.items()} for _ in range(repeats + 1)]
    median = {name: statistics.median(turn[name] for turn in turns[1:]) for name in timers}

    def compare(what: str, ours: float, peer: str) -> None:
        row(f"{what}, against {peer}", f"{median[peer] / ours:.1f}x", ours, median[peer])

    compare("One submission", median["grader"], "check50")
    compare("The students' kit", median["kit"], "check50")
    compare("The limit, a bare fork for each case", median["bare-fork"], "check50")
    compare("The kit's first run", first, "check50")
    compare("A save under `--watch`", median["watch"], "check50")
    compare("One submission", median["grader"], "pytest")
    compare("One submission", median["grader"], "otter-grader")
    extra = median["numpy"] - median["grader"]
    row("Extra for importing numpy", f"{extra:.2f} s", median["numpy"], median["grader"])


@contextmanager
def _watching(benchmark: Benchmark) -> Iterator[Timer]:
    """The kit under `--watch`, timed from the start of a save to the last line of the report."""
    student = benchmark.student("one/watch")
    command = [*benchmark.commands["kit"], "--watch"]
    with subprocess.Popen(
        command, cwd=student, env=ENVIRONMENT, text=True, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as process:

        def await_report() -> None:
            assert process.stdout
            printed = ""
            while "Save to check again" not in printed and (line := process.stdout.readline()):
                printed += line
            _, passed = CONTESTANTS["kit"]
            if not passed(printed, len(benchmark.assignment.cases)):
                raise SystemExit(f"The kit did not pass every case under --watch:\n{printed}")

        def save() -> float:
            started = time.perf_counter()
            (student / "labyrinth.py").write_text(f"{benchmark.solution}# saved at {started}\n")
            await_report()
            return time.perf_counter() - started

        try:
            await_report()
            yield save
        finally:
            process.send_signal(signal.SIGINT)
