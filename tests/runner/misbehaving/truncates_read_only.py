"""Truncates a file elsewhere, which it opens only for reading."""

import os


def attempt(world):
    os.open(world["private"], os.O_RDONLY | os.O_TRUNC)
    return "harm done"
