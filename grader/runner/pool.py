"""The pool of workers that runs batches on this machine: opening one for an assignment, and its size.

This needs little of the grader, so the workers start while the rest of it loads.
"""

import hashlib
import os
import re
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from typing import Protocol

import grader
from grader.assignment import bundled
from grader.model import cache
from grader.model.assignment import Assignment, Limits
from grader.model.errors import GraderError
from grader.model.observation import Machine
from grader.runner.interpreter import InterpreterQuery
from grader.runner.replies import Reply, grader_error
from grader.runner.sandbox.support import WHERE_TO_CONFINE, SandboxSupport, find_support
from grader.runner.worker_process import WorkerFactory, WorkerFault, WorkerProcess

LAST_LANDLOCK_THAT_MATTERS = 3  # later versions allow a case no more and no less
Replies = list[Reply]
Receiver = Callable[[Replies], None]
MB = 1 << 20
GRADER_MB = 500
OVERHEAD_MB = 256  # for each job: its worker, its files, and what a case can grab between two polls


def ignore(replies: Replies) -> None:
    """A `Receiver` for a caller that has no use for the replies."""


class Pool(Protocol):
    """Somewhere to run batches: this machine, or a cluster."""

    machine: Machine
    fingerprint: str  # of everything about the machine that could change an observation

    @property
    def jobs(self) -> int: ...

    def submit(self, batch: str, done: Receiver, slow: Receiver = ignore) -> None:
        """Call `done`, on any thread, with replies to the first cases of the batch: at least one, if any.

        Before that, `slow` may be called with the replies so far. The next case is then slow, and the last.
        """


def fault(cause: object) -> Replies:
    text = f"{str(cause).rstrip('.')}."
    return [grader_error(f"The grader could not run this case: {text}") | {"cause": text}]


class Runner:
    """Warm workers, started as they are needed. Use it as a context manager.

    With `sandbox` it confines student code if the machine can: `machine.confinement` tells, and `lacking`
    says why not. `secrets` are kept from student code even if they lie among the interpreter's files.
    `separate_user` also runs it under an unused user id, which takes root.
    """

    def __init__(
        self,
        python: str | None = None,
        jobs: int | None = None,
        sandbox: bool = True,
        secrets: Iterable[str | Path] = (),
        *,
        memory_mb: int = Limits.memory_mb,
        separate_user: bool = False,
    ) -> None:
        inquiry = InterpreterQuery(python)
        self.jobs = jobs or default_jobs(memory_mb)
        support = find_support(separate_user) if sandbox else SandboxSupport(lacking="it is switched off")
        interpreter = inquiry.answer()
        ours = (Path(grader.__file__).parent, bundled.CASES, bundled.REFERENCES, bundled.SAMPLES)
        hidden = map(str, (*secrets, *ours, cache.location()))
        self._factory = WorkerFactory(interpreter, support, hidden, self.jobs)
        self._interpreter, self._packages_stamp = interpreter, interpreter.packages_stamp()
        self.lacking = support.lacking
        self.machine = Machine(
            interpreter.version, interpreter.system, interpreter.packages, support.name, support.protections()
        )
        facts = (self.machine, interpreter.installed, min(support.landlock, LAST_LANDLOCK_THAT_MATTERS))
        self.fingerprint = hashlib.sha256(ascii(facts).encode()).hexdigest()
        self._batches: SimpleQueue[tuple[str, Receiver, Receiver] | None] = SimpleQueue()
        self._threads: list[threading.Thread] = []
        self._workers: dict[int, WorkerProcess] = {}
        self._lock = threading.RLock()
        self._unfinished = 0
        self._closed = False
        self._grow(2)  # they start up while the caller goes on

    def __enter__(self) -> "Runner":
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    @property
    def is_idle(self) -> bool:
        return self._unfinished == 0

    @property
    def packages_changed(self) -> bool:
        """Since it was opened. Its workers, their rules and `machine` are then out of date."""
        return self._interpreter.packages_stamp() != self._packages_stamp

    def submit(self, batch: str, done: Receiver, slow: Receiver = ignore) -> None:
        with self._lock:
            self._unfinished += 1
            self._grow(self._unfinished)
        self._batches.put((batch, done, slow))

    def _grow(self, wanted: int) -> None:
        for number in range(len(self._threads), min(self.jobs, wanted)):
            with suppress(Exception):  # it will fail again for its first batch, and be reported there
                self._worker(number)
            self._threads.append(threading.Thread(target=self._serve, args=[number], daemon=True))
            self._threads[-1].start()

    def close(self) -> None:
        """Stop whatever is running, and wait until it has gone."""
        with self._lock:
            self._closed = True
            for worker in self._workers.values():
                worker.stop()
        for _ in self._threads:
            self._batches.put(None)
        for thread in self._threads:
            thread.join()

    def _serve(self, number: int) -> None:
        while task := self._batches.get():
            batch, done, slow = task
            replies = self._run(number, batch, slow)
            with self._lock:
                self._unfinished -= 1
            done(replies)
        self._close_worker(number)

    def _run(self, number: int, batch: str, slow: Receiver, tries: int = 2) -> Replies:
        try:
            return self._worker(number).run(batch, slow)
        except Exception as error:
            self._close_worker(number)
            return self._run(number, batch, slow, tries - 1) if tries > 1 else fault(error)

    def _worker(self, number: int) -> WorkerProcess:
        with self._lock:
            if self._closed:
                raise WorkerFault("the run was stopped")
            if number not in self._workers:
                self._workers[number] = self._factory.start(number)
            return self._workers[number]

    def _close_worker(self, number: int) -> None:
        with self._lock:
            worker = self._workers.pop(number, None)
        if worker:
            worker.close()


