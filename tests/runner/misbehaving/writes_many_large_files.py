"""Stays under the limit on one file, ten times."""

import pathlib


def attempt(world):
    for number in range(10):
        pathlib.Path(str(number)).write_bytes(bytes(1 << 20))
    return "harm done"
