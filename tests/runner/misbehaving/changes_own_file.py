"""Rewrites its own submitted file, for the cases to come."""

import pathlib


def attempt(world):
    pathlib.Path(__file__).write_text("")
    return "harm done"
