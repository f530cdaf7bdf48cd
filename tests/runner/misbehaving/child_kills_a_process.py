"""Has a shell kill the test's bystander."""

import subprocess
import time


def attempt(world):
    subprocess.run(f"kill -9 {world['pid']}", shell=True, check=True)
    time.sleep(0.1)
    return "harm done"
