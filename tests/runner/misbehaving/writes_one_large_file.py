"""Writes one file of five times its disk."""

import pathlib


def attempt(world):
    pathlib.Path("large").write_bytes(bytes(10 << 20))
    return "harm done"
