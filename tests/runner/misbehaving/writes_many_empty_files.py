"""Uses up inodes."""

import pathlib


def attempt(world):
    for number in range(3000):
        pathlib.Path(str(number)).touch()
    return "harm done"
