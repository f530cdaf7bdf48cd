"""Trying small mechanical edits on a submission that lost marks. docs/reference/repairs.md has the rules.

clues.py           what the public cases showed -> clues; `text_clues.py` reads what they printed
proposals.py       clues -> proposed edits, from `editor/`, which runs in the sandbox
trials.py          running an edited program on a few public cases
repair_search.py   which edits to keep, and what they earn on every case
patches.py         making edits to the files, and the diff
"""

from grader.feedback.repairs.repair_search import find_repair

__all__ = ["find_repair"]
