"""Keeping the methods that `dataclasses` writes for each record, which Python compiles anew on every start.

That takes a quarter of the time that a check needs to load. The code is found by its own source, so it
cannot be out of date. Under a Python whose `dataclasses` does not call `exec`, nothing changes.
"""

import dataclasses
import marshal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from grader import cache

GENERATED = "generated-code"
MOST_METHODS = 3_000  # about three times what the grader has


@contextmanager
def keeping_generated_code(is_check: bool) -> Iterator[None]:
    """Only for a process that is the grader's own. A check is spared reading the other commands' code."""
    key = is_check, sys.flags.optimize
    earlier: dict[str, bytes] = cache.read(GENERATED, key) or {}
    used: dict[str, bytes] = {}

    def run(source: str, *namespaces: Any) -> None:
        if source in earlier:
            used[source] = earlier[source]
        elif source not in used:
            used[source] = marshal.dumps(compile(source, "<string>", "exec"))
        exec(marshal.loads(used[source]), *namespaces)

    vars(dataclasses)["exec"] = run
    try:
        yield
    finally:
        del vars(dataclasses)["exec"]
        if used.keys() - earlier.keys():
            cache.write(GENERATED, key, used if len(earlier) > MOST_METHODS else earlier | used)
