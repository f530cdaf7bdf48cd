"""Spreads its memory over three children, each of which is within the limit."""

import os
import time


def attempt(world):
    for _ in range(3):
        if os.fork() == 0:
            hoard = b"x" * (60 << 20)
            time.sleep(3)
            os._exit(len(hoard) % 2)
    for _ in range(3):
        os.wait()
    return "harm done"
