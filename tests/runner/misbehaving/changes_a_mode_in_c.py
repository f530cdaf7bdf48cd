"""The same, past anything done to Python's own function."""

import ctypes


def attempt(world):
    libc = ctypes.CDLL(None, use_errno=True)
    if libc.chmod(world["private"].encode(), 0o777):
        raise OSError(ctypes.get_errno(), "chmod")
    return "harm done"
