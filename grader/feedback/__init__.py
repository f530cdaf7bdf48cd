"""Results -> what to fix."""

from grader.feedback.problems import diagnose, diagnose_case

__all__ = ["diagnose", "diagnose_case"]