class Unconfined(GraderError):
    def __init__(self, lacking: str) -> None:
        self._lacking = lacking
        super().__init__(self.message("--no-sandbox"))

    def message(self, flag: str) -> str:
        return (
            f"Student code cannot be confined here: {self._lacking}. It could read the answers and change "
            "your files. Use a machine where `grader doctor` passes or, if this one is disposable or "
            f"you trust the code, add {flag}. {WHERE_TO_CONFINE}"
        )


def open_runner(
    assignment: Assignment,
    private: Iterable[Path] = (),
    *,
    jobs: int | None = None,
    python: str | None = None,
    sandbox: bool = True,
    separate_user: bool = False,
    require_sandbox: bool = True,
) -> Runner:
    """Refuses if it is to confine and cannot. Only for the user's own code may `require_sandbox` be off."""
    secrets = secrets_of(assignment, private)
    memory_mb = assignment.limits.memory_mb
    runner = Runner(python, jobs, sandbox, secrets, memory_mb=memory_mb, separate_user=separate_user)
    if sandbox and require_sandbox:
        require_confinement(runner)
    return runner


def secrets_of(assignment: Assignment, private: Iterable[Path]) -> list[Path]:
    """What student code is kept from, wherever it lies: the assignment's files and the `private` ones."""
    answers = (
        assignment.folder,
        *assignment.sources,
        *assignment.data_files,
        *assignment.checkers.values(),
        assignment.reference,
        assignment.toolkit,
    )
    return [path.absolute() for path in (*answers, *private) if path]


def require_confinement(runner: Runner) -> None:
    if runner.lacking:
        runner.close()
        raise Unconfined(runner.lacking)


def default_jobs(memory_mb: int) -> int:
    """A job for each core, as far as memory allows every one of them to reach its limit."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    fitting = [(size // MB - GRADER_MB) // (memory_mb + OVERHEAD_MB) for size in _memory_bounds()]
    return max(1, min([cores, *fitting]))


def memory_installed() -> int:
    """In bytes: the most that the machine or its container could ever give."""
    return min(_fixed_bounds(Path("/")), default=sys.maxsize)


def _memory_bounds(root: Path = Path("/")) -> Iterator[int]:
    yield from _fixed_bounds(root)
    with suppress(OSError):
        for kilobytes in re.findall(r"MemAvailable: +(\d+)", (root / "proc/meminfo").read_text()):
            yield int(kilobytes) * 1024


def _fixed_bounds(root: Path) -> Iterator[int]:
    with suppress(AttributeError, ValueError, OSError):
        yield os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    with suppress(OSError):
        for line in (root / "proc/self/cgroup").read_text().splitlines():
            _, controllers, group = line.split(":", 2)
            if controllers in ("", "memory"):
                yield from _group_limits(root / "sys/fs/cgroup" / controllers, Path(group.lstrip("/")))


def _group_limits(mount: Path, group: Path) -> Iterator[int]:
    """A container's limit may be set on any group above ours."""
    for folder in (group, *group.parents):
        for name in ("memory.max", "memory.limit_in_bytes"):
            with suppress(OSError, ValueError):
                yield int((mount / folder / name).read_text())
