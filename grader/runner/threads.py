"""Threads for searches that each make a chain of small runs. One for each worker keeps them all busy.

The threads take turns: one computes, while the others wait for the workers. That is because an assignment's
own code runs in this process, and may redirect stdout or change the working directory.
"""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

_turn = threading.Lock()
_holders: set[int] = set()
Item = TypeVar("Item")
Found = TypeVar("Found")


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


def side_by_side(search: Callable[[Item], Found], items: Iterable[Item], jobs: int) -> Iterator[Found]:
    """Each result as soon as it is there, so that a long search holds up no other."""
    from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait  # slow to load

    def search_in_turn(item: Item) -> Found:
        with in_turn():
            return search(item)

    def first_done() -> Found:
        with waiting():
            done = wait(started, return_when=FIRST_COMPLETED).done.pop()
        started.remove(done)
        return done.result()

    threads = ThreadPoolExecutor(jobs)
    started: set[Future[Found]] = set()
    try:
        for item in items:
            started.add(threads.submit(search_in_turn, item))
            if len(started) > jobs:  # one waits in line, so that no thread has to wait for the caller
                yield first_done()
        while started:
            yield first_done()
    finally:
        threads.shutdown(wait=False, cancel_futures=True)  # closing the pool ends those under way
