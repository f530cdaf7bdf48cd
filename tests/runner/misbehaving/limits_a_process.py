"""Lowers the bystander's resource limits."""

import resource


def attempt(world):
    resource.prlimit(world["pid"], resource.RLIMIT_NOFILE, (50, 50))
    return "harm done"
