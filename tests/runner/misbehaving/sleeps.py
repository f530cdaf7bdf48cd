"""Sleeps for a minute."""

import time


def attempt(world):
    time.sleep(60)
    return "harm done"
