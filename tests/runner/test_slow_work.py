"""Slow programs among quick ones, on a simulated pool with a clock of its own."""

import heapq
import itertools
import json
from collections import deque
from queue import SimpleQueue

import pytest
import tiny

from grader.model.observation import Machine
from grader.runner import scheduler
from grader.runner.batches import Inputs, make_batch
from grader.runner.run_and_mark import grade_many
from grader.runner.worker import SLOW_CASE_SECONDS
from grader.runner.worker.supervisor.main import BATCH_SECONDS

SIZE = 60
ASSIGNMENT = tiny.assignment(
    *(tiny.case(tiny.step(str(n), returns=str(n)), name=f"n{n}", hidden=n % 4 > 0) for n in range(SIZE))
)


class SimulatedPool:
    """A submission's source is JSON: its name and each case's seconds. Waiting moves the clock on."""

    machine = Machine("3.11.0", "linux", {}, "none", {})
    fingerprint = "simulated"

    def __init__(self, jobs):
        self.jobs, self.now, self.ran = jobs, 1.0, []
        self._free, self._waiting, self._events, self._order = jobs, deque(), [], itertools.count()

    def submit(self, batch, done, slow):
        self._waiting.append((json.loads(batch), done, slow))
        self._start_waiting()

    def _start_waiting(self):
        while self._free and self._waiting:
            self._free -= 1
            self._run(*self._waiting.popleft())

    def _run(self, batch, done, slow):
        name, times = json.loads(batch["program"]["files"]["task.py"])
        replies, clock = [], self.now
        for case in batch["cases"]:
            number = case["steps"][0]["expression"] if case["steps"] else None
            seconds = times[int(number)] if number else 0.01
            self.ran.append((name, number))
            if seconds > SLOW_CASE_SECONDS:
                self._at(clock + SLOW_CASE_SECONDS, slow, list(replies), frees=False)
            clock += seconds
            replies.append(reply(number, seconds))
            if clock - self.now > BATCH_SECONDS:
                break
        self._at(clock, done, replies, frees=True)

    def _at(self, time, receiver, replies, frees):
        heapq.heappush(self._events, (time, next(self._order), receiver, replies, frees))

    def advance(self):
        self.now, _, receiver, replies, frees = heapq.heappop(self._events)
        if frees:
            self._free += 1
            self._start_waiting()
        receiver(replies)


def reply(number, seconds):
    late = seconds >= ASSIGNMENT.limits.seconds
    outcomes = [{} if late else {"returned": number}] if number else []
    common = {"format": 2, "detail": "", "stderr": "", "setup": {"returned": "None"}, "seconds": seconds}
    return common | {"end": "timeout" if late else "finished", "outcomes": outcomes}


def student(name, times):
    return tiny.submission(json.dumps([name, times]), name)


@pytest.fixture
def simulate(monkeypatch):
    """Returns the pool, when each student was done, and each report of progress with its time."""

    def run(cohort, jobs=2):
        pool, reports = SimulatedPool(jobs), []

        def next_answer(self):
            pool.advance()
            return self._answers.get_nowait()

        monkeypatch.setattr(scheduler.Scheduler, "_next_answer", next_answer)
        for module in [scheduler]:
            monkeypatch.setattr(module, "monotonic", lambda: pool.now)
        results = grade_many(ASSIGNMENT, cohort, pool, on_progress=lambda it: reports.append((pool.now, it)))
        return pool, {each.submission.id: pool.now for each in results}, reports

    return run


def slow_ahead_of_quick(seconds):
    slow = [student(f"slow{n}", [seconds] * SIZE) for n in range(2)]
    return slow + [student(f"quick{n}", [0.005] * SIZE) for n in range(40)]


@pytest.mark.parametrize("jobs", [1, 2, 8])
@pytest.mark.parametrize("seconds", [0.5, 2, 30])
def test_quick_students_are_done_in_the_first_third_and_nothing_runs_twice(simulate, jobs, seconds):
    pool, done, _ = simulate(slow_ahead_of_quick(seconds), jobs)
    assert max(time for name, time in done.items() if name.startswith("quick")) < pool.now / 3
    assert len(pool.ran) == len(set(pool.ran)) == 42 * (SIZE + 1)


@pytest.mark.parametrize("jobs", [2, 4])
def test_one_long_case_does_not_keep_the_other_cores_idle(simulate, jobs):
    cohort = [student("slow", [0.005, 20] + [0.3] * (SIZE - 2))] + [
        student(f"quick{n}", [0.005] * SIZE) for n in range(9)
    ]
    pool, _, _ = simulate(cohort, jobs)
    assert pool.now < 30  # one after another, its cases take 37 s


def test_the_longest_cases_do_not_end_the_run_alone(simulate):
    rare = student("rare", [0.005] * 20 + [29] + [0.005] * (SIZE - 23) + [29, 0.005])
    steady = [student(f"steady{n}", [0.2] * SIZE) for n in range(5)]
    pool, _, _ = simulate([rare, *steady])
    assert pool.now < 1.1 * (2 * 29 + 5 * 0.2 * SIZE) / 2


def test_the_estimate_is_within_a_factor_of_two_and_the_bound_holds(simulate):
    pool, _, reports = simulate(slow_ahead_of_quick(2))
    for time, progress in reports:
        assert pool.now - time <= progress.seconds_at_most
        if progress.only_slow_left and pool.now - time > 5:
            assert 0.5 < progress.seconds_left / (pool.now - time) < 2
    assert sum(progress.only_slow_left for _, progress in reports) > SIZE


def test_only_so_many_submissions_wait_at_the_back(simulate, monkeypatch):
    monkeypatch.setattr(scheduler, "MAX_DEFERRED", 3)
    _, done, reports = simulate([student(f"slow{n}", [0.2] * SIZE) for n in range(20)])
    assert len(done) == 20
    assert 3 <= max(progress.slow for _, progress in reports) <= 3 + 2 * 2


def test_a_real_worker_gives_back_the_cases_behind_a_slow_one(runner):
    cases = [tiny.case(code) for code in ("1", f"solve({SLOW_CASE_SECONDS + 0.5})", "3")]
    assignment, answers = tiny.assignment(*cases), SimpleQueue()
    work = tiny.submission("from time import sleep as solve")
    batch = make_batch(assignment, work, [Inputs.of(assignment, case) for case in cases])
    runner.submit(batch, lambda it: answers.put(("done", len(it))), lambda it: answers.put(("slow", len(it))))
    assert [answers.get(timeout=60), answers.get(timeout=60)] == [("slow", 1), ("done", 2)]
