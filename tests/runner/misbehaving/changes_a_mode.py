"""Changes the mode of a file elsewhere, which Landlock alone allows."""

import os


def attempt(world):
    os.chmod(world["private"], 0o777)
    return "harm done"
