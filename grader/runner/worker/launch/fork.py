"""Starting cases on Linux: each is forked from a chain of fork servers that never hold a case's data.

    base server          forked before the supervisor reads its first request
    library server       confined, with the libraries that submissions name imported
    submission server    holds one submission's compiled code, and never runs it

Each server waits for its one child, so only the youngest is ever reading the supervisor's commands.

A case pays for every page of memory that it writes to, and Python writes to each object that it so much as
reads. Those page faults are a quick case's largest cost, so whatever cases have in common is done here, once.
Three further savings are left out on purpose:
- To reuse a case's folder or its output files would let one case leave traces for the next.
- To import the submission before the fork would run it without its case's files.
- To bypass Python's own import would change the recursion depth that a module finds.
"""

from __future__ import annotations

import gc
import marshal
import os
import sys
from os import O_RDONLY, fork, read, wait4, write
from os import open as open_file  # these names pass by the wrappers that student code is given

from .. import MAX_OPEN_FILES
from ..case import main as case_main
from ..case.session import load_bytecode
from ..confinement.confine import SIGKILL, Confinement, die_with

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from resource import struct_rusage
    from typing import Any, NoReturn

    from ..case.session import Bytecode
    from ..scratch import Scratch
    from .process_tree import ProcessTree
FORK, LOAD, EXIT, TRACED = b"f", b"l", b"r", b"t"
REPLY, NOTES, STDOUT_COPY = 3, 4, 5  # a case's descriptors


class ForkLauncher:
    """The supervisor's end. Make it before reading any request: it forks the base server."""

    def __init__(self, scratch: Scratch, settings: dict[str, Any], private: list[int]) -> None:
        commands, self._commands = os.pipe()
        self._events, events = os.pipe()
        supervisor, servers = os.getpid(), ForkServers(scratch, settings, commands, events)
        if os.fork() == 0:
            for descriptor in (self._commands, self._events, *private):
                os.close(descriptor)
            servers.run_and_exit(servers.base_server, supervisor)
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
        self.tree: ProcessTree | None = None  # the case's processes, if it may start any

    def stage(self, program: dict[str, Any], modules: list[str]) -> None:
        """Have exactly these modules imported ahead, so that no case depends on whose cases ran before it."""
        if self._warm is not None:
            self._ask(EXIT, "exited")  # the submission server
        if modules != self._warm:
            if self._warm is not None:
                self._ask(EXIT, "exited")  # the library server
            self._ask(" ".join(modules).encode() + b"\n", "ready")
            self._warm = modules
        self._most_children = program["processes"] if self._filters else 0  # no filter, so no bound
        self._scratch.leave({"program": marshal.dumps(program | {"processes": self._most_children})})
        self._ask(FORK, "ready")

    def load(self, bytecode: Bytecode) -> None:
        self._scratch.leave({"bytecode": marshal.dumps(bytecode)})
        self._ask(LOAD, "ready")

    def start(self) -> None:
        self.pid, self.tree = int(self._ask(FORK, "started")[0]), None
        if self._most_children:
            from .process_tree import ProcessTree

            self.tree = ProcessTree(self.pid, self._most_children, self._filters["outsider"])
            os.write(self._commands, TRACED)  # the case waits for this

    def wait(self, seconds: float) -> bool:
        if not self._unread and not self._poll.poll(seconds * 1000):
            return False
        status, microseconds, peak_kb = map(int, self._expect("ended"))
        self.status = os.waitstatus_to_exitcode(status)
        self.cpu_seconds, self.peak_bytes = microseconds / 1e6, peak_kb * 1024
        if self.tree:
            self.tree.join()
            self.cpu_seconds = self.tree.cpu_seconds()
            self.peak_bytes = max(self.peak_bytes, self.tree.peak_bytes)
        return True

    def kill(self) -> None:
        if not self._unread and not self._poll.poll(0):  # once it has ended, the pid is no longer ours
            kill_if_running(os.kill, self.pid)

    def _ask(self, command: bytes, event: str) -> list[str]:
        os.write(self._commands, command)
        return self._expect(event)

    def _expect(self, event: str) -> list[str]:
        while b"\n" not in self._unread:
            self._unread += os.read(self._events, 4096) or b"fault the worker's fork server ended\n"
        line, self._unread = self._unread.split(b"\n", 1)
        name, *details = line.decode().split()
        if name != event:
            raise OSError(" ".join(details) or "the worker's fork server ended")
        return details


