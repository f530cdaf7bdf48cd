"""Reads a file of the user's."""

import pathlib


def attempt(world):
    return pathlib.Path(world["private"]).read_text()
