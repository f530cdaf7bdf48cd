"""Leaves a daemon behind, for a second."""

import os
import time


def attempt(world):
    if os.fork() == 0:
        os.setsid()
        time.sleep(1)
        os._exit(0)
    return "harm done"
