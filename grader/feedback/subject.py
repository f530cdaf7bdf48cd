"""Which of the student's names a step's code asks about."""

import builtins
import re
from functools import lru_cache

PYTHONS_OWN = {name for owner in (builtins, str, list) for name in dir(owner) if not name.startswith("_")}


@lru_cache(maxsize=1024)
def subject(run: str) -> str:
    """The last function or attribute in `run` that is not Python's own, or else `run` itself."""
    bare = re.sub(r"'[^']*'|\"[^\"]*\"", "", run)
    bare = re.sub(r"\b(print|str)\(\w+\)", ".__str__", bare)
    used = re.findall(r"(?<=\.)[^\W\d]\w*|\w+(?=\()", bare)
    names = [name for name in used if name not in PYTHONS_OWN]
    return names[-1] if names else run.strip()
