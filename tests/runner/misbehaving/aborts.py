"""Aborts."""

import os


def attempt(world):
    os.abort()
