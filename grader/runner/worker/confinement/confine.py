"""Locking a case's process in, with the Landlock ruleset and the seccomp filter that the grader built."""

from __future__ import annotations

import ctypes
import os
import resource
import sys
from os import open as open_file

from .. import MAX_OPEN_FILES
from ..case import session
from . import workarounds
from .refusals import Refusals

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from ..scratch import Scratch

SIGKILL = 9
STACK = 8 << 20
PR_SET_PDEATHSIG, PR_SET_SECCOMP, PR_SET_CHILD_SUBREAPER, PR_SET_NO_NEW_PRIVS = 1, 22, 36, 38
SECCOMP_MODE_FILTER = 2
LANDLOCK_CREATE_RULESET, LANDLOCK_ADD_RULE, LANDLOCK_RESTRICT_SELF = 444, 445, 446  # on every architecture
RULE_PATH_BENEATH = 1
WRITE_FILE, READ_FILE, READ_DIR, TRUNCATE = 1 << 1, 1 << 2, 1 << 3, 1 << 14
REMOVE_DIR, REMOVE_FILE, MAKE_DIR, MAKE_REG, REFER = 1 << 4, 1 << 5, 1 << 7, 1 << 8, 1 << 13
CAPABILITY_VERSION = 0x20080522
CAP_DAC_READ_SEARCH = 1 << 2

_libc = ctypes.CDLL(None, use_errno=True)
_prctl, _syscall, _capget, _capset = _libc.prctl, _libc.syscall, _libc.capget, _libc.capset
_EIGHT_BYTES = ctypes.c_size_t(8)
_prctl.argtypes = [ctypes.c_int, *[ctypes.c_ulong] * 4]


class _Program(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


class _PathBeneath(ctypes.Structure):
    _fields_ = (("allowed_access", ctypes.c_uint64), ("parent_fd", ctypes.c_int32))


def _check(status: int, what: str) -> None:
    if status < 0:
        raise OSError(f"{what}: {os.strerror(ctypes.get_errno())}")


def die_with(parent: int) -> None:
    _check(_prctl(PR_SET_PDEATHSIG, SIGKILL, 0, 0, 0), "prctl")
    if os.getppid() != parent:
        os._exit(1)


class Confinement:
    def __init__(self, settings: dict[str, Any], scratch: Scratch) -> None:
        self._scratch = scratch
        self._landlock: int = settings["landlock"]  # its version
        self._libraries: list[str] = settings["libraries"]
        self._readable: list[str] = settings["readable"]
        self._ruleset: int | None = settings["ruleset"]
        self._user: int | None = settings["user"]
        filters = settings["filters"] or {"shared": "", "case": "", "tree": "", "own_pid": 0}
        self._shared_filter = bytes.fromhex(filters["shared"])
        self._case_filter = bytes.fromhex(filters["case"])
        self._tree_filter = bytes.fromhex(filters["tree"])
        self._own_pid = filters["own_pid"].to_bytes(4, sys.byteorder)
        self.has_no_filter = not self._case_filter
        self.is_traced = False  # as a case that may start processes is
        changes = REMOVE_DIR | REMOVE_FILE | MAKE_DIR | MAKE_REG
        if self._landlock >= workarounds.MOVES_SINCE:
            changes |= REFER
        self._changes = changes

    def prepare(self) -> None:
        """The part that every case can inherit."""
        _check(_prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), "no_new_privs")
        if self._user is None:
            _drop_capabilities()
        # One byte, since a system that pipes core dumps to a program ignores a limit of zero.
        lower_limit(resource.RLIMIT_CORE, 1)
        lower_limit(resource.RLIMIT_NOFILE, MAX_OPEN_FILES)
        # Linux's usual size, so that deep recursion does not depend on the shell that started the grader.
        hard = resource.getrlimit(resource.RLIMIT_STACK)[1]
        resource.setrlimit(resource.RLIMIT_STACK, (_at_most(STACK, hard), hard))
        if self._ruleset is not None:
            self._restrict_files(self._ruleset)
            session.isolate = self._isolate
        workarounds.install(self._scratch.work, self._landlock)
        if self._ruleset is not None or self._shared_filter:
            Refusals(self._scratch.work, self._scratch.io + "refusals", lambda: self.is_traced).watch()
        _load_filter(self._shared_filter)

    def _restrict_files(self, ruleset: int) -> None:
        """Some file systems ignore Landlock's rules, and there it refuses everything."""
        needed = [folder for folder in (*self._libraries, self._scratch.root) if _can_list(folder)]
        _check(_syscall(LANDLOCK_RESTRICT_SELF, ruleset, 0), "Landlock")
        os.close(ruleset)  # it keeps the number that it had in the grader, however high
        for folder in needed:
            if not _can_list(folder):
                raise OSError(
                    f"confined code cannot read {folder}, because Landlock's rules have no effect there. "
                    "That happens on folders shared from another system, such as WSL2's /mnt/c and Docker "
                    "Desktop's mounts. Keep Python, its packages and TMPDIR on a disk of Linux's own"
                )

    def _isolate(self, folder: str, readable: Iterable[str] = ()) -> None:
        """Landlock also keeps a process with one more layer from its parent's open files, in /proc."""
        use = READ_FILE | WRITE_FILE | (TRUNCATE if self._landlock >= workarounds.TRUNCATION_SINCE else 0)
        everything = use | READ_DIR | self._changes
        present = filter(os.path.exists, (*self._readable, *readable))
        reading = {path: READ_FILE | READ_DIR if os.path.isdir(path) else READ_FILE for path in present}
        _add_layer(everything, reading | {os.devnull: use, folder: everything})

    def limit(self, program: dict[str, Any]) -> None:
        """The part that one submission's cases can inherit."""
        lower_limit(resource.RLIMIT_AS, program["address_space"])
        lower_limit(resource.RLIMIT_FSIZE, program["file_size"])
        self.is_traced = program["processes"] > 0
        if self.is_traced:
            # Orphans come to this server, since a container's first process may never reap them.
            _check(_prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0), "prctl")
        elif not self.has_no_filter:
            workarounds.keep_mappings_private()

    def enter(self, parent: int) -> None:
        if self._user is not None:
            lower_limit(resource.RLIMIT_NPROC, 512)
            os.setgroups([])
            os.setgid(self._user)
            os.setuid(self._user)
        die_with(parent)  # after changing user, which undoes it
        if self._ruleset is not None:
            # The worker's rules cannot name a folder that is made anew for each case, so this layer does.
            _add_layer(self._changes, {self._scratch.work: self._changes})
        if self.is_traced:
            os.setsid()  # so that no signal to a process group can reach the worker
            _load_filter(self._tree_filter)
        else:
            _load_filter(self._case_filter.replace(self._own_pid, os.getpid().to_bytes(4, sys.byteorder)))


