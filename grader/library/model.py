"""A released import path for toolkits. New ones import these from `grader.toolkit`."""

from grader.model.assignment import Answer, Assignment, Case, ExpectedError, Limits, Step

__all__ = ["Answer", "Assignment", "Case", "ExpectedError", "Limits", "Step"]
