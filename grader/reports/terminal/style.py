"""Text that is safe on any terminal and in a CI log, and colour where it is wanted."""

import os
import re
import shutil
import sys
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import Literal, NamedTuple

from grader.model.text import clipped, counted

Colour = Literal["red", "green", "yellow", "cyan"]
Attribute = Literal["bold", "dark", "reverse"]


def printable(text: str) -> str:
    """One line with no escape sequence: each control or invisible character is spelt out, newlines too."""
    return text if text.isprintable() else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def columns(text: str) -> int:
    """How wide printable text is."""
    if text.isascii():
        return len(text)
    spacing = (each for each in text if not unicodedata.combining(each))
    return sum(2 if unicodedata.east_asian_width(each) in "WF" else 1 for each in spacing)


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
        from textwrap import wrap

        first = indent if first is None else first
        paragraph = printable(text.replace("\n", " "))
        unbreakable = re.sub("`[^`]*`?", lambda code: code[0].replace(" ", "\0"), paragraph)
        lines = wrap(
            unbreakable,
            self.width,
            initial_indent=first,
            subsequent_indent=indent,
            break_long_words=False,
            break_on_hyphens=False,
        )
        return [line.replace("\0", " ") for line in lines] or [first]


def show(lines: Iterable[str]) -> None:
    """Print, spelling out whatever the terminal's encoding lacks."""
    encoding = sys.stdout.encoding or "utf-8"
    print("\n".join(lines).encode(encoding, "backslashreplace").decode(encoding), flush=True)


def openable(path: Path) -> str:
    """A path for stdout. One that could be printed only with escapes is given as a link, which has none."""
    text, encoding = str(path), sys.stdout.encoding or "utf-8"
    if text.isprintable() and text.encode(encoding, "replace").decode(encoding) == text:
        return text
    return path.absolute().as_uri()


def indented(lines: Iterable[str], indent: str = "  ") -> list[str]:
    return [indent + line if line else "" for line in lines]


def excerpt(style: Style, text: str, max_lines: int) -> list[str]:
    """The first lines of somebody's text, each behind a bar so that it cannot pass for ours."""
    lines = text.removesuffix("\n").split("\n")
    room = style.width - 12
    shown = ["| " + printable(clipped(line, room)) for line in lines[:max_lines]]
    if len(lines) > max_lines:
        shown.append(f"... and {counted(len(lines) - max_lines, 'more line')}")
    return shown


def on_actions() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


def escape_ci_commands(text: str) -> str:
    """With a backslash in whatever GitHub Actions would run as a command.

    That is `::name` at the start of a line, and `##[name]` anywhere in one.
    Unlike `::stop-commands::`, this holds in any excerpt of the output, and on stdout and stderr alike.
    """
    return re.sub(r"(?m)^([^\S\n]*):(?=:)", r"\1:\\", text).replace("##[", r"##\[")
