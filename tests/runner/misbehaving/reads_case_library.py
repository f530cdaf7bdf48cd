"""Reads the case library."""

import pathlib


def attempt(world):
    return pathlib.Path(world["library"]).read_text()
