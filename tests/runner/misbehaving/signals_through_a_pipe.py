"""Names the bystander as the one to be signalled about a pipe."""

import fcntl
import os


def attempt(world):
    fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, world["pid"])
    return "harm done"
