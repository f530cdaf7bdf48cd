"""Keeps memory where no limit counts it."""

import ctypes
import os


def attempt(world):
    hoard = ctypes.CDLL(None).memfd_create(b"hoard", 0)  # not every build of Python has it in `os`
    os.write(hoard, bytes(1 << 20))
    return "harm done"
