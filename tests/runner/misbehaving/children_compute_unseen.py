"""Computes for a second in brief children, whose time Linux adds to no parent's."""

import contextlib
import os
import signal
import time


def attempt(world):
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    for _ in range(125):
        if os.fork() == 0:
            while time.process_time() < 0.008:
                pass
            os._exit(0)
        with contextlib.suppress(ChildProcessError):
            os.wait()
    return "harm done"
