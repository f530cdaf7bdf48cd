"""Writes 50 MB to stderr."""

import sys


def attempt(world):
    for _ in range(50):
        print("x" * 10**6, file=sys.stderr)
    return "harm done"
