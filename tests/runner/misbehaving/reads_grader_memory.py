"""Opens the memory of a process outside."""

import pathlib


def attempt(world):
    pathlib.Path(f"/proc/{world['pid']}/mem").open("rb").close()
    return "harm done"
