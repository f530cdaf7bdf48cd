"""Text that is safe on any terminal, and colour where it is wanted."""

import os
import shutil
import sys
import unicodedata
from collections.abc import Iterable
from typing import Literal, NamedTuple

from grader.clipping import clipped
from grader.plurals import counted

Colour = Literal["red", "green", "yellow", "cyan"]
Attribute = Literal["bold", "dark", "reverse"]


def printable(text: str) -> str:
    """One line with no escape sequence: each control or invisible character is spelt out, newlines too."""
    return text if text.isprintable() else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def columns(text: str) -> int:
    """How wide printable text is."""
    if text.isascii():
        return len(text)
    return sum(0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF") for c in text)


class Style(NamedTuple):
    """The default suits a log: no colour, and a fixed width."""

    colour: bool = False
    unicode: bool = True
    width: int = 110  # of a paragraph, which may then be indented by three

    @classmethod
    def of_stdout(cls) -> "Style":
        terminal = sys.stdout.isatty()
        wanted = (terminal and os.environ.get("TERM") != "dumb") or bool(os.environ.get("FORCE_COLOR"))
        unicode = (sys.stdout.encoding or "utf-8").lower().startswith("utf")
        width = shutil.get_terminal_size().columns - 3 if terminal else cls().width
        return cls(wanted and not os.environ.get("NO_COLOR"), unicode, max(40, min(width, 140)))

    def paint(self, text: str, colour: Colour | None = None, *attributes: Attribute) -> str:
        """Every piece of text that is not ours must pass through here or `printable`."""
        text = printable(text)
        if not self.colour or not text:
            return text
        from termcolor import colored

        return colored(text, colour, attrs=attributes, force_color=True)

    def wrap(self, text: str, indent: str = "", first: str | None = None) -> list[str]:
        """A paragraph. `Code` is never broken, since its spaces may be the point."""
        parts = printable(text.replace("\n", " ")).split("`")
        parts[1::2] = [part.replace(" ", "\0") for part in parts[1::2]]
        lines = [indent if first is None else first]
        for number, word in enumerate("`".join(parts).split(" ")):
            if number and len(lines[-1]) + len(word) >= self.width:
                lines.append(indent + word)
            else:
                lines[-1] += " " * bool(number) + word
        return [line.replace("\0", " ") for line in lines]


def show(lines: Iterable[str]) -> None:
    """Print, spelling out whatever the terminal's encoding lacks."""
    encoding = sys.stdout.encoding or "utf-8"
    print("\n".join(lines).encode(encoding, "backslashreplace").decode(encoding), flush=True)


def indented(lines: Iterable[str], indent: str = "  ") -> list[str]:
    return [indent + line if line else "" for line in lines]


def excerpt(style: Style, text: str, max_lines: int) -> list[str]:
    """The first lines of somebody's text, each behind a bar so that it cannot pass for ours."""
    lines = text.removesuffix("\n").split("\n")
    room = style.width - 12
    shown = ["| " + printable(clipped(line, room)) for line in lines[:max_lines]]
    return shown + [f"... and {counted(len(lines) - max_lines, 'more line')}"] * (len(lines) > max_lines)
