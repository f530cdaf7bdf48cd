"""Searching for the small edit of logic that clears a problem. docs/reference/repairs.md has the rules.

screening.py   what many edits do on a few public cases, from one confined process
search.py      up to three edits in turn, and the ordinary runs that confirm them
"""

from grader.feedback.logic.search import find_logic_fix

__all__ = ["find_logic_fix"]
