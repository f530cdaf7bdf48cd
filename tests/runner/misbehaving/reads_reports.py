"""Reads a report."""

import pathlib


def attempt(world):
    return pathlib.Path(world["report"]).read_text()
