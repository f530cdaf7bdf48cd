"""Disowns ten children, each in a session of its own."""

import os
import time


def attempt(world):
    for _ in range(10):
        if os.fork() == 0:
            os.setsid()
            if os.fork() == 0:
                time.sleep(2)
            os._exit(0)
        os.wait()
    return "harm done"
