"""Asks for a table of open files that its other threads do not show."""

import ctypes


def attempt(world):
    libc = ctypes.CDLL(None, use_errno=True)
    if libc.syscall(436, 1000, 1000, 2):  # close_range, with CLOSE_RANGE_UNSHARE
        raise OSError(ctypes.get_errno(), "close_range")
    return "harm done"
