"""Running batches on this machine's cores."""

import hashlib
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from typing import Any, Protocol

import grader
from grader.assignment import bundled
from grader.model import cache
from grader.model.assignment import Assignment, Limits
from grader.model.observation import Machine
from grader.model.submission import Submission
from grader.runner.batches import make_batch
from grader.runner.capacity import default_jobs
from grader.runner.interpreter import Inquiry
from grader.runner.process import WorkerFault, WorkerMaker, WorkerProcess
from grader.runner.replies import grader_error
from grader.runner.sandbox.means import Means, find_means

LAST_LANDLOCK_THAT_MATTERS = 3  # later versions allow a case no more and no less
Replies = list[dict[str, Any]]
Receiver = Callable[[Replies], None]


def ignore(replies: Replies) -> None:
    """For whoever is content to wait for a batch's end."""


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
        inquiry = Inquiry(python)
        self.jobs = jobs or default_jobs(memory_mb)
        means = find_means(separate_user) if sandbox else Means(lacking="it is switched off")
        interpreter = inquiry.answer()
        ours = (Path(grader.__file__).parent, bundled.CASES, bundled.REFERENCES, bundled.SAMPLES)
        hidden = map(str, (*secrets, *ours, cache.location()))
        self._maker = WorkerMaker(interpreter, means, hidden, self.jobs)
        self._interpreter, self._packages_stamp = interpreter, interpreter.packages_stamp()
        self.lacking = means.lacking
        self.machine = Machine(
            interpreter.version, interpreter.system, interpreter.packages, means.name, means.protections()
        )
        facts = (self.machine, interpreter.installed, min(means.landlock, LAST_LANDLOCK_THAT_MATTERS))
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

    def get_ready(self, assignment: Assignment, submission: Submission) -> None:
        """Have the workers compile it and import its libraries, while the caller goes on."""
        if submission.entry is not None:
            batch = make_batch(assignment, submission, [])
            for _ in range(len(self._threads)):
                self.submit(batch, ignore)  # any fault will come again with its first case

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
                worker.dismiss()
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
        self._retire(number)

    def _run(self, number: int, batch: str, slow: Receiver, tries: int = 2) -> Replies:
        try:
            return self._worker(number).run(batch, slow)
        except Exception as error:
            self._retire(number)
            return self._run(number, batch, slow, tries - 1) if tries > 1 else fault(error)

    def _worker(self, number: int) -> WorkerProcess:
        with self._lock:
            if self._closed:
                raise WorkerFault("the run was stopped")
            if number not in self._workers:
                self._workers[number] = self._maker.start(number)
            return self._workers[number]

    def _retire(self, number: int) -> None:
        with self._lock:
            worker = self._workers.pop(number, None)
        if worker:
            worker.close()
