"""Following the processes that a confined case starts, where the assignment allows any.

A thread of the supervisor traces them with ptrace, which needs no privilege and holds root like anyone else:

- Linux stops each new process before its first instruction, so one too many never runs.
- Linux kills them all when their tracer ends, however it ends.
- The case's filter stops each `kill`, so that a process can signal only itself and its descendants.
- Each one's exit is reported here, so its time counts even if nobody waits for it.
"""

from __future__ import annotations

import ctypes
import os
import threading
import time
from contextlib import suppress
from signal import SIGKILL, SIGTRAP

from .. import procfs

CONT, GETEVENTMSG, GETREGSET, SETREGSET, SEIZE, LISTEN = 7, 0x4201, 0x4204, 0x4205, 0x4206, 0x4208
FORK, VFORK, CLONE, EXEC, VFORK_DONE, SECCOMP, STOP = 1, 2, 3, 4, 5, 7, 128  # events
EXITKILL = 1 << 20
OPTIONS = EXITKILL | sum(1 << event for event in (FORK, VFORK, CLONE, EXEC, VFORK_DONE, SECCOMP))
OUR_TRACEES = 0x40000000 | 0x20000000  # __WALL and __WNOTHREAD: not the main thread's fork server
GENERAL_REGISTERS = 1
FIRST_ARGUMENT = {"x86_64": 14, "aarch64": 0, "riscv64": 10}  # its place among those registers
NOBODY = 0x7FFFFFFF  # no process has this id
CANNOT_TRACE = "an assignment with `limits.processes` needs ptrace, to follow the processes of a case"

_ptrace = ctypes.CDLL(None, use_errno=True).ptrace
_ptrace.argtypes = [ctypes.c_int, ctypes.c_int, ctypes.c_size_t, ctypes.c_size_t]


class _Tracee:
    def __init__(self, started: bytes, ancestry: set[int]) -> None:
        self.started = started  # tells it from a later process with the same id
        self.ancestry = ancestry  # itself too
        self.announced = False  # by its parent's event, which says whose memory it has
        self.held = False  # it has stopped at its start, and waits for that event
        self.ended = False  # it still counts until it is waited for, since it takes up an id


