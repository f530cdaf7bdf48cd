"""Keeps deleted files by a mapping alone."""

import ctypes
import mmap
import tempfile
import time


def attempt(world):
    for _ in range(10):
        with tempfile.TemporaryFile(buffering=0) as file:
            file.write(bytes(1 << 20))
            ctypes.CDLL(None).mmap(None, 1, mmap.PROT_READ, mmap.MAP_PRIVATE, file.fileno(), ctypes.c_long(0))
    time.sleep(1)
    return "harm done"
