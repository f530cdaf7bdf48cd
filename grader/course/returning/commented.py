"""A student's Python file with feedback as comments. It runs as before, and no line changes its number."""

import codecs
import io
import re
import tokenize
from collections.abc import Iterable, Mapping
from contextlib import suppress

from grader.reports.terminal import printable

_POINTER = "There is more at the end of this file."
_RULE = "=" * 40


def commented(source: bytes, remarks: Mapping[int, str], ending: Iterable[str]) -> bytes:
    """With `ending` below the code, and each of the `remarks` after its line, if a comment fits there."""
    encoding, is_sound = _encoding_of(source)
    lines = io.StringIO(source.decode(encoding), newline="").readlines()
    newline = next((end for line in lines if (end := _line_end(line))), "\n")

    def comment(text: str) -> str:
        return _comment(text, encoding if is_sound else "ascii")

    open_ended = _open_ended(lines)
    remarks = {number: text for number, text in remarks.items() if number in open_ended}
    with_code = [number for number in open_ended if lines[number - 1].strip()[:1] not in ("", "#")]
    if with_code:
        remarks.setdefault(min(with_code), _POINTER)
    for number, text in remarks.items():
        line = lines[number - 1]
        lines[number - 1] = line.rstrip("\r\n") + "  " + comment(f"FEEDBACK: {text}") + _line_end(line)
    if lines and not _line_end(lines[-1]):
        lines.append(newline)
    lines.append(newline)
    lines += (comment(text) + newline for text in (f"{_RULE} FEEDBACK {_RULE}", *ending))
    return "".join(lines).encode(encoding)


def _encoding_of(source: bytes) -> tuple[str, bool]:
    """How Python reads it, and whether it can. If not, Latin-1 keeps every byte as it is."""
    is_wide = source.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    with suppress(SyntaxError, UnicodeError, LookupError):
        lines = iter(source.splitlines(keepends=True))
        encoding = "utf-16" if is_wide else tokenize.detect_encoding(lines.__next__)[0]
        source.decode(encoding).encode(encoding)
        return encoding, True
    return "latin-1", False


def _line_end(line: str) -> str:
    return line[len(line.rstrip("\r\n")) :]


def _open_ended(lines: list[str]) -> set[int]:
    """The lines that end outside any string and with no backslash, as far as the file can be read."""
    numbers, strings = set(), 0
    plain = (line.rstrip("\r\n") + "\n" for line in lines)
    with suppress(tokenize.TokenError, SyntaxError, ValueError, SystemError):
        for token in tokenize.generate_tokens(plain.__next__):
            kind = tokenize.tok_name[token.type]
            if kind == "ERRORTOKEN":
                break
            if kind.endswith("STRING_START"):  # from Python 3.12, an f-string is many tokens
                strings += 1
            elif kind.endswith("STRING_END"):
                strings -= 1
            elif kind in ("NEWLINE", "NL") and not strings and not token.line.startswith("#!"):
                numbers.add(token.start[0])
    return {number for number in numbers if number <= len(lines)}


def _comment(text: str, encoding: str) -> str:
    """One line that Python takes for a comment and nothing more."""
    text = printable(text.expandtabs(4)).encode(encoding, "backslashreplace").decode(encoding, "replace")
    text = re.sub(r"coding([:=])", r"coding \1", printable(text))  # or it could declare an encoding
    if "escape" in encoding.lower():  # there, a backslash can spell the end of a line
        text = text.replace("\\", "/")
    return f"# {text}".rstrip()
