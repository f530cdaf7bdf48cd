"""The one exception that users are meant to see."""

from collections.abc import Collection


class GraderError(Exception):
    """Bad usage, bad input or a fault of the machine. The message names the cause and stands alone."""


def suggestion(word: str, known: Collection[str]) -> str:
    """A sentence that offers the nearest known word, or else the first few."""
    from difflib import get_close_matches

    if nearest := get_close_matches(word.lower(), known, n=1):
        return f"Did you mean {nearest[0]!r}?"
    return f"Expected one of: {', '.join(list(known)[:15])}{', ...' if len(known) > 15 else '.'}"
