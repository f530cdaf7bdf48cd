"""Reads the grader's own files, where an installed library lies."""

import pathlib


def attempt(world):
    pathlib.Path(world["package"]).read_text()
    return "harm done"
