"""Searches that each make a chain of small runs. It takes one for each worker to keep them all busy."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import TypeVar

from grader.runner.turns import in_turn, waiting

Item = TypeVar("Item")
Found = TypeVar("Found")


def side_by_side(search: Callable[[Item], Found], items: Iterable[Item], jobs: int) -> Iterator[Found]:
    """Each result as soon as it is there, so that a long search holds up no other."""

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
