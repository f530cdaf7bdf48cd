"""Keeps memory where no limit counts it."""

import os


def attempt(world):
    os.write(os.memfd_create("hoard"), bytes(1 << 20))
    return "harm done"
