"""Returns a small list that would print as a vast one."""


def attempt(world):
    value = ["harm done"]
    for _ in range(40):
        value = [value, value]
    return value
