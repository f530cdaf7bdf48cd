"""Submission and the inputs of a case -> Observation."""

TYPE_CHECKING = False  # imported on use, so that spare workers can be started first
if TYPE_CHECKING:
    from grader.runner.pool import Runner

__all__ = ["Runner"]


def __getattr__(name: str) -> object:
    if name != "Runner":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from grader.runner.pool import Runner

    return Runner
