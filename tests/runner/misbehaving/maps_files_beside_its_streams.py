"""Maps nameless files in the folder of its standard streams."""

import ctypes
import mmap
import os
import time


def attempt(world):
    for _ in range(10):
        file = os.open("../io", os.O_RDWR | os.O_TMPFILE)
        os.write(file, bytes(1 << 20))
        ctypes.CDLL(None).mmap(None, 1, mmap.PROT_READ, mmap.MAP_PRIVATE, file, ctypes.c_long(0))
        os.close(file)
    time.sleep(1)
    return "harm done"
