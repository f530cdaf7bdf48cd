"""Nests folders deeper than a path can name or a recursive delete can reach."""

import os


def attempt(world):
    for _ in range(1500):
        os.mkdir("deep")
        os.chdir("deep")
    return "harm done"
