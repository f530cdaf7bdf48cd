"""Results -> what to fix."""

from grader.feedback.problems import diagnose

__all__ = ["diagnose"]
