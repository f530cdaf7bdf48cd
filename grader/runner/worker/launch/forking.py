"""Starting cases on Linux: each is forked from a warm process that has never held a case's data."""

from __future__ import annotations

import marshal
import os
import sys

from .lineage import FORK, LOAD, RETIRE, TRACED, Lineage, end

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..case.session import Bytecode
    from ..scratch import Scratch
    from .family import Family


class Forker:
    """The supervisor's end. Make it before reading any request: it forks the seed."""

    def __init__(self, scratch: Scratch, settings: dict[str, Any], private: list[int]) -> None:
        commands, self._commands = os.pipe()
        self._events, events = os.pipe()
        supervisor, lineage = os.getpid(), Lineage(scratch, settings, commands, events)
        if os.fork() == 0:
            for descriptor in (self._commands, self._events, *private):
                os.close(descriptor)
            lineage.live(lineage.be_seed, supervisor)
        os.close(commands)
        os.close(events)
        self.modules = list(sys.modules)  # those that a case finds already imported
        import select

        self._scratch, self._poll = scratch, select.poll()
        self._poll.register(self._events, select.POLLIN)
        self._unread = b""
        self._warm: list[str] | None = None
        self.pid, self.status, self.cpu_seconds, self.peak_bytes = 0, 0, 0.0, 0
        self.start_up_seconds = 0.0  # a fork has Python started already
        self._filters, self._most_children = settings["filters"], 0
        self.family: Family | None = None  # the case's processes, if it may start any

    def stage(self, program: dict[str, Any], modules: list[str]) -> None:
        """Have exactly these modules imported ahead, so that no case depends on whose cases ran before it."""
        if self._warm is not None:
            self._ask(RETIRE, "retired")  # the cradle
        if modules != self._warm:
            if self._warm is not None:
                self._ask(RETIRE, "retired")  # the nursery
            self._ask(" ".join(modules).encode() + b"\n", "ready")
            self._warm = modules
        self._most_children = program["processes"] if self._filters else 0  # no filter, so no bound
        self._scratch.leave({"program": marshal.dumps(program | {"processes": self._most_children})})
        self._ask(FORK, "ready")

    def load(self, bytecode: Bytecode) -> None:
        self._scratch.leave({"bytecode": marshal.dumps(bytecode)})
        self._ask(LOAD, "ready")

    def start(self) -> None:
        self.pid, self.family = int(self._ask(FORK, "started")[0]), None
        if self._most_children:
            from .family import Family

            self.family = Family(self.pid, self._most_children, self._filters["outsider"])
            os.write(self._commands, TRACED)  # the case waits for this

    def wait(self, seconds: float) -> bool:
        if not self._unread and not self._poll.poll(seconds * 1000):
            return False
        status, microseconds, peak_kb = map(int, self._expect("ended"))
        self.status = os.waitstatus_to_exitcode(status)
        self.cpu_seconds, self.peak_bytes = microseconds / 1e6, peak_kb * 1024
        if self.family:
            self.family.join()
            self.cpu_seconds = self.family.cpu_seconds()
            self.peak_bytes = max(self.peak_bytes, self.family.peak_bytes)
        return True

    def kill(self) -> None:
        if not self._unread and not self._poll.poll(0):  # once it has ended, the pid is no longer ours
            end(os.kill, self.pid)

    def _ask(self, command: bytes, event: str) -> list[str]:
        os.write(self._commands, command)
        return self._expect(event)

    def _expect(self, event: str) -> list[str]:
        while b"\n" not in self._unread:
            self._unread += os.read(self._events, 4096) or b"fault the worker's seed process ended\n"
        line, self._unread = self._unread.split(b"\n", 1)
        name, *details = line.decode().split()
        if name != event:
            raise OSError(" ".join(details) or "the worker's nursery process ended")
        return details
