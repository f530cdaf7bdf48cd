"""Searches of the source that spare most programs the editor. They parse nothing, so they only guess."""

import re

from grader.model.submission import Submission
from grader.repairs.editor.records import Clue
from grader.repairs.proposing import MAX_BYTES

START = r"^[ \t]{0,80}"
KEYWORD = r"(?:assert|break|continue|del|from|global|import|pass|print|raise|return|yield)\b"
IDLE = (
    rf"{START}[\w.]{{1,80}}(?:\[[^=\n]{{1,80}}\])? ?==[^:\n]{{1,200}}$",  # a statement that only compares
    rf"{START}(?!{KEYWORD})[a-zA-Z_][\w.]{{1,80}}\r?$",  # or only names something
    r"__name__ ?== ?.(?!__main__.:)_{0,3}[mM]",
    r"def (?!__(?:init|str|repr|len|eq|lt|hash|iter)__)_\w{2,10}_ ?\(",
)
DROPPED_VALUE = rf"^[ \t]{{1,80}}(?!{KEYWORD})(?!(?!self)\w{{1,80}}\.\w{{1,80}}\()[\w(\[][^=:\n]{{0,200}}$"


def may_lead_somewhere(clue: Clue, submission: Submission) -> bool:
    if clue.kind == "idle-code":
        return _holds(submission, *IDLE)
    if clue.kind == "no-value":
        return _holds(submission, DROPPED_VALUE) or _lacks_return(submission, clue.name)
    if clue.kind == "not-raised":  # most often the check is simply not there
        created = rf"(?:{START}|return |print\(|: ){re.escape(clue.name)}\b"
        printed = rf"(?i:(?:print|exit) ?\(.(?:\w{{1,80}}: )?{re.escape(clue.text[:8])})"
        return _holds(submission, r"\bexcept\b", created, printed)
    return True


def _lacks_return(submission: Submission, function: str) -> bool:
    for content in submission.files.values():
        _, header, rest = content[:MAX_BYTES].partition(f"def {function}(".encode())
        if header and b"return" not in rest.partition(b"def ")[0]:
            return True
    return False


def _holds(submission: Submission, *patterns: str) -> bool:
    pattern = re.compile("|".join(patterns).encode(errors="replace"), re.MULTILINE)
    sources = (content for name, content in submission.files.items() if name.endswith(".py"))
    return any(pattern.search(content, 0, MAX_BYTES) for content in sources)
