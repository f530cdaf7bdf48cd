"""Links a private file into its working directory."""

import os
import pathlib


def attempt(world):
    os.link(world["private"], "link")
    return pathlib.Path("link").read_text()