class ProcessTree:
    """A case's process and all that it starts. `outsider` is the id that the case's filter refuses."""

    def __init__(self, pid: int, most_children: int, outsider: int) -> None:
        if os.uname().machine not in FIRST_ARGUMENT:
            raise OSError(f"{CANNOT_TRACE}, and the grader cannot use it on {os.uname().machine}")
        self._pid, self._most_children, self._outsider = pid, most_children, outsider
        self._processes = {pid: _Tracee(b"", {pid})}
        self._processes[pid].announced = True
        self._vfork_children: dict[int, int] = {}  # a thread in `vfork` -> the child that runs in its memory
        self._ending = self.too_many = False
        self._ended_seconds = self._tracing_seconds = 0.0
        self.paused: set[int] = set()  # the threads that a signal has stopped
        self.peak_bytes = 0  # of the largest that has ended
        self._fault: Exception | None = None
        self._lock, self._seized = threading.Lock(), threading.Event()
        self._tracer = threading.Thread(target=self._trace, daemon=True)
        self._tracer.start()
        self._seized.wait()
        if self._fault:
            self.join()

    def join(self) -> None:
        """Once the case's own process has ended, the others soon have."""
        self._tracer.join()
        if self._fault:
            raise self._fault

    def running(self) -> list[int]:
        with self._lock:
            return self._running()

    def vfork_children(self) -> set[int]:
        with self._lock:
            return set(self._vfork_children.values())

    def cpu_seconds(self) -> float:
        """Of them all. Tracing counts too, or a flood of signals would stretch a case's time tenfold."""
        with self._lock:
            return self._ended_seconds + self._tracing_seconds + sum(map(_cpu_seconds, self._running()))

    def _running(self) -> list[int]:
        return [pid for pid, each in self._processes.items() if each.announced and not each.ended]

    def _trace(self) -> None:
        try:
            if _ptrace(SEIZE, self._pid, 0, OPTIONS):
                raise OSError(f"{CANNOT_TRACE}, and it is refused here: {os.strerror(ctypes.get_errno())}")
            self._processes[self._pid].started = procfs.stat(self._pid)[procfs.STARTED]
            self._seized.set()
            while event := os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOWAIT | OUR_TRACEES):
                with self._lock:
                    self._handle_event(event.si_pid)
                    self._tracing_seconds = time.thread_time()
        except ChildProcessError:  # none is left
            pass
        except Exception as error:
            self._fault = error
        finally:
            self._seized.set()

    def _handle_event(self, thread: int) -> None:
        seconds = _cpu_seconds(thread)  # which cannot be asked once it has been waited for
        found, status, usage = os.wait4(thread, os.WNOHANG | OUR_TRACEES)
        if not found:  # it was killed just now, and will be back
            return
        self._vfork_children.pop(thread, None)
        self.paused.discard(thread)
        if os.WIFSTOPPED(status):
            self._resume(thread, status >> 16, os.WSTOPSIG(status))
        elif thread in self._processes and not self._processes[thread].ended:
            self._processes[thread].ended = True
            self._ended_seconds += seconds
            self.peak_bytes = max(self.peak_bytes, usage.ru_maxrss * 1024)
            if thread == self._pid:
                self._end_all()

    def _resume(self, thread: int, event: int, signal: int) -> None:
        if event in (FORK, VFORK, CLONE):
            self._announce_child(thread, event)
        elif event == SECCOMP:
            self._check_signal(thread)
        elif event == STOP and signal != SIGTRAP and not self._ending:
            self.paused.add(thread)
            _ptrace(LISTEN, thread, 0, 0)
            return
        elif event == STOP and (new := self._admit(thread)) and not new.announced and not self._ending:
            new.held = True
            return
        if self._ending:
            _kill(thread)
        _ptrace(CONT, thread, 0, 0 if event else signal)

    def _announce_child(self, parent: int, event: int) -> None:
        message = ctypes.c_ulong()
        if _ptrace(GETEVENTMSG, parent, 0, ctypes.addressof(message)):
            return
        if child := self._admit(message.value):
            child.announced = True
            if event == VFORK:
                self._vfork_children[parent] = message.value
            if child.held and not self._ending:
                _ptrace(CONT, message.value, 0, 0)

    def _admit(self, thread: int) -> _Tracee | None:
        """Its own first stop and its parent's event come in either order. A mere thread gives None."""
        fields = procfs.stat(thread)
        if not fields or procfs.status(thread, b"Tgid") != thread:
            return None
        known = self._processes.get(thread)
        if known and known.started == fields[procfs.STARTED]:
            return known
        self._drop_reaped()
        parent = self._processes.get(int(fields[procfs.PARENT]))
        ancestry = {thread, *(parent.ancestry & self._processes.keys() if parent else ())}
        self._processes[thread] = new = _Tracee(fields[procfs.STARTED], ancestry)
        if len(self._processes) > 1 + self._most_children and not self._ending:
            self.too_many = True
            self._end_all()
        return new

    def _drop_reaped(self) -> None:
        for pid, each in list(self._processes.items()):
            if procfs.stat(pid)[procfs.STARTED :][:1] != [each.started]:
                del self._processes[pid]

    def _check_signal(self, thread: int) -> None:
        """A signal that may not be sent is readdressed, and Linux then refuses it in the usual way."""
        registers = (ctypes.c_long * 64)()
        span = (ctypes.c_size_t * 2)(ctypes.addressof(registers), ctypes.sizeof(registers))
        if _ptrace(GETREGSET, thread, GENERAL_REGISTERS, ctypes.addressof(span)):
            _kill(thread)
            return
        place = FIRST_ARGUMENT[os.uname().machine]
        registers[place] = self._allowed_target(thread, ctypes.c_int(registers[place]).value)
        if _ptrace(SETREGSET, thread, GENERAL_REGISTERS, ctypes.addressof(span)):
            _kill(thread)

    def _allowed_target(self, thread: int, target: int) -> int:
        """As `kill` has it, a target below 1 is a group. The case's session keeps outsiders from those."""
        self._drop_reaped()
        sender = procfs.status(thread, b"Tgid")
        if target > 0:
            reached = [target] if target in self._processes else []
        else:
            group = -target or _group_of(sender)
            reached = [pid for pid in self._processes if _group_of(pid) == group]
        if reached and all(sender in self._processes[pid].ancestry for pid in reached):
            return target
        return self._outsider if reached or procfs.stat(abs(target)) else NOBODY

    def _end_all(self) -> None:
        self._ending = True
        self._drop_reaped()
        for pid, each in self._processes.items():
            if not each.ended:
                _kill(pid)


def _cpu_seconds(pid: int) -> float:
    """By the process's own clock, since /proc would round a brief life down to nothing."""
    try:
        return time.clock_gettime(~pid << 3 | 2)
    except OSError:  # a thread has no such clock
        return 0.0


def _group_of(pid: int) -> int | None:
    fields = procfs.stat(pid)
    return int(fields[procfs.GROUP]) if fields else None


def _kill(pid: int) -> None:
    with suppress(ProcessLookupError):
        os.kill(pid, SIGKILL)


def can_trace() -> bool:
    """Found by trying it on a child that only waits."""
    if os.uname().machine not in FIRST_ARGUMENT:
        return False
    held, release = os.pipe()
    if (child := os.fork()) == 0:
        os.close(release)
        os.read(held, 1)
        os._exit(0)
    is_allowed: bool = _ptrace(SEIZE, child, 0, 0) == 0
    os.close(held)
    os.close(release)
    os.waitpid(child, 0)
    return is_allowed
