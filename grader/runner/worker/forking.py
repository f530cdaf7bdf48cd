"""Starting cases on Linux: each is forked from a warm process that has never held a case's data."""

from __future__ import annotations

import gc
import os
import select
import sys

from . import case
from .allowance import MAX_OPEN_FILES
from .confine import SIGKILL, Confinement, die_with

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, NoReturn

    from .scratch import Scratch

FORK, RETIRE = b"f", b"r"


class Forker:
    """The supervisor's end. Make it before reading any request: it forks the seed."""

    def __init__(self, scratch: Scratch, settings: dict[str, Any], private: list[int]) -> None:
        commands, self._commands = os.pipe()
        self._events, events = os.pipe()
        supervisor = os.getpid()
        if os.fork() == 0:
            for descriptor in (self._commands, self._events, *private):
                os.close(descriptor)
            _to_the_end(_Seed(scratch, Confinement(settings, scratch), commands, events).live, supervisor)
        os.close(commands)
        os.close(events)
        self._poll = select.poll()
        self._poll.register(self._events, select.POLLIN)
        self._unread = b""
        self._warm: list[str] | None = None
        self.modules = list(sys.modules)  # those that a case finds already imported
        self.pid, self.status, self.cpu_seconds, self.peak_bytes = 0, 0, 0.0, 0
        self.start_up_seconds = 0.0  # a fork has Python started already

    def warm(self, modules: list[str]) -> None:
        """Have exactly these imported ahead, so that no case depends on whose cases ran before it."""
        if modules != self._warm:
            if self._warm is not None:
                os.write(self._commands, RETIRE)
                self._expect("retired")
            os.write(self._commands, " ".join(modules).encode() + b"\n")
            self._expect("ready")
            self._warm = modules

    def start(self) -> None:
        os.write(self._commands, FORK)
        self.pid = int(self._expect("started")[0])

    def wait(self, seconds: float) -> bool:
        if not self._unread and not self._poll.poll(seconds * 1000):
            return False
        status, cpu_seconds, peak_kb = self._expect("ended")
        self.status, self.cpu_seconds, self.peak_bytes = int(status), float(cpu_seconds), int(peak_kb) * 1024
        return True

    def kill(self) -> None:
        if not self._unread and not self._poll.poll(0):  # once it has ended, the pid is no longer ours
            _signal(os.kill, self.pid)

    def _expect(self, event: str) -> list[str]:
        while b"\n" not in self._unread:
            self._unread += os.read(self._events, 4096) or b"fault the worker's seed process ended\n"
        line, self._unread = self._unread.split(b"\n", 1)
        name, *details = line.decode().split()
        if name != event:
            raise OSError(" ".join(details) or "the worker's nursery process ended")
        return details


class _Seed:
    """Forks one nursery at a time, which imports a submission's libraries once and then forks its cases."""

    def __init__(self, scratch: Scratch, confinement: Confinement, commands: int, events: int) -> None:
        self._scratch, self._confinement = scratch, confinement
        self._commands, self._events = commands, events

    def live(self, supervisor: int) -> None:
        die_with(supervisor)
        seed = os.getpid()
        while modules := os.read(self._commands, 4096):
            nursery = os.fork()
            if nursery == 0:
                _to_the_end(self._nurse, seed, modules.decode().split())
            os.waitpid(nursery, 0)
            self._tell("retired")

    def _nurse(self, seed: int, modules: list[str]) -> None:
        try:
            _volunteer_for_oom_killer()
            self._confinement.prepare()
            die_with(seed)
            _import_ahead(modules)
            self._tell("ready")
            nursery = os.getpid()
            while os.read(self._commands, 1) == FORK:
                pid = os.fork()
                if pid == 0:
                    case.serve(*self._enter_case(nursery))
                self._tell(f"started {pid}")
                _, status, usage = os.wait4(pid, 0)
                if self._confinement.allows_children:
                    _signal(os.killpg, pid)
                cpu_seconds = usage.ru_utime + usage.ru_stime
                self._tell(f"ended {os.waitstatus_to_exitcode(status)} {cpu_seconds} {usage.ru_maxrss}")
        except Exception as error:
            self._tell("fault " + " ".join(str(error).split()))

    def _enter_case(self, nursery: int) -> tuple[dict[str, Any], int, int]:
        """The way to report a fault closes here, so student code cannot pass its failure off as ours."""
        io = self._scratch.io
        request = case.read_request(io)
        os.dup2(os.open(io + "stdin", os.O_RDONLY), 0)
        os.dup2(os.open(io + "stdout", case.APPEND), 1)
        os.dup2(os.open(io + "stderr", case.APPEND), 2)
        reply = os.open(io + "reply", case.APPEND)
        notes = os.open(io + "notes", case.APPEND)
        if self._confinement.allows_children:
            os.setpgid(0, 0)
        self._confinement.enter(request, nursery)
        os.dup2(reply, 3)
        os.dup2(notes, 4)
        os.closerange(5, MAX_OPEN_FILES)  # some builds of Python try each number in turn
        return request, 3, 4

    def _tell(self, event: str) -> None:
        os.write(self._events, event.encode() + b"\n")


def _to_the_end(function: Callable[..., None], *args: Any) -> NoReturn:
    """A forked process must never return into its parent's code."""
    try:
        function(*args)
    finally:
        os._exit(0)


def _import_ahead(modules: list[str]) -> None:
    for name in modules:
        try:
            __import__(name)
        except Exception:
            continue  # the student's own import will fail in the same way, and be reported
    case.rehearse()
    gc.freeze()  # a collection in a case would otherwise copy every page of these


def _volunteer_for_oom_killer() -> None:
    """If the machine runs out of memory all the same, a case should die and not the grader."""
    try:
        with open("/proc/self/oom_score_adj", "w") as score:
            score.write("1000")
    except OSError:
        pass


def _signal(send: Callable[[int, int], None], pid: int) -> None:
    try:
        send(pid, SIGKILL)
    except ProcessLookupError:
        pass
