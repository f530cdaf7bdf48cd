"""Threads that take turns: one computes, while the others wait for the workers.

An assignment's own code runs in this process, and may redirect stdout or change the working directory.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

_turn = threading.Lock()
_holders: set[int] = set()


@contextmanager
def in_turn() -> Iterator[None]:
    _take()
    try:
        yield
    finally:
        _give_up()


@contextmanager
def waiting() -> Iterator[None]:
    """Lets the others go on meanwhile. It does nothing on a thread that takes no turns."""
    had_turn = _give_up()
    try:
        yield
    finally:
        if had_turn:
            _take()


def _take() -> None:
    _turn.acquire()
    _holders.add(threading.get_ident())


def _give_up() -> bool:
    if threading.get_ident() not in _holders:
        return False
    _holders.remove(threading.get_ident())
    _turn.release()
    return True