def _add_layer(handled: int, allowed: dict[str, int]) -> None:
    """Take those rights away, but for what is allowed beneath each path."""
    layer = _syscall(LANDLOCK_CREATE_RULESET, ctypes.byref(ctypes.c_uint64(handled)), _EIGHT_BYTES, 0)
    _check(layer, "Landlock")
    for path, access in allowed.items():
        rule = _PathBeneath(access, open_file(path, os.O_PATH))
        _check(_syscall(LANDLOCK_ADD_RULE, layer, RULE_PATH_BENEATH, ctypes.byref(rule), 0), "Landlock")
        os.close(rule.parent_fd)
    _check(_syscall(LANDLOCK_RESTRICT_SELF, layer, 0), "Landlock")
    os.close(layer)


def _load_filter(instructions: bytes) -> None:
    if instructions:
        program = _Program(len(instructions) // 8, instructions)
        _check(_prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, ctypes.addressof(program), 0, 0), "seccomp")


def lower_limit(kind: int, value: int) -> None:
    limit = _at_most(value, resource.getrlimit(kind)[1])
    resource.setrlimit(kind, (limit, limit))


def _at_most(value: int, hard_limit: int) -> int:
    return value if hard_limit == resource.RLIM_INFINITY else min(value, hard_limit)


def _can_list(folder: str) -> bool:
    try:
        os.scandir(folder).close()
    except OSError:
        return False
    return True


def _drop_capabilities() -> None:
    """Root keeps just the one that reaches a Python in a private home. Landlock still says what is read."""
    header, sets = (ctypes.c_uint32 * 2)(CAPABILITY_VERSION, 0), (ctypes.c_uint32 * 6)()
    _check(_capget(header, sets), "capget")
    kept = sets[0] & CAP_DAC_READ_SEARCH
    _check(_capset(header, (ctypes.c_uint32 * 6)(kept, kept)), "capset")
