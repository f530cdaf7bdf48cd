"""Forks twenty times, which RLIMIT_NPROC would not stop root from doing."""

import os


def attempt(world):
    for _ in range(20):
        if os.fork() == 0:
            os._exit(0)
    return "harm done"
