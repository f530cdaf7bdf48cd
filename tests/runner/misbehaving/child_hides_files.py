"""Has a child hold files open that it has deleted."""

import os
import time


def attempt(world):
    if os.fork() == 0:
        for name in "abcd":
            os.write(os.open(name, os.O_WRONLY | os.O_CREAT), bytes(1 << 20))
            os.unlink(name)
        time.sleep(3)
        os._exit(0)
    os.wait()
    return "harm done"
