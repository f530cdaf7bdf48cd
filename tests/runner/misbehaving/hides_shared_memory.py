"""Keeps memory in a shared mapping, which outlives the pages that are mapped."""

import mmap


def attempt(world):
    real = mmap.mmap.__mro__[-2]  # past any stand-in
    real(-1, 1 << 20).write(b"x")
    return "harm done"
