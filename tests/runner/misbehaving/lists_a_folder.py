"""Lists the cohort's folder."""

import os


def attempt(world):
    os.listdir(world["folder"])
    return "harm done"
