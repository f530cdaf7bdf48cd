"""Asks for more than its address space at once."""


def attempt(world):
    return bytes(1 << 40) and "harm done"
