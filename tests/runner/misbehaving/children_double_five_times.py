"""A fork bomb that stops by itself at 32 processes."""

import os
import time


def attempt(world):
    first = os.getpid()
    for _ in range(5):
        os.fork()
    time.sleep(0.3)
    if os.getpid() != first:
        os._exit(0)
    return "harm done"
