"""Creates a file elsewhere."""

import pathlib


def attempt(world):
    pathlib.Path(world["folder"], "new").touch()
    return "harm done"
