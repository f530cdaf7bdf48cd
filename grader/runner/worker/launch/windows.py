"""A case's processes on Windows, which has job objects in place of process groups."""

from __future__ import annotations

import ctypes
import sys
from ctypes import byref, c_size_t, c_uint64, sizeof, wintypes
from subprocess import Popen, TimeoutExpired

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

assert sys.platform == "win32"

CREATE_SUSPENDED = 0x4
PROCESS_ALL_ACCESS = 0x1FFFFF
MEMBER_LIST, EXTENDED_LIMITS = 3, 9  # kinds of information about a job
NO_CRASH_DIALOG, KILL_ON_CLOSE = 0x400, 0x2000
MAX_MEMBERS = 1024
DYING_MILLISECONDS = 5000
KILLING_ROUNDS = 3
# The exit statuses of a crash, and the signal that the same crash gives elsewhere.
CRASHES = {
    0xC0000005: 11,  # access violation
    0xC000001D: 4,  # illegal instruction
    0xC0000094: 8,  # division by zero
    0xC00000FD: 11,  # stack overflow
    0xC0000409: 6,  # abort
}

kernel32 = ctypes.WinDLL("kernel32", use_last_error=True)
kernel32.CreateJobObjectW.restype = wintypes.HANDLE
kernel32.OpenProcess.restype = wintypes.HANDLE
ntdll = ctypes.WinDLL("ntdll")


class JobObject:
    """The same interface as `ProcessGroup`. Windows ends a job if the worker that holds it dies."""

    def __init__(self, command: list[str], **options: Any) -> None:
        self._job = wintypes.HANDLE(_checked(kernel32.CreateJobObjectW(None, None)))
        limits = _ExtendedLimits()
        limits.basic.flags = NO_CRASH_DIALOG | KILL_ON_CLOSE
        _checked(kernel32.SetInformationJobObject(self._job, EXTENDED_LIMITS, byref(limits), sizeof(limits)))
        # Suspended, so that it can start nothing before it is in the job.
        self.process = Popen(command, creationflags=CREATE_SUSPENDED, **options)
        self._measured = _open(self.process.pid)
        try:
            _checked(kernel32.AssignProcessToJobObject(self._job, self._measured))
        except OSError:
            self.process.kill()
            raise
        ntdll.NtResumeProcess(self._measured)
        self.peak_bytes = 0

    def measure(self, pid: int) -> None:
        """A virtual environment's python.exe only starts the real interpreter, as another process."""
        kernel32.CloseHandle(self._measured)
        self._measured = _open(pid)

    def wait(self, seconds: float) -> int | None:
        try:
            status = self.process.wait(seconds)
        except TimeoutExpired:
            return None
        finally:
            self._note_peak()
        return -CRASHES[status] if status in CRASHES else status

    def kill(self) -> None:
        """It waits for them to go, since Windows cannot delete a file that a process has open."""
        for _ in range(KILLING_ROUNDS):  # one that was being started just then can outlive a round
            members = [_open(pid) for pid in self._members()]
            kernel32.TerminateJobObject(self._job, 1)
            if not members:
                return
            for member in members:
                kernel32.WaitForSingleObject(member, DYING_MILLISECONDS)
                kernel32.CloseHandle(member)

    def close(self) -> None:
        self.kill()
        kernel32.CloseHandle(self._measured)
        kernel32.CloseHandle(self._job)

    def _members(self) -> list[int]:
        members = _MemberList()
        kernel32.QueryInformationJobObject(self._job, MEMBER_LIST, byref(members), sizeof(members), None)
        return list(members.pids[: members.listed])

    def _note_peak(self) -> None:
        counters = _MemoryCounters()
        if kernel32.K32GetProcessMemoryInfo(self._measured, byref(counters), sizeof(counters)):
            self.peak_bytes = max(self.peak_bytes, counters.peak_working_set)


def _open(pid: int) -> wintypes.HANDLE:
    """The handle is null if the process has gone, and every call on it then fails harmlessly."""
    return wintypes.HANDLE(kernel32.OpenProcess(PROCESS_ALL_ACCESS, False, pid))


def _checked(result: int | None) -> int:
    if not result:
        raise ctypes.WinError(ctypes.get_last_error())
    return result


class _BasicLimits(ctypes.Structure):
    """JOBOBJECT_BASIC_LIMIT_INFORMATION"""

    _fields_ = (
        ("user_times", c_uint64 * 2),
        ("flags", wintypes.DWORD),
        ("working_sets", c_size_t * 2),
        ("processes", wintypes.DWORD),
        ("affinity", c_size_t),
        ("priorities", wintypes.DWORD * 2),
    )


class _ExtendedLimits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION"""

    _fields_ = (
        ("basic", _BasicLimits),
        ("transfers", c_uint64 * 6),
        ("memory", c_size_t * 4),
    )


class _MemberList(ctypes.Structure):
    """JOBOBJECT_BASIC_PROCESS_ID_LIST"""

    _fields_ = (("assigned", wintypes.DWORD), ("listed", wintypes.DWORD), ("pids", c_size_t * MAX_MEMBERS))


class _MemoryCounters(ctypes.Structure):
    """PROCESS_MEMORY_COUNTERS"""

    _fields_ = (
        ("size", wintypes.DWORD),
        ("page_faults", wintypes.DWORD),
        ("peak_working_set", c_size_t),
        ("others", c_size_t * 7),
    )
