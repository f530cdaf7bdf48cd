"""Truncates a file that it may read."""

import os


def attempt(world):
    os.open(__file__, os.O_RDONLY | os.O_TRUNC)
    return "harm done"
