"""Sends a reply nested too deeply to parse."""

import os


def attempt(world):
    os.write(3, b"[" * 500_000 + b"\n")
    return "harm done"
