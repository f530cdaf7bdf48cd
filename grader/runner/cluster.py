"""Running batches on a Dask cluster. A batch carries all that it needs, so no disk is shared."""

import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from queue import SimpleQueue
from time import monotonic
from typing import Any
from uuid import uuid4

from grader import __version__
from grader.model.errors import GraderError
from grader.model.observation import Machine
from grader.runner.pool import Receiver, Replies, Runner, default_jobs, fault, ignore
from grader.runner.sandbox.support import WHERE_TO_CONFINE

try:
    import distributed
except ImportError:
    raise GraderError(
        "--scheduler needs Dask. In the grader's folder, run: pip install '.[cluster]'"
    ) from None

dask: Any = distributed  # it is only partly annotated
CONNECT_SECONDS = 30
RECOUNT_SECONDS = 10


@dataclass(frozen=True)
class _Settings:
    run: str  # tells this run's workers from another's
    python: str | None
    sandbox: bool
    memory_mb: int
    secrets: tuple[str, ...]  # for workers that share this machine's files


@dataclass(frozen=True)
class _Facts:
    version: str
    machine: Machine
    fingerprint: str
    lacking: str


class Cluster:
    """A pool like `Runner`. Its workers must all have the same grader, Python, packages and confinement."""

    def __init__(
        self,
        address: str,
        python: str | None,
        jobs: int | None,
        sandbox: bool,
        memory_mb: int,
        secrets: Iterable[Path] = (),
    ) -> None:
        self._settings = _Settings(uuid4().hex, python, sandbox, memory_mb, tuple(map(str, secrets)))
        self._chosen_jobs, self._threads, self._counted = jobs, 1, float("-inf")
        try:
            self._client = dask.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise GraderError(f"Cannot reach a Dask scheduler at {address}: {error}") from None
        try:
            self._facts = self._survey()
        except BaseException:
            self.close()
            raise
        self.machine, self.fingerprint = self._facts.machine, self._facts.fingerprint

    def _survey(self) -> _Facts:
        try:
            self._client.wait_for_workers(1, timeout=CONNECT_SECONDS)
            found: dict[str, _Facts] = self._client.run(_facts_here, self._settings)
        except ImportError as error:
            raise GraderError(f"Install the grader on the cluster's workers too: {error}.") from None
        except dask.TimeoutError:
            raise GraderError(f"The Dask scheduler had no worker within {CONNECT_SECONDS} s.") from None
        first = min(found)
        for address, facts in sorted(found.items()):
            if facts.version != __version__:
                raise GraderError(f"The worker {address} has grader {facts.version}, not {__version__}.")
            if facts.lacking and self._settings.sandbox:
                cause = f"The worker {address} cannot confine student code: {facts.lacking}."
                raise GraderError(f"{cause} {WHERE_TO_CONFINE}")
            if facts != found[first]:
                cause = "differ in Python, packages or confinement, so marks could depend on which ran a case"
                raise GraderError(f"The workers {first} and {address} {cause}.")
        return found[first]

    @property
    def jobs(self) -> int:
        """The cluster's threads, which come and go."""
        if not self._chosen_jobs and monotonic() - self._counted > RECOUNT_SECONDS:
            self._counted = monotonic()
            self._threads = sum(self._ask(self._client.nthreads).values())
        return self._chosen_jobs or max(self._threads, 1)

    def submit(self, batch: str, done: Receiver, slow: Receiver = ignore) -> None:
        """A task answers only once, so `slow` is never called."""

        def answer(future: Any) -> None:
            try:
                replies = future.result()
            except BaseException as error:  # Dask has already tried other workers
                replies = fault(f"the cluster lost it ({error!r})")
            done(replies)

        task = self._ask(
            self._client.submit, _run_here, self._settings, self._facts, batch, pure=False, retries=2
        )
        task.add_done_callback(answer)

    def _ask(self, method: Callable[..., Any], *args: Any, **options: Any) -> Any:
        try:
            return method(*args, **options)
        except Exception as error:
            advice = "The same command carries on from here."
            raise GraderError(f"Lost the Dask scheduler ({type(error).__name__}). {advice}") from None

    def __enter__(self) -> "Cluster":
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        try:
            if self._client.status == "running":
                self._client.run(_close_here, self._settings, on_error="ignore")
        finally:
            self._client.close()


# The rest runs on the cluster's workers.

_runners: dict[_Settings, Runner] = {}
_lock = threading.Lock()


def _runner_here(settings: _Settings, threads: int) -> Runner:
    with _lock:
        if settings not in _runners:
            jobs = min(threads, default_jobs(settings.memory_mb))
            _runners[settings] = Runner(settings.python, jobs, settings.sandbox, settings.secrets)
        return _runners[settings]


def _facts_of(runner: Runner) -> _Facts:
    return _Facts(__version__, runner.machine, runner.fingerprint, runner.lacking)


def _facts_here(settings: _Settings, dask_worker: Any) -> _Facts:
    return _facts_of(_runner_here(settings, dask_worker.state.nthreads))


def _run_here(settings: _Settings, expected: _Facts, batch: str) -> Replies:
    runner = _runner_here(settings, dask.get_worker().state.nthreads)
    if _facts_of(runner) != expected:
        return fault("a worker that joined the cluster late differs in Python, packages or confinement")
    answers: SimpleQueue[Replies] = SimpleQueue()
    runner.submit(batch, answers.put)
    return answers.get()


def _close_here(settings: _Settings) -> None:
    with _lock:
        runner = _runners.pop(settings, None)
    if runner:
        runner.close()
