"""Submission and the inputs of a case -> Observation. It records what happened; `judge` says what is right.

    scheduler         chooses what runs next, and skips what `store` already has
    actions, batches  turn cases into a batch: plain data with the inputs, and no expected answer
    pool, cluster     give each batch to a worker, on this machine or on others
    worker/           runs each case in a new process, confined by the rules that sandbox/ built
    replies           turn the worker's answer into an Observation

Most callers start from `run_and_mark`, which does all of that and then calls `judge`.
"""

TYPE_CHECKING = False  # imported on use, so that `check` can start its workers first
if TYPE_CHECKING:
    from grader.runner.pool import Runner

__all__ = ["Runner"]


def __getattr__(name: str) -> object:
    if name != "Runner":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from grader.runner.pool import Runner

    return Runner
