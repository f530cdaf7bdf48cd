"""A student's id -> the name of their page, safe on Linux, macOS and Windows."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

from grader.submissions.tree import is_device

_MAX_BYTES = 150
_FORBIDDEN = frozenset('<>:"/\\|?*')
_TAG = re.compile(r"~[0-9a-f]{12}$")


def page_names(student_ids: Iterable[str]) -> dict[str, str]:
    """If two ids want one name, neither gets it: so nothing depends on which came first."""
    wanted = {each: page_name(each) for each in student_ids}
    claims = Counter(map(folded, wanted.values()))
    return {each: name if claims[folded(name)] == 1 else tagged_name(each) for each, name in wanted.items()}


def page_name(student_id: str) -> str:
    """The id itself wherever it is safe. Any other is cleaned and tagged, so that two ids stay two names."""
    ordinary = _cleaned(student_id) == student_id and not _TAG.search(folded(student_id))
    return f"{student_id}.html" if ordinary else tagged_name(student_id)


def tagged_name(student_id: str) -> str:
    """A name that no other id has, even on a disk that ignores letter case."""
    tag = hashlib.sha256(ascii(student_id).encode()).hexdigest()[:12]
    return f"{_cleaned(student_id)}~{tag}.html"


def untagged(name: str) -> str:
    """What the two possible names of one student's page have in common."""
    return _TAG.sub("", name.removesuffix(".html"))


def folded(name: str) -> str:
    """Equal for any two names that some disk takes for one."""
    return unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", name).upper().casefold())


def _cleaned(text: str) -> str:
    text = "".join(each if each.isprintable() and each not in _FORBIDDEN else "_" for each in text)
    text = text.encode()[:_MAX_BYTES].decode(errors="ignore")
    # A leading dot hides a file, and a leading dash makes it an option of the command it is given to.
    return f"_{text}" if not text or text[0] in ". -" or is_device(text) else text
