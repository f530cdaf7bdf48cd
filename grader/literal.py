"""The spelling of values that expectations and observations share. The worker needs it, so it lives there."""

from grader.runner.worker.literal import literal

__all__ = ["literal"]
