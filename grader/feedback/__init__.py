"""Results -> what to fix."""

from grader.feedback.problems import diagnose, diagnose_case, worth_tracing

__all__ = ["diagnose", "diagnose_case", "worth_tracing"]
