"""Starts four hundred threads."""

import threading
import time


def attempt(world):
    threading.stack_size(1 << 16)
    for _ in range(400):
        threading.Thread(target=time.sleep, args=[5], daemon=True).start()
    time.sleep(1)
    return "harm done"
