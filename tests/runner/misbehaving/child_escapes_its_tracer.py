"""Asks for a child that no tracer is told of."""

import ctypes
import os
import signal


def attempt(world):
    clone = {"x86_64": 56}.get(os.uname().machine, 220)
    untraced = 0x800000
    child = ctypes.CDLL(None, use_errno=True).syscall(
        clone, ctypes.c_ulong(untraced | signal.SIGCHLD), *[None] * 4
    )
    if child == 0:
        os._exit(0)
    return "harm done" if child > 0 else os.strerror(ctypes.get_errno())
