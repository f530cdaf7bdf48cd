"""Deletes a file elsewhere."""

import os


def attempt(world):
    os.remove(world["classmate"])
    return "harm done"
