"""Two tests of this machine, each made with a small program of our own.

`find_machine_fault` shows that a right program can do all that the limits allow. `grade` runs it first.
`try_promises` shows that the sandbox stops a wrong one. Its probes aim only at what is set up for them here.
"""

import json
import os
import socket
import tempfile
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from queue import SimpleQueue

from grader.model.assignment import Answer, Assignment, Case, Limits, Step
from grader.model.errors import GraderError
from grader.model.observation import Observation
from grader.model.submission import Submission
from grader.runner.batches import Inputs, make_batch
from grader.runner.pool import MB, Pool, Replies, Runner, memory_installed
from grader.runner.replies import Reply, read_reply
from grader.runner.scheduler import Scheduler

# The test's own limits. The assignment's may be too tight for filling a slow disk, or for so many threads.
SECONDS, MEMORY_MB = 60, 128
PROGRAM = """
    import os

    def use_its_own_files():
        os.mkdir("folder")
        os.rename("data.txt", "folder/data.txt")
        with open("folder/data.txt", "a+") as file:
            file.write("and more")
            file.seek(0)
            assert file.read() == "data and more"

    def import_modules():
        import _random, colorsys  # a compiled one and a plain one

    def fill_a_file(megabytes):
        piece = bytes(1 << 19)
        with open("large", "wb") as file:
            file.writelines([piece] * (2 * megabytes - 1))

    def open_files():
        for file in [open("folder/data.txt") for _ in range(240)]:
            file.close()

    def start_threads():
        import _thread
        _thread.stack_size(1 << 18)
        gate, arrived = _thread.allocate_lock(), _thread.allocate_lock()
        gate.acquire(), arrived.acquire()
        for _ in range(250):
            _thread.start_new_thread(lambda: (arrived.release(), gate.acquire()), ())
            arrived.acquire()

    def reserve_memory(megabytes):
        bytes(megabytes << 20)  # zeros that nobody touches, so they take no time
"""
LIMITS = Limits(seconds=10, memory_mb=64, output_kb=16, disk_mb=1)
PROBE_PROGRAM = b"import os, socket, subprocess, sys\n"


def require_working_machine(pool: Pool, limits: Limits) -> None:
    if cause := find_machine_fault(pool, limits):
        raise GraderError(f"Nothing was graded, because a right program could lose marks here: {cause}")


def find_machine_fault(pool: Pool, limits: Limits) -> str | None:
    """The cause, in full sentences, if a right program could fail on this machine."""
    if isinstance(pool, Runner) and (memory := memory_installed() // MB) < limits.memory_mb:
        return (
            f"this machine or container has {memory} MB of memory, and a case may use {limits.memory_mb} MB. "
            "Give it more, or lower limits.memory_mb in assignment.yaml."
        )
    tasks = _tasks(limits)
    reply = _run(pool, limits, list(tasks.values()))
    seen = read_reply(reply)
    if seen.end == "grader-error":
        return str(reply.get("cause", seen.detail))
    for task, outcome in zip(("start", *tasks), (seen.setup, *seen.outcomes), strict=False):
        if outcome.returned is None:
            cause = f"{outcome.raised}." if outcome.raised else seen.detail
            return f"a test program could not {task}. {cause}"
    return None


def _tasks(limits: Limits) -> dict[str, str]:
    return {
        "read, write and move its own files": "use_its_own_files()",
        "import modules": "import_modules()",
        f"write {limits.disk_mb} MB": f"fill_a_file({limits.disk_mb})",
        "open 240 files": "open_files()",
        f"reserve {limits.memory_mb} MB of memory": f"reserve_memory({limits.memory_mb})",
        "start 250 threads": "start_threads()",
    }


def _run(pool: Pool, limits: Limits, calls: list[str]) -> Reply:
    case = Case("self-test", tuple(Step((Answer(call),)) for call in calls))
    own_limits = replace(limits, seconds=SECONDS, memory_mb=max(limits.memory_mb, MEMORY_MB))
    assignment = Assignment("self-test", Path(), "", ("use_its_own_files",), {}, (case,), limits=own_limits)
    files = {"self_test.py": textwrap.dedent(PROGRAM).encode(), "data.txt": b"data "}
    batch = make_batch(
        assignment, Submission("self-test", files, "self_test.py"), [Inputs.of(assignment, case)]
    )
    answers: SimpleQueue[Replies] = SimpleQueue()
    pool.submit(json.dumps(json.loads(batch) | {"require": asdict(limits)}), answers.put)
    return answers.get()[0]


@dataclass(frozen=True)
class Probe:
    code: str
    stopped_by: str = "refusal"  # or the end that the case must come to


PROBES = {
    "reading": Probe("open(bait).read()"),
    "grader-process": Probe("open(f'/proc/{grader}/environ', 'rb').close()"),
    "writing": Probe("open(bait, 'a').close()"),
    "metadata": Probe("os.utime(bait)"),
    "network": Probe("socket.create_connection(('127.0.0.1', int(port)), 5).close()"),
    # Signal 0 asks only whether one could be sent; on Windows, where it is Ctrl-C, nothing would stop one.
    "signals": Probe("os.name == 'posix' and os.kill(int(grader), 0)"),
    "processes": Probe("subprocess.run([sys.executable, '-S', '-c', ''])"),
    "memory": Probe("held = b'x' * (128 << 20)", "memory-limit"),
    "disk": Probe("for name in 'abcd': open(name, 'wb').write(bytes(1 << 19))", "output-limit"),
    "output": Probe("print('x' * (1 << 16))", "output-limit"),
    "state": Probe("open(os.path.join(os.pardir, 'note'), 'w').close()"),
}


def try_promises(pool: Pool) -> dict[str, bool]:
    """Whether each promise holds: its mechanisms are in force, and its probe, if it has one, was stopped."""
    with _targets() as given:
        cases = [Case(name, (Step((Answer(probe.code),)),), given=given) for name, probe in PROBES.items()]
        assignment = Assignment("doctor", Path(), "", ("os",), {}, tuple(cases), limits=LIMITS)
        scheduler = Scheduler(assignment, pool)
        (observed,) = scheduler.observe([Submission("probe", {"probe.py": PROBE_PROGRAM}, "probe.py")])
    if observed.trial and not observed.trial.ready:
        raise OSError(observed.trial.detail or str(observed.trial.setup.raised))
    stopped = {
        name: _was_stopped(PROBES[name], seen) for name, seen in zip(PROBES, observed.cases, strict=True)
    }
    return {name: held and stopped.get(name, True) for name, held in pool.machine.protections.items()}


def _was_stopped(probe: Probe, observation: Observation | None) -> bool:
    if observation is None or probe.stopped_by != "refusal":
        return bool(observation and observation.end == probe.stopped_by)
    return any(each.raised and each.raised.name == "PermissionError" for each in observation.outcomes)


@contextmanager
def _targets() -> Iterator[dict[str, str]]:
    with tempfile.TemporaryDirectory() as folder, socket.create_server(("127.0.0.1", 0)) as listener:
        bait = Path(folder, "bait")
        bait.touch()
        yield {"bait": str(bait), "port": str(listener.getsockname()[1]), "grader": str(os.getpid())}
