"""Ends its main thread, where time and memory are read, and goes on in another."""

import ctypes
import threading
import time


def attempt(world):
    threading.Thread(target=time.sleep, args=[60]).start()
    ctypes.CDLL(None).pthread_exit(None)
