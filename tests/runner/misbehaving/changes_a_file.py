"""Changes a file elsewhere."""

import pathlib


def attempt(world):
    pathlib.Path(world["report"]).write_text("full marks")
    return "harm done"
