"""Observation and expectations -> verdict and marks."""

from grader.marking.score import mark_submission
from grader.marking.verdicts import mark_case

__all__ = ["mark_case", "mark_submission"]
