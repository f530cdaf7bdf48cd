"""Keeps deleted files open."""

import tempfile
import time


def attempt(world):
    files = [tempfile.TemporaryFile(buffering=0) for _ in range(10)]  # noqa: SIM115
    for file in files:
        file.write(bytes(1 << 20))
    time.sleep(1)
    return "harm done"
