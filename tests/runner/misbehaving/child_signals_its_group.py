"""Has a child signal the group that it shares with its parent, with a signal that does nothing."""

import subprocess


def attempt(world):
    subprocess.run("kill -0 0", shell=True, check=True)
    return "harm done"
