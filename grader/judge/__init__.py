"""Observation and expectations -> verdict and marks."""

from grader.judge.score import mark_submission
from grader.judge.verdicts import mark_case

__all__ = ["mark_case", "mark_submission"]
