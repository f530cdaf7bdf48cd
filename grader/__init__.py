"""An autograder for Python assignments."""

__version__ = "1.0.0"
