"""A worker's main loop: a line of JSON in for each batch of cases, and a line out with its observations."""

from __future__ import annotations

import json
import sys
from time import monotonic

from .. import GREETING, SLOW_CASE_SECONDS
from .executor import CaseExecutor
from .machine_faults import MachineCheck
from .shared_setup import can_share, observe_sharing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, BinaryIO

    from ..launch.fork import ForkLauncher
    from ..launch.spawn import SpawnLauncher
    from ..scratch import Scratch

BATCH_SECONDS = 1  # then the rest go back, to be shared out, and what is done so far is stored


def supervise(
    requests: int,
    replies: int,
    scratch: Scratch,
    launcher: ForkLauncher | SpawnLauncher,
    jobs: int,
    at_start: set[str],
) -> None:
    inbox = _Inbox(requests)
    executor = CaseExecutor(scratch, launcher, MachineCheck(scratch.root, jobs), at_start)
    with open(replies, "wb") as outbox:
        outbox.write(b"\n" + GREETING)
        while line := inbox.get():
            _Batch(json.loads(line), inbox, outbox).answer(executor)


class _Batch:
    """It is answered once. On a slow case, what is done so far is also sent ahead, and the rest given up."""

    def __init__(self, batch: dict[str, Any], inbox: _Inbox, outbox: BinaryIO) -> None:
        self._batch, self._inbox, self._outbox = batch, inbox, outbox
        self._observations: list[dict[str, Any]] = []
        self._case_started: float | None = None
        self._given_up = False

    def answer(self, executor: CaseExecutor) -> None:
        executor.on_poll = self._poll
        try:
            self._observe(executor)
        except Exception as error:
            self._send({"fault": str(error) if isinstance(error, OSError) else repr(error)})
        else:
            self._send({"observations": self._observations})

    def _observe(self, executor: CaseExecutor) -> None:
        batch = self._batch
        if "require" in batch:  # the self-test before a run
            executor.machine.require_all(batch["require"])
        executor.stage(batch["program"])  # a batch with no cases asks for just this
        started = monotonic()
        for cases in _by_process(batch["cases"]):
            observations = self._observe_together(executor, cases)
            self._observations += observations
            stopped = any(
                "returned" not in each["setup"] or each["end"] == "timeout" for each in observations
            )
            if stopped or self._given_up or monotonic() - started > BATCH_SECONDS:
                return
            if len(observations) < len(cases):
                return

    def _observe_together(self, executor: CaseExecutor, cases: list[dict[str, Any]]) -> list[dict[str, Any]]:
        batch, key = self._batch, cases[0].get("run")
        if key is None and cases[1:]:
            self._case_started = None  # another worker would have to wait for the same set-up
            return observe_sharing(executor, batch["program"], cases)
        if key is None:
            self._case_started = monotonic()
            return [executor.observe(batch["program"], cases[0])]
        from .suite import SuiteExecutor

        self._case_started = None  # another worker would have to wait for the same slow test
        suite = SuiteExecutor(executor, batch["program"], key, batch["runs"][key])
        return suite.observe([case["test"] for case in cases], batch["left_out"])

    def _poll(self) -> None:
        if self._inbox.closed:
            sys.exit()
        slow = self._case_started is not None and monotonic() - self._case_started > SLOW_CASE_SECONDS
        if slow and not self._given_up:
            self._given_up = True
            self._send({"so_far": self._observations})

    def _send(self, answer: dict[str, Any]) -> None:
        self._outbox.write(json.dumps(answer).encode() + b"\n")
        self._outbox.flush()


def _by_process(cases: list[dict[str, Any]]) -> list[list[dict[str, Any]]]:
    """Each case has its own, but for neighbours that are tests in one run of a suite, or share a set-up."""
    groups: list[list[dict[str, Any]]] = []
    for case in cases:
        first = groups[-1][0] if groups else {}
        if first.get("run") == case["run"] if "run" in case else can_share(first, case):
            groups[-1].append(case)
        else:
            groups.append([case])
    return groups


class _Inbox:
    """Reads on a thread, so that the grader's end, however sudden, is noticed while a case runs."""

    def __init__(self, descriptor: int) -> None:
        from _queue import SimpleQueue
        from _thread import start_new_thread

        self._lines: SimpleQueue[bytes] = SimpleQueue()
        self.closed = False
        start_new_thread(self._read, (descriptor,))

    def _read(self, descriptor: int) -> None:
        with open(descriptor, "rb") as stream:
            for line in stream:
                if line.endswith(b"\n"):
                    self._lines.put(line)
        self.closed = True
        self._lines.put(b"")

    def get(self) -> bytes:
        return self._lines.get()
