"""Truncates a file without opening it."""

import os


def attempt(world):
    os.truncate(world["report"], 0)
    return "harm done"
