"""Suspends itself."""

import os
import signal


def attempt(world):
    os.kill(os.getpid(), signal.SIGSTOP)
    return "harm done"
