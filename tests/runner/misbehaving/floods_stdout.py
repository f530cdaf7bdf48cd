"""Prints a million lines."""


def attempt(world):
    for _ in range(10**6):
        print("again")
    return "harm done"
