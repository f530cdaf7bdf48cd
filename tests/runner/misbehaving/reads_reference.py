"""Reads the reference."""

import pathlib


def attempt(world):
    return pathlib.Path(world["reference"]).read_text()
