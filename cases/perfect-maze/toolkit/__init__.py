"""Pictures, random cases and smaller cases for Perfect maze, in either edition."""

from .drawing import draw
from .generating import generate
from .shrinking import shrink

__all__ = ["draw", "generate", "shrink"]
