"""Output as lines."""

from grader.model.mismatch import split_lines

__all__ = ["split_lines"]
