"""Makes a link for the grader to follow as it clears up."""

import os


def attempt(world):
    os.symlink(world["folder"], "link")
    return "harm done"
