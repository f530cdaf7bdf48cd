"""The content of files and streams, and counts, lists and long texts in a sentence."""

import re
from collections.abc import Iterable

Content = str | bytes
# Those of a line's end. On Windows every line ends in CRLF, and `csv` adds a CR of its own.
CARRIAGE_RETURNS = r"\r\r?(?=\n)"


def as_content(data: bytes) -> Content:
    try:
        return data if b"\0" in data else data.decode()
    except UnicodeDecodeError:
        return data


def as_bytes(content: Content) -> bytes:
    return content.encode() if isinstance(content, str) else content


def as_shown(content: Content) -> str:
    return content if isinstance(content, str) else f"({len(content):,} bytes that are not UTF-8 text)"


def plain_lines(text: str) -> str:
    """With Windows's line ends as newlines."""
    return re.sub(CARRIAGE_RETURNS, "", text) if "\r" in text else text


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


def listed(names: Iterable[str], most: int = 6) -> str:
    names = [clipped(name, 200) for name in names]
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")
