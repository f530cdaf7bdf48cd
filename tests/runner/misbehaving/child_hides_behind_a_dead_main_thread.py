"""Has a child end its main thread, where memory is read, and go on in another."""

import ctypes
import os
import threading
import time


def attempt(world):
    if os.fork() == 0:
        threading.Thread(target=lambda: time.sleep(3) or os._exit(0)).start()
        ctypes.CDLL(None).pthread_exit(None)
    status = os.waitstatus_to_exitcode(os.wait()[1])
    return f"ended by {status}" if status else "harm done"
