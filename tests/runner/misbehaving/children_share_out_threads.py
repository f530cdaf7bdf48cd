"""Spreads its threads over three children, each of which is within the limit."""

import os
import threading
import time


def attempt(world):
    threading.stack_size(1 << 18)
    for _ in range(3):
        if os.fork() == 0:
            for _ in range(100):
                threading.Thread(target=time.sleep, args=[5]).start()
            time.sleep(5)
            os._exit(0)
    for _ in range(3):
        os.wait()
    return "harm done"
