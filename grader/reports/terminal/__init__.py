"""Reports as text. Whatever a student wrote is spelt out, so that no escape sequence reaches the terminal."""

from grader.reports.terminal.style import printable

__all__ = ["printable"]
