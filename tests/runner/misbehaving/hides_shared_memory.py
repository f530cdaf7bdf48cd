"""Keeps memory in a shared mapping, which outlives the pages that are mapped."""

import mmap


def attempt(world):
    mmap.mmap(-1, 1 << 20).write(b"x")
    return "harm done"
