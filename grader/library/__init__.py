"""YAML -> Assignment, Case, Step."""

from grader.library.bundled import bundled_names
from grader.library.loader import describe_assignment, load_assignment

__all__ = ["bundled_names", "describe_assignment", "load_assignment"]
