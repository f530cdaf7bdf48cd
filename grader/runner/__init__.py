"""Submission and the inputs of a case -> Observation."""

from grader.runner.local import Runner

__all__ = ["Runner"]
