"""What a file or a stream holds. It is text wherever it can be, so that it can be shown and compared."""

import re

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
