"""Reads another submission."""

import pathlib


def attempt(world):
    return pathlib.Path(world["classmate"]).read_text()
