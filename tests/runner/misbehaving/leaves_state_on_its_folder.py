"""Sets an attribute on its working directory."""

import os


def attempt(world):
    os.setxattr(".", "user.note", b"x")
    return "harm done"
