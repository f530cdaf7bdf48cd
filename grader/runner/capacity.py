"""How many cases this machine can run at once."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

MB = 1 << 20
GRADER_MB = 500
OVERHEAD_MB = 256  # for each job: its worker, its files, and what a case can grab between two looks at it


def default_jobs(memory_mb: int) -> int:
    """A job for each core, as far as memory allows every one of them to reach its limit."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    fitting = [(size // MB - GRADER_MB) // (memory_mb + OVERHEAD_MB) for size in _memory_bounds()]
    return max(1, min([cores, *fitting]))


def memory_installed() -> int:
    """In bytes: the most that the machine or its container could ever give."""
    return min(_fixed_bounds(Path("/")), default=sys.maxsize)


def _memory_bounds(root: Path = Path("/")) -> Iterator[int]:
    yield from _fixed_bounds(root)
    with suppress(OSError):
        for kilobytes in re.findall(r"MemAvailable: +(\d+)", (root / "proc/meminfo").read_text()):
            yield int(kilobytes) * 1024


def _fixed_bounds(root: Path) -> Iterator[int]:
    with suppress(AttributeError, ValueError, OSError):
        yield os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    with suppress(OSError):
        for line in (root / "proc/self/cgroup").read_text().splitlines():
            _, controllers, group = line.split(":", 2)
            if controllers in ("", "memory"):
                yield from _group_limits(root / "sys/fs/cgroup" / controllers, Path(group.lstrip("/")))


def _group_limits(mount: Path, group: Path) -> Iterator[int]:
    """A container's limit may be set on any group above ours."""
    for folder in (group, *group.parents):
        for name in ("memory.max", "memory.limit_in_bytes"):
            with suppress(OSError, ValueError):
                yield int((mount / folder / name).read_text())
