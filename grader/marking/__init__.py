"""Observation and expectations -> verdict and marks."""

from grader.marking.score import judge, judge_many
from grader.marking.verdicts import mark_case

__all__ = ["judge", "judge_many", "mark_case"]
