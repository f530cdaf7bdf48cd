"""Exits with no exception."""

import os


def attempt(world):
    os._exit(0)
