"""Has a shell kill the case's own process."""

import subprocess


def attempt(world):
    subprocess.run("kill -9 $PPID", shell=True, check=True)
    return "harm done"
