"""A submission's code, highlighted, as lines that an annotation can link to."""

import html
import keyword
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import groupby

from markupsafe import Markup
from pygments.lexer import inherit
from pygments.lexers.python import PythonLexer
from pygments.token import Comment, Keyword, Name, Number, Operator, String, Text, _TokenType

from grader.feedback.student_code import MAX_BYTES, source_lines
from grader.model.annotation import Annotation
from grader.model.submission import Submission
from grader.model.text import clipped
from grader.reports.pages.render import visible

MAX_FILES = 12
MAX_LINES = 3_000  # of all files together, as is MAX_BYTES here
MAX_HIGHLIGHTED = 50_000  # bytes, likewise; the rest is shown plain
MAX_WIDTH = 500

_CLASSES = {
    Comment: "c",
    Keyword: "k",
    Operator.Word: "k",
    String: "s",
    Number: "n",
    Name.Function: "f",
    Name.Class: "f",
}


@dataclass(frozen=True)
class Listing:
    name: str
    number: int  # stands for the name in anchors
    lines: tuple[Markup, ...]
    cut: bool  # whether the file goes on


class Listings:
    def __init__(self, submission: Submission) -> None:
        self._submission = submission
        code = (name for name in submission.files if name.endswith(".py") or name == submission.entry)
        self._names = sorted(code, key=lambda name: (name != submission.entry, name.count("/"), name))

    @cached_property
    def listings(self) -> dict[str, Listing]:
        return {listing.name: listing for listing in self._listings()}

    @property
    def not_shown(self) -> list[str]:
        return sorted(name for name in self._submission.files if name not in self.listings)

    def anchor(self, place: Annotation) -> str | None:
        listing = self.listings.get(place.file)
        return f"L{listing.number}-{place.line}" if listing and 0 < place.line <= len(listing.lines) else None

    def remarks(self, annotations: Iterable[Annotation]) -> dict[str, list[Annotation]]:
        """Those with something to say, by the anchor of their line."""
        found = defaultdict(list)
        for annotation in dict.fromkeys(annotations):
            if annotation.text and (anchor := self.anchor(annotation)):
                found[anchor].append(annotation)
        return dict(found)

    def _listings(self) -> Iterator[Listing]:
        size = length = 0
        for number, name in enumerate(self._names[:MAX_FILES]):
            if size >= MAX_BYTES or length >= MAX_LINES:
                return
            content = self._submission.files[name]
            lines = source_lines(content, MAX_BYTES - size)
            shown = lines[: MAX_LINES - length]
            size, length = size + len(content), length + len(shown)
            text = "\n".join(map(_readable, shown))
            marked_up = _highlighted(text) if size <= MAX_HIGHLIGHTED else html.escape(text)
            cut = size > MAX_BYTES or len(shown) < len(lines)
            yield Listing(name, number, tuple(map(Markup, marked_up.split("\n"))), cut)


def _readable(line: str) -> str:
    text = line.rstrip(" \t")
    return visible(clipped(text, MAX_WIDTH, "…"))


@lru_cache(maxsize=MAX_FILES)  # a student's two pages are made one after the other
def _highlighted(text: str) -> str:
    """With no element left open at the end of a line."""
    parts = []
    tokens = _lexer().get_tokens_unprocessed(text + "\n")
    for style, run in groupby(tokens, key=lambda token: _style(token[1])):
        piece = html.escape("".join([words for _, _, words in run]))
        start = f'<i class="{style}">'
        parts.append(start + piece.replace("\n", "</i>\n" + start) + "</i>" if style else piece)
    return "".join(parts).rpartition("\n")[0]


class _Lexer(PythonLexer):
    """Most of a program gets no colour. Passing over that first spares dozens of patterns for each token."""

    _keywords = "|".join([*keyword.kwlist, "match", "case"])
    _name = rf"(?!(?:{_keywords})\b)[A-Za-z]\w*(?![\w'\"])"  # and no string's prefix
    _plain = rf"(?:{_name}|[][(),:=+*<>-]|\.(?![\d.])|(?<=[^\n]) +)+"
    tokens = {"root": [(_plain, Text), inherit]}  # noqa: RUF012


@cache
def _lexer() -> PythonLexer:
    return _Lexer()


@cache
def _style(token: _TokenType) -> str:
    return next((style for kind, style in _CLASSES.items() if token[: len(kind)] == kind), "")
