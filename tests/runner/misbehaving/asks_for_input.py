"""Waits for someone to type."""


def attempt(world):
    return input()
