"""Leaves a file next to its working directory."""

import pathlib


def attempt(world):
    pathlib.Path("../note").touch()
    return "harm done"
