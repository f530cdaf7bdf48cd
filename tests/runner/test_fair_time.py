import os
import sys

import pytest
import tiny

from grader.runner import Runner, worker_start
from grader.runner.pool import _memory_bounds, default_jobs
from grader.runner.run_and_mark import grade_many, grade_one

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells waiting from working")

WORK = """
    import threading, time
    def compute(seconds):
        end = time.thread_time() + seconds
        while time.thread_time() < end:
            pass
    def in_a_thread(seconds):
        thread = threading.Thread(target=compute, args=[seconds])
        thread.start(), thread.join()
"""


@pytest.fixture
def one_core():
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    yield
    os.sched_setaffinity(0, cores)


@pytest.mark.parametrize("jobs", [1, 8])
def test_the_marks_are_the_same_on_a_core_that_is_eight_times_oversubscribed(confined, one_core, jobs):
    """With eight at once, each of those that pass takes about three times the limit by the clock."""
    runs = ["compute(0.15)"] * 4 + ["in_a_thread(0.15)"] * 4 + ["compute(0.6)", "time.sleep(5)"]
    cases = [tiny.case(run, name=str(number)) for number, run in enumerate(runs)]
    with Runner(jobs=jobs) as runner:
        result = grade_one(tiny.assignment(*cases, limits={"seconds": 0.4}), tiny.submission(WORK), runner)
    assert [case.verdict for case in result.cases] == ["passed"] * 8 + ["timeout"] * 2


# What gVisor reports: whole ticks, for all the time that a thread is ready, whether or not it has a core.
GVISOR = """
import time
time.process_time_ns = lambda: 10**7
from worker import procfs
from worker.supervisor import monitor
monitor.thread_time = time.monotonic
stat, signal_each, since = procfs.stat, monitor._signal_each, {}
def ticking(pid, thread=None):
    fields = stat(pid, thread)
    seconds = time.monotonic() - since.setdefault(pid, time.monotonic())
    if fields:
        fields[procfs.TICKS] = b"%d" % (100 * seconds), b"0", b"0", b"0"
    return fields
def pausing(pids, signal):
    signal_each(pids, signal)
    for pid in pids:
        since[pid] = time.monotonic() - since[pid]  # the start, then the time so far, then the start again
procfs.stat, monitor._signal_each = ticking, pausing
"""


def test_a_kernel_that_counts_waiting_as_computing_gives_the_same_marks(one_core, monkeypatch):
    boot = worker_start.BOOT.replace("from worker.main", f"exec({GVISOR!r}, {{}}); from worker.main")
    monkeypatch.setattr(worker_start, "BOOT", boot)
    cases = [tiny.case("compute(0.15)"), tiny.case("compute(1.5)")]
    with Runner(jobs=5, sandbox=False) as runner:
        results = grade_many(
            tiny.assignment(cases[0], limits={"seconds": 0.4}),
            [tiny.submission(WORK + f"    # {number}", str(number)) for number in range(5)],
            runner,
        )
        assert [result.cases[0].verdict for result in results] == ["passed"] * 5
        slow = grade_one(tiny.assignment(cases[-1], limits={"seconds": 0.4}), tiny.submission(WORK), runner)
    assert slow.cases[0].verdict == "timeout"


def test_a_childs_wait_for_a_core_is_not_charged(either, one_core):
    code = "import time\nwhile time.process_time() < 0.15: pass"
    source = f"import subprocess\ndef solve(): subprocess.run(['python', '-S', '-c', {code!r}], check=True)"
    assignment = tiny.assignment(tiny.case("solve()"), limits={"seconds": 0.4, "processes": 1})
    with Runner(jobs=6, sandbox=not either.lacking) as runner:
        work = [tiny.submission(f"{source}  # {number}", str(number)) for number in range(6)]
        assert all(result.passed for result in grade_many(assignment, work, runner))


def test_sleeping_and_computing_add_up(confined):
    assignment = tiny.assignment(tiny.case("compute(0.4); time.sleep(0.4)"), limits={"seconds": 0.55})
    (result,) = grade_many(assignment, [tiny.submission(WORK)], confined)
    assert result.cases[0].verdict == "timeout"


def test_the_default_jobs_fit_in_memory():
    assert default_jobs(memory_mb=10**9) == 1
    assert default_jobs(memory_mb=1) <= len(os.sched_getaffinity(0))


def test_a_containers_memory_limit_is_found_above_its_own_group(tmp_path):
    files = {
        "proc/meminfo": "MemTotal: 9 kB\nMemAvailable:    7 kB\n",
        "proc/self/cgroup": "0::/outer/inner\n4:memory:/old\n",
        "sys/fs/cgroup/outer/inner/memory.max": "max\n",
        "sys/fs/cgroup/outer/memory.max": "123\n",
        "sys/fs/cgroup/memory/old/memory.limit_in_bytes": "456\n",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert list(_memory_bounds(tmp_path))[1:] == [123, 456, 7 * 1024]
