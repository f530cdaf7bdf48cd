"""Trying small mechanical edits on a submission that lost marks. docs/reference/repairs.md has the rules.

clues.py       what the public cases showed -> clues; `wording.py` and `output.py` read the text
proposing.py   clues -> proposed edits, from `editor/`, which runs in the sandbox
trials.py      running an edited program on a few public cases
search.py      which edits to keep, and what they earn on every case
patches.py     making edits to the files, and the diff
"""

from grader.repairs.search import find_repair
from grader.repairs.trials import mark_edited

__all__ = ["find_repair", "mark_edited"]
