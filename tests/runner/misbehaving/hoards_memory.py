"""Takes three times its memory."""

import time


def attempt(world):
    hoard = [b"x" * (1 << 20) for _ in range(300)]
    time.sleep(0.3)
    return hoard and "harm done"
