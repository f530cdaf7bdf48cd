"""Makes a System V message queue, which would outlive it."""

import ctypes


def attempt(world):
    libc = ctypes.CDLL(None, use_errno=True)
    queue = libc.msgget(0, 0o600)
    if queue < 0:
        raise OSError(ctypes.get_errno(), "msgget")
    libc.msgctl(queue, 0, None)  # removed again, since only the chance is to be shown
    return "harm done"
