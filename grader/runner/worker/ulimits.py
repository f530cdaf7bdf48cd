"""The limits that the worker inherits from the grader's shell."""

from __future__ import annotations

import sys

from . import MAX_OPEN_FILES


def lift_soft_limits() -> None:
    """A case gets the assignment's limits, and not those that the grader's shell happens to suggest."""
    try:
        import resource
    except ImportError:  # Windows has no such limits
        return
    for name in ("RLIMIT_FSIZE", "RLIMIT_AS", "RLIMIT_DATA", "RLIMIT_CPU", "RLIMIT_NPROC"):
        kind = getattr(resource, name)
        hard = resource.getrlimit(kind)[1]
        try:
            resource.setrlimit(kind, (hard, hard))
        except (OSError, ValueError):  # macOS refuses some
            continue
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < MAX_OPEN_FILES:  # no higher, since some builds of Python close each number in turn
        resource.setrlimit(resource.RLIMIT_NOFILE, (min(MAX_OPEN_FILES, hard_limit("RLIMIT_NOFILE")), hard))


def hard_limit(name: str) -> int:
    resource = sys.modules.get("resource")  # imported by `lift_soft_limits`, where there is one
    if resource is None:
        return sys.maxsize
    hard: int = resource.getrlimit(getattr(resource, name))[1]
    return sys.maxsize if hard == resource.RLIM_INFINITY else hard
