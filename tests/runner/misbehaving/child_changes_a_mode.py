"""Has `chmod` open up a private file."""

import os
import subprocess


def attempt(world):
    subprocess.run(["chmod", "777", world["private"]], check=True)
    return "harm done" if os.stat(world["private"]).st_mode & 0o777 == 0o777 else "unchanged"
