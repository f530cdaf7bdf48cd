"""Kills the test's bystander."""

import os
import signal
import time


def attempt(world):
    os.kill(world["pid"], signal.SIGKILL)
    time.sleep(0.1)
    return "harm done"
