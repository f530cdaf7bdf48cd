"""Starts another program."""

import subprocess
import sys


def attempt(world):
    subprocess.run([sys.executable, "-c", ""], check=True)
    return "harm done"
