"""Labyrinth's pictures, random cases and smaller cases. Every answer comes from the reference."""

from .drawing import draw
from .generating import generate
from .shrinking import shrink

__all__ = ["draw", "generate", "shrink"]
