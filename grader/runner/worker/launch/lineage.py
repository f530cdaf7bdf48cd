"""The processes that a forked case descends from. None of them ever holds a case's data.

    seed       forked before the supervisor reads its first request
    nursery    confined, with the libraries that submissions name imported
    cradle     holds one submission's compiled code, and never runs it

A case pays for every page of memory that it writes to, and Python writes to each object that it so much as
reads. So whatever cases have in common is done here, once. Each process waits for its one child, so only
the youngest is ever reading the supervisor's commands.
"""

from __future__ import annotations

import gc
import os
from os import O_RDONLY, fork, read, wait4, write
from os import open as open_file  # these names pass by the wrappers that student code is given

from .. import MAX_OPEN_FILES
from ..case import serving
from ..case.session import load_bytecode
from ..confinement.confine import SIGKILL, Confinement, die_with

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from resource import struct_rusage
    from typing import Any, NoReturn

    from ..scratch import Scratch

FORK, LOAD, RETIRE, TRACED = b"f", b"l", b"r", b"t"
REPLY, NOTES, STDOUT_COPY = 3, 4, 5  # a case's descriptors


class Lineage:
    def __init__(self, scratch: Scratch, settings: dict[str, Any], commands: int, events: int) -> None:
        self._io, self._confinement = scratch.io, Confinement(settings, scratch)
        self._commands, self._events = commands, events

    def be_seed(self, supervisor: int) -> None:
        die_with(supervisor)
        while modules := read(self._commands, 4096):
            self._outlive(self._be_nursery, os.getpid(), modules.decode().split())

    def _be_nursery(self, seed: int, modules: list[str]) -> None:
        _volunteer_for_oom_killer()
        # Our own files cannot be read once it is confined.
        serving.import_ahead([name for name in modules if name.startswith("worker.")])
        self._confinement.prepare()
        die_with(seed)
        serving.import_ahead(modules)
        serving.rehearse()
        gc.freeze()  # a collection would otherwise copy every page of these
        self._tell("ready")
        while read(self._commands, 1) == FORK:
            self._outlive(self._be_cradle, os.getpid())

    def _be_cradle(self, nursery: int) -> None:
        die_with(nursery)
        program = serving.read_message(self._io + "program")
        self._confinement.limit(program)
        serving.serve(program, REPLY, NOTES, STDOUT_COPY, self._fork_cases)

    def _fork_cases(self) -> dict[str, Any]:
        """It returns only in a case's process, with that case's request."""
        cradle, commands, events = os.getpid(), self._commands, self._events
        ends_groups, is_traced = self._confinement.has_no_filter, self._confinement.is_traced
        try:
            gc.freeze()
            self._tell("ready")
            while (command := read(commands, 1)) in (FORK, LOAD):
                if command == LOAD:
                    load_bytecode(serving.read_message(self._io + "bytecode"))
                    gc.freeze()
                    self._tell("ready")
                    continue
                pid = fork()
                if pid == 0:
                    return self._enter_case(cradle)
                write(events, b"started %d\n" % pid)
                _, status, usage = _reap_family(pid) if is_traced else wait4(pid, 0)
                if ends_groups:
                    end(os.killpg, pid)
                cpu_seconds = usage.ru_utime + usage.ru_stime
                write(events, b"ended %d %d %d\n" % (status, int(cpu_seconds * 1e6), usage.ru_maxrss))
        except Exception as error:
            self._tell_fault(error)
        os._exit(0)

    def _enter_case(self, cradle: int) -> dict[str, Any]:
        """The way to report a fault closes here, so student code cannot pass its failure off as ours."""
        io = self._io
        if self._confinement.is_traced and read(self._commands, 1) != TRACED:
            os._exit(1)
        request = serving.read_message(io + "request")
        os.dup2(open_file(io + "stdin", O_RDONLY), 0)
        os.dup2(open_file(io + "stdout", serving.APPEND), 1)
        os.dup2(open_file(io + "stderr", serving.APPEND), 2)
        reply = open_file(io + "reply", serving.APPEND)
        notes = open_file(io + "notes", serving.APPEND)
        if self._confinement.has_no_filter:
            os.setpgid(0, 0)
        self._confinement.enter(cradle)
        os.dup2(reply, REPLY, inheritable=False)
        os.dup2(notes, NOTES, inheritable=False)
        os.dup2(1, STDOUT_COPY, inheritable=False)
        os.closerange(STDOUT_COPY + 1, MAX_OPEN_FILES)  # some builds of Python try each number in turn
        return request

    def _outlive(self, life: Callable[..., None], *args: Any) -> None:
        child = fork()
        if child == 0:
            self.live(life, *args)
        os.waitpid(child, 0)
        self._tell("retired")

    def live(self, life: Callable[..., None], *args: Any) -> NoReturn:
        """A forked process must never return into its parent's code."""
        try:
            life(*args)
        except Exception as error:
            self._tell_fault(error)
        finally:
            os._exit(0)

    def _tell_fault(self, error: Exception) -> None:
        self._tell("fault " + " ".join(str(error).split()))

    def _tell(self, event: str) -> None:
        write(self._events, event.encode() + b"\n")


def _reap_family(case: int) -> tuple[int, int, struct_rusage]:
    """How the case's own process ended, once its orphans have too. Their tracer kills them."""
    while (ending := wait4(-1, 0))[0] != case:
        pass
    try:
        while True:
            wait4(-1, 0)
    except ChildProcessError:
        return ending


def _volunteer_for_oom_killer() -> None:
    """If the machine runs out of memory all the same, a case should die and not the grader."""
    try:
        with open("/proc/self/oom_score_adj", "w") as score:
            score.write("1000")
    except OSError:
        pass


def end(send: Callable[[int, int], None], pid: int) -> None:
    try:
        send(pid, SIGKILL)
    except ProcessLookupError:
        pass
