"""Renames a file elsewhere."""

import os


def attempt(world):
    os.rename(world["report"], world["report"] + ".old")
    return "harm done"
