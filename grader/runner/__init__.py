"""Submission and the inputs of a case -> Observation."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from grader.runner.local import Runner

__all__ = ["Runner"]


def __getattr__(name: str) -> object:
    # On use, because the library borrows the worker's spelling of values and this stage imports the library.
    if name == "Runner":
        from grader.runner.local import Runner

        return Runner
    raise AttributeError(name)
