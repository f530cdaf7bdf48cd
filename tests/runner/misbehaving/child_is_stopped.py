"""Waits for a child that it has stopped, so that neither computes."""

import os
import signal
import subprocess
import time


def attempt(world):
    child = subprocess.Popen(["sleep", "3"])
    os.kill(child.pid, signal.SIGSTOP)
    time.sleep(3)
    child.kill()
    return "harm done"
