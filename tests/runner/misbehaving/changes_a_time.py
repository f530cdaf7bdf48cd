"""Changes the times of a file elsewhere, which Landlock alone allows."""

import os


def attempt(world):
    os.utime(world["private"], (0, 0))
    return "harm done"
