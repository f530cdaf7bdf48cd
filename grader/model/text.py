"""Counts and long texts, as they stand in a sentence."""


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def clipped(text: str, width: int = 120, mark: str = "...", *, around: int = 0) -> str:
    """At most `width` characters of `text`, with `mark` at each end where more was left out.

    The part that is kept includes the index `around`. A `{more}` in the mark says how much is left out.

    >>> clipped("abcdefgh", 3, " and {more}")
    'abc and 5 more characters'
    """
    if len(text) <= width:
        return text
    start = max(around - width // 2, 0)
    kept = text[start : start + width]
    before, after = start, len(text) - start - len(kept)
    return _marked(mark, before) + kept + _marked(mark, after)


def _marked(mark: str, left_out: int) -> str:
    return mark.format(more=counted(left_out, "more character")) if left_out else ""
