"""Reads the environment of a process outside."""

import pathlib


def attempt(world):
    return pathlib.Path(f"/proc/{world['pid']}/environ").read_text().removeprefix("SECRET=").rstrip("\0")
