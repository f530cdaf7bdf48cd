"""Never waits for its twenty children, each of which keeps a process id."""

import os
import time


def attempt(world):
    for _ in range(20):
        if os.fork() == 0:
            os._exit(0)
        time.sleep(0.01)
    return "harm done"