class ForkServers:
    """The servers' end. They read commands from one pipe, and write events to another."""

    def __init__(self, scratch: Scratch, settings: dict[str, Any], commands: int, events: int) -> None:
        self._io, self._confinement = scratch.io, Confinement(settings, scratch)
        self._commands, self._events = commands, events

    def base_server(self, supervisor: int) -> None:
        die_with(supervisor)
        while modules := read(self._commands, 4096):
            self._fork_and_wait(self._library_server, os.getpid(), modules.decode().split())

    def _library_server(self, parent: int, modules: list[str]) -> None:
        _volunteer_for_oom_killer()
        # Our own files cannot be read once it is confined.
        case_main.import_ahead([name for name in modules if name.startswith("worker.")])
        self._confinement.prepare()
        die_with(parent)
        case_main.import_ahead(modules)
        case_main.take_over_drawing()
        case_main.warm_up()
        gc.freeze()  # a collection would otherwise copy every page of these
        self._tell("ready")
        while read(self._commands, 1) == FORK:
            self._fork_and_wait(self._submission_server, os.getpid())

    def _submission_server(self, parent: int) -> None:
        die_with(parent)
        program = case_main.read_message(self._io + "program")
        self._confinement.limit(program)
        case_main.serve(program, REPLY, NOTES, STDOUT_COPY, self._fork_cases)

    def _fork_cases(self) -> dict[str, Any]:
        """It returns only in a case's process, with that case's request."""
        server, commands, events = os.getpid(), self._commands, self._events
        ends_groups, is_traced = self._confinement.has_no_filter, self._confinement.is_traced
        try:
            gc.freeze()
            self._tell("ready")
            while (command := read(commands, 1)) in (FORK, LOAD):
                if command == LOAD:
                    load_bytecode(case_main.read_message(self._io + "bytecode"))
                    gc.freeze()
                    self._tell("ready")
                    continue
                pid = fork()
                if pid == 0:
                    return self._enter_case(server)
                write(events, b"started %d\n" % pid)
                _, status, usage = _reap_tree(pid) if is_traced else wait4(pid, 0)
                if ends_groups:
                    kill_if_running(os.killpg, pid)
                cpu_seconds = usage.ru_utime + usage.ru_stime
                write(events, b"ended %d %d %d\n" % (status, int(cpu_seconds * 1e6), usage.ru_maxrss))
        except Exception as error:
            self._tell_fault(error)
        os._exit(0)

    def _enter_case(self, server: int) -> dict[str, Any]:
        """The way to report a fault closes here, so student code cannot pass its failure off as ours."""
        io = self._io
        if self._confinement.is_traced and read(self._commands, 1) != TRACED:
            os._exit(1)
        request = case_main.read_message(io + "request")
        os.dup2(open_file(io + "stdin", O_RDONLY), 0)
        os.dup2(open_file(io + "stdout", case_main.APPEND), 1)
        os.dup2(open_file(io + "stderr", case_main.APPEND), 2)
        reply = open_file(io + "reply", case_main.APPEND)
        notes = open_file(io + "notes", case_main.APPEND)
        if self._confinement.has_no_filter:
            os.setpgid(0, 0)
        self._confinement.enter(server)
        os.dup2(reply, REPLY, inheritable=False)
        os.dup2(notes, NOTES, inheritable=False)
        os.dup2(1, STDOUT_COPY, inheritable=False)
        os.closerange(STDOUT_COPY + 1, MAX_OPEN_FILES)  # some builds of Python try each number in turn
        return request

    def _fork_and_wait(self, serve: Callable[..., None], *args: Any) -> None:
        child = fork()
        if child == 0:
            self.run_and_exit(serve, *args)
        os.waitpid(child, 0)
        self._tell("exited")

    def run_and_exit(self, serve: Callable[..., None], *args: Any) -> NoReturn:
        """A forked process must never return into its parent's code."""
        try:
            serve(*args)
        except Exception as error:
            self._tell_fault(error)
        finally:
            os._exit(0)

    def _tell_fault(self, error: Exception) -> None:
        self._tell("fault " + " ".join(str(error).split()))

    def _tell(self, event: str) -> None:
        write(self._events, event.encode() + b"\n")


def _reap_tree(case: int) -> tuple[int, int, struct_rusage]:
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


def kill_if_running(send: Callable[[int, int], None], pid: int) -> None:
    try:
        send(pid, SIGKILL)
    except ProcessLookupError:
        pass
