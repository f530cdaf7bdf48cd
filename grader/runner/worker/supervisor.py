"""A worker's main loop: a line of JSON in for each batch of cases, and a line out with its observations."""

from __future__ import annotations

import json
import os
import sys
from time import monotonic

from .allowance import Allowance, lift_soft_limits
from .bench import Bench
from .scratch import Scratch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from .forking import Forker
    from .spawning import Spawner

GREETING = "the worker is ready"
BATCH_SECONDS = 2  # then the rest go back, to be shared out, and what is done so far is kept


def main(at_start: set[str]) -> None:
    """`at_start` names the modules that the bare interpreter had imported."""
    home, settings = sys.path.pop(0), json.loads(sys.argv[2])
    scratch = Scratch(settings["root"], settings["user"])
    os.umask(0o022)
    lift_soft_limits()
    requests, replies = os.dup(0), os.dup(1)
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    launcher: Forker | Spawner
    if settings["fork"]:
        from . import forking

        launcher = forking.Forker(scratch, settings, [requests, replies])
    else:
        from . import spawning

        launcher = spawning.Spawner(scratch, home)
    inbox = _Inbox(requests)
    allowance = Allowance(scratch.root, settings["jobs"])
    bench = Bench(scratch, launcher, allowance, at_start, lambda: inbox.closed)
    try:
        with open(replies, "wb") as outbox:
            outbox.write(f"\n{GREETING}\n".encode())
            while line := inbox.get():
                outbox.write(json.dumps(_answer(bench, json.loads(line))).encode() + b"\n")
                outbox.flush()
    finally:
        try:
            scratch.remove()
        finally:
            os._exit(0)


def _answer(bench: Bench, batch: dict[str, Any]) -> dict[str, Any]:
    try:
        return {"observations": list(_observe(bench, batch))}
    except Exception as error:
        return {"fault": str(error) if isinstance(error, OSError) else repr(error)}


def _observe(bench: Bench, batch: dict[str, Any]) -> Iterator[dict[str, Any]]:
    if "require" in batch:  # the trial before a run
        bench.allowance.require_all(batch["require"])
    bench.stage(batch["program"])  # a batch with no cases asks for just this
    started = monotonic()
    for inputs in batch["cases"]:
        observation = bench.observe(batch["program"], inputs)
        yield observation
        ready = "returned" in observation["setup"]
        if not ready or observation["end"] == "timeout" or monotonic() - started > BATCH_SECONDS:
            return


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
