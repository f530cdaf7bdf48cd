"""Locking a case's process in, with the Landlock ruleset and the seccomp filter that the grader built."""

from __future__ import annotations

import ctypes
import os
import resource
import sys
from functools import partial

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

SIGKILL = 9
STACK = 8 << 20
MAX_OPEN_FILES = 256
PR_SET_PDEATHSIG, PR_SET_SECCOMP, PR_SET_NO_NEW_PRIVS = 1, 22, 38
SECCOMP_MODE_FILTER = 2
LANDLOCK_RESTRICT_SELF = 446  # the same on every architecture
CAPABILITY_VERSION = 0x20080522
CAP_DAC_READ_SEARCH = 1 << 2

_libc = ctypes.CDLL(None, use_errno=True)
_prctl, _syscall, _capget, _capset = _libc.prctl, _libc.syscall, _libc.capget, _libc.capset
_prctl.argtypes = [ctypes.c_int, *[ctypes.c_ulong] * 4]


class _Program(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


def _check(status: int, what: str) -> None:
    if status:
        raise OSError(f"{what}: {os.strerror(ctypes.get_errno())}")


def die_with(parent: int) -> None:
    _check(_prctl(PR_SET_PDEATHSIG, SIGKILL, 0, 0, 0), "prctl")
    if os.getppid() != parent:
        os._exit(1)


class Confinement:
    def __init__(self, settings: dict[str, Any]) -> None:
        self._ruleset: int | None = settings["ruleset"]
        self._user: int | None = settings["user"]
        filters = settings["filters"] or {"shared": "", "case": "", "own_pid": 0}
        self._shared_filter, self._case_filter = (
            bytes.fromhex(filters["shared"]),
            bytes.fromhex(filters["case"]),
        )
        self._own_pid = filters["own_pid"].to_bytes(4, sys.byteorder)
        self.allows_children = not self._case_filter

    def prepare(self, work: str) -> None:
        """The part that every case can inherit."""
        _check(_prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), "no_new_privs")
        if self._user is None:
            _drop_capabilities()
        # One byte, since a system that pipes core dumps to a program ignores a limit of zero.
        lower_limit(resource.RLIMIT_CORE, 1)
        lower_limit(resource.RLIMIT_NOFILE, MAX_OPEN_FILES)
        # Linux's usual size, so that deep recursion does not depend on the shell that started the grader.
        hard = resource.getrlimit(resource.RLIMIT_STACK)[1]
        resource.setrlimit(
            resource.RLIMIT_STACK, (STACK if hard == resource.RLIM_INFINITY else min(STACK, hard), hard)
        )
        for name in ("chmod", "fchmod", "utime"):
            setattr(os, name, partial(_skip_inside, work, getattr(os, name)))
        _load_filter(self._shared_filter)

    def enter(self, request: dict[str, Any], parent: int) -> None:
        lower_limit(resource.RLIMIT_AS, request["address_space"])
        lower_limit(resource.RLIMIT_FSIZE, request["file_size"])
        if self._user is not None:
            lower_limit(resource.RLIMIT_NPROC, 512)
            os.setgroups([])
            os.setgid(self._user)
            os.setuid(self._user)
        die_with(parent)  # after changing user, which undoes it
        if self._ruleset is not None:
            _check(_syscall(LANDLOCK_RESTRICT_SELF, self._ruleset, 0), "Landlock")
            os.close(self._ruleset)  # it keeps the number that it had in the grader, however high
        _load_filter(self._case_filter.replace(self._own_pid, os.getpid().to_bytes(4, sys.byteorder)))


def _load_filter(instructions: bytes) -> None:
    if instructions:
        program = _Program(len(instructions) // 8, instructions)
        _check(_prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, ctypes.addressof(program), 0, 0), "seccomp")


def lower_limit(kind: int, value: int) -> None:
    hard = resource.getrlimit(kind)[1]
    limit = value if hard == resource.RLIM_INFINITY else min(value, hard)
    resource.setrlimit(kind, (limit, limit))


def _drop_capabilities() -> None:
    """Root keeps just the one that reaches a Python in a private home. Landlock still says what is read."""
    header, sets = (ctypes.c_uint32 * 2)(CAPABILITY_VERSION, 0), (ctypes.c_uint32 * 6)()
    _check(_capget(header, sets), "capget")
    kept = sets[0] & CAP_DAC_READ_SEARCH
    _check(_capset(header, (ctypes.c_uint32 * 6)(kept, kept)), "capset")


def _skip_inside(work: str, change: Callable[..., None], path: Any, *args: Any, **options: Any) -> None:
    """Seccomp cannot see paths, so it refuses every change of mode or time. `shutil.copy` must still work."""
    try:
        change(path, *args, **options)
    except PermissionError:
        place = os.readlink(f"/proc/self/fd/{path}") if isinstance(path, int) else os.fsdecode(path)
        if not (os.path.abspath(place) + os.sep).startswith(work):
            raise
        os.stat(path)  # a missing file is still an error
