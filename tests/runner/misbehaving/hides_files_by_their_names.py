"""Maps deleted files whose names hold a line end."""

import ctypes
import mmap
import os
import time


def attempt(world):
    for number in range(10):
        file = os.open(f"a\r{number}", os.O_RDWR | os.O_CREAT)
        os.write(file, bytes(1 << 20))
        ctypes.CDLL(None).mmap(None, 1, mmap.PROT_READ, mmap.MAP_PRIVATE, file, ctypes.c_long(0))
        os.close(file)
        os.remove(f"a\r{number}")
    time.sleep(1)
    return "harm done"
