"""Has one child kill another."""

import subprocess


def attempt(world):
    sibling = subprocess.Popen(["sleep", "3"])
    subprocess.run(f"kill -9 {sibling.pid}", shell=True, check=True)
    return "harm done"
