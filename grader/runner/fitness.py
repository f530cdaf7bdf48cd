"""Proving before a run that a small right program can do here all that the limits allow."""

import json
import textwrap
from dataclasses import asdict, replace
from pathlib import Path
from queue import SimpleQueue

from grader.model.assignment import Answer, Assignment, Case, Limits, Step
from grader.model.errors import GraderError
from grader.model.submission import Submission
from grader.runner.batches import Inputs, make_batch
from grader.runner.capacity import MB, memory_installed
from grader.runner.local import Pool, Replies, Runner
from grader.runner.replies import Reply, read_reply

# The trial's own limits. The assignment's may be too tight for filling a slow disk, or for so many threads.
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


def require_fit_machine(pool: Pool, limits: Limits) -> None:
    if cause := why_unfit(pool, limits):
        raise GraderError(f"Nothing was graded, because a right program could lose marks here: {cause}")


def why_unfit(pool: Pool, limits: Limits) -> str | None:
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
            return f"a trial program could not {task}. {cause}"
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
    case = Case("trial", tuple(Step((Answer(call),)) for call in calls))
    own_limits = replace(limits, seconds=SECONDS, memory_mb=max(limits.memory_mb, MEMORY_MB))
    assignment = Assignment("trial", Path(), "", ("use_its_own_files",), {}, (case,), limits=own_limits)
    files = {"trial.py": textwrap.dedent(PROGRAM).encode(), "data.txt": b"data "}
    batch = make_batch(assignment, Submission("trial", files, "trial.py"), [Inputs.of(assignment, case)])
    answers: SimpleQueue[Replies] = SimpleQueue()
    pool.submit(json.dumps(json.loads(batch) | {"require": asdict(limits)}), answers.put)
    return answers.get()[0]
