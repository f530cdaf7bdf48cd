"""Examples as okpy reads them. They look like doctests, but doctest would give other verdicts.

Only an expression shows its value, an exception may be given by its name alone, printed lines that start
with DEBUG: do not count, and neither does the output of the set-up.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

PROMPT, MORE = ">>> ", "... "
TRACEBACK = ("Traceback (most recent call last):", "Traceback (innermost last):")


def run_case(code: str, setup: str, teardown: str, ran: list[str]) -> tuple[str, str] | None:
    """The expected and actual text of the first example that differs. An unexpected exception escapes."""
    names: dict[str, Any] = {}
    for source, _ in _examples(setup):
        ran.append(source)
        _output(source, names)
    try:
        for source, expected in _examples(code):
            ran.append(source)
            if (actual := _difference(source, expected, names)) is not None:
                return "\n".join(expected), actual
    finally:
        for source, _ in _examples(teardown):
            _output(source, names)
    return None


def from_docstring(docstring: str) -> str:
    """Without its prose. A blank line ends an example, and a line that ends in dots is passed over."""
    lines, margin = [], None
    for line in docstring.split("\n"):
        if line.lstrip().startswith((PROMPT, MORE)):
            margin = len(line) - len(line.lstrip()) if margin is None else margin
            lines.append(line.lstrip())
        elif not line.strip():
            margin = None
        elif margin is not None and not line.endswith("..."):
            lines.append(line[margin:])
    return "\n".join(lines)


def _examples(text: str) -> Iterator[tuple[str, list[str]]]:
    import re
    from textwrap import dedent

    source: list[str] = []
    expected: list[str] = []
    for line in [*dedent(text).splitlines(), ""]:
        if source and (not line or line.startswith(PROMPT)):
            yield "\n".join(source), expected
            source, expected = [], []
        if line.startswith((PROMPT, MORE)):
            source.append(line[len(PROMPT) :])
        elif source and not re.match(r"#.+:", line):  # such a line is a note for unlocking the case
            expected.append(line)


def _difference(source: str, expected: list[str], names: dict[str, Any]) -> str | None:
    try:
        actual = _output(source, names)
    except Exception as error:
        kind = type(error).__name__
        detail = expected[1:]
        while detail and not detail[0][:1].isalnum():
            del detail[0]
        in_full = expected and expected[0] in TRACEBACK and detail == f"{kind}: {error}".splitlines()
        if in_full or expected == [kind]:
            return None
        raise
    return None if actual.splitlines() == expected else actual


def _output(source: str, names: dict[str, Any]) -> str:
    from contextlib import redirect_stdout
    from io import StringIO

    try:
        code = compile(source.lstrip(" \t"), "<example>", "eval")
    except SyntaxError:
        code = compile(source, "<example>", "exec")
    with redirect_stdout(StringIO()) as printed:
        value = eval(code, names)
    lines = printed.getvalue().split("\n")
    shown = "\n".join(line for line in lines if not line.upper().startswith("DEBUG:"))
    return shown if value is None else shown + repr(value)
