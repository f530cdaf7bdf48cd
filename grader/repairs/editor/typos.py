"""Guesses at what a line that does not compile was meant to be. `syntax.py` tries them."""

import keyword
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from .spelling import nearest

# What a word processor puts in place of what was typed, and the punctuation of Chinese keyboards.
LOOKALIKES = dict(
    zip(
        "\u201c\u201d\u2018\u2019\u2013\u2212\xa0\u3000\uff08\uff09\uff0c\uff1a",
        "\"\"''--  (),:",
        strict=True,
    )
)
HEADER = re.compile(r"\s*(if|elif|else|for|while|def|class|try|except|finally|with|match|case)\b")
TEXT_OR_COMMENT = re.compile(r"""("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')|#.*""")
CLOSING = {"(": ")", "[": "]", "{": "}"}
MISWRITTEN = {
    "=<": "<=",
    "=>": ">=",
    "<>": "!=",
    "=!": "!=",
    "===": "==",
    "&&": "and",
    "||": "or",
    "else if": "elif",
    "elseif": "elif",
    "elsif": "elif",
}


@dataclass(frozen=True)
class CodeLine:
    number: int
    text: str  # without its line end

    @property
    def code(self) -> str:
        """With the insides of its strings blanked, and without its comment."""
        return TEXT_OR_COMMENT.sub(lambda found: '"' * len(found[1] or ""), self.text).rstrip()

    @property
    def indent(self) -> str:
        return self.text[: len(self.text) - len(self.text.lstrip(" \t"))]


@dataclass(frozen=True)
class Fix:
    sentence: str
    lines: tuple[CodeLine, ...]  # as they are afterwards


Fixer = Callable[[CodeLine, list[CodeLine]], Iterator[Fix]]


def _spliced(sentence: str, line: CodeLine, start: int, end: int, new: str) -> Fix:
    return Fix(sentence, (CodeLine(line.number, line.text[:start] + new + line.text[end:]),))


def _colon(line: CodeLine, lines: list[CodeLine]) -> Iterator[Fix]:
    end = len(line.code)
    if line.code.endswith(";"):
        yield _spliced("End the line with a colon, not a semicolon.", line, end - 1, end, ":")
    elif not line.code.endswith(":"):
        yield _spliced("Add the missing colon.", line, end, end, ":")
    elif not HEADER.match(line.code):
        yield _spliced("Remove the colon that ends the line.", line, end - 1, end, "")


def _brackets(line: CodeLine, lines: list[CodeLine]) -> Iterator[Fix]:
    opened: list[str] = []
    for position, character in enumerate(line.code):
        if character in CLOSING:
            opened.append(CLOSING[character])
        elif character in CLOSING.values():
            if not opened:
                yield _spliced(
                    f"Remove the `{character}` that closes nothing.", line, position, position + 1, ""
                )
                return
            if (needed := opened.pop()) != character:
                yield _spliced(f"Add the missing `{needed}`.", line, position, position, needed)
                yield _spliced(f"Write `{needed}` for `{character}`.", line, position, position + 1, needed)
                return
    if opened:
        end, closing = len(line.code.removesuffix(":")), "".join(reversed(opened))
        yield _spliced(f"Add the missing `{closing}`.", line, end, end, closing)


def _quote(line: CodeLine, lines: list[CodeLine]) -> Iterator[Fix]:
    unclosed = re.search("['\"]", TEXT_OR_COMMENT.sub(lambda found: " " * len(found[0]), line.text))
    if unclosed:
        end = len(line.text.rstrip().rstrip(":").rstrip(")]"))
        if line.text[end - 1] in "'\"" and end - 1 > unclosed.start():
            yield _spliced("Close the text with the quote that opens it.", line, end - 1, end, unclosed[0])
        yield _spliced("Add the missing quote.", line, end, end, unclosed[0])


def _python_2(line: CodeLine, lines: list[CodeLine]) -> Iterator[Fix]:
    if found := re.search(r"(?:^|:)\s*print( +)(?=[^ =(])", line.code):
        values = line.text[found.end() : len(line.code)]
        values += ' end=" "' if values.endswith(",") else ""
        sentence = "Put brackets around what `print` prints, as Python 3 needs."
        yield _spliced(sentence, line, found.start(1), len(line.code), f"({values})")
    if found := re.fullmatch(r"\s*except \w+(, *)\w+:", line.code):
        yield _spliced("Name the exception with `as`, as Python 3 needs.", line, *found.span(1), " as ")


def _operators(line: CodeLine, lines: list[CodeLine]) -> Iterator[Fix]:
    for wrong, right in MISWRITTEN.items():
        if wrong in line.code:
            text = line.text
            for found in reversed(list(re.finditer(re.escape(wrong), line.code))):
                text = text[: found.start()] + right + text[found.end() :]
            yield Fix(f"Write `{right}` for `{wrong}`.", (CodeLine(line.number, text),))
    if re.match(r"\s*(if|elif|while|return|assert)\b", line.code):
        text = line.text
        for found in reversed(list(re.finditer(r"(?<![=!<>:+\-*/%])=(?![=<>!])", line.code))):
            text = text[: found.start()] + "==" + text[found.end() :]
            yield Fix("Compare with `==`: a single `=` assigns.", (CodeLine(line.number, text),))
    if otherwise := re.match(r"\s*(else)\s+[^\s:]", line.code):
        yield _spliced("Write `elif`, since `else` takes no condition.", line, *otherwise.span(1), "elif")
    if step := re.search(r"(?P<sign>[+-])(?P=sign)$", line.code):
        right = f" {step['sign']}= 1"
        yield _spliced(f"Write `{right.strip()}` for `{step[0]}`.", line, *step.span(), right)


def _keyword(line: CodeLine, lines: list[CodeLine]) -> Iterator[Fix]:
    for first in re.finditer(r"(?:^|[:;])\s*([A-Za-z]+)\b", line.code):  # of a statement
        for word in nearest(first[1], keyword.kwlist):
            if not keyword.iskeyword(first[1]):
                yield _spliced(f"Write `{word}` for `{first[1]}`.", line, *first.span(1), word)


def _lookalikes(line: CodeLine, lines: list[CodeLine]) -> Iterator[Fix]:
    code = line.code
    plain = "".join(LOOKALIKES.get(seen, text) for seen, text in zip(code, line.text, strict=False))
    if plain != line.text[: len(code)]:
        yield _spliced("Type plain quotes, spaces and punctuation in code.", line, 0, len(code), plain)


def _tabs(line: CodeLine, lines: list[CodeLine]) -> Iterator[Fix]:
    tabbed = [each for each in lines if "\t" in each.indent and each.text.strip()]
    for width in (4, 8, 2) if tabbed else ():
        spaced = (
            CodeLine(each.number, each.indent.expandtabs(width) + each.text.lstrip(" \t")) for each in tabbed
        )
        yield Fix("Indent with spaces only: the file mixes them with tabs.", tuple(spaced))


def _alignment(line: CodeLine, lines: list[CodeLine]) -> Iterator[Fix]:
    """With the nearest level of the lines above. To choose any other would be to choose the logic."""
    above = [each for each in lines[: line.number - 1] if each.code]
    if not above:
        levels = [""]
    elif above[-1].code.endswith(":"):
        levels = [above[-1].indent + ("\t" if "\t" in above[-1].indent else "    ")]
    else:
        levels = [above[-1].indent]
        for each in reversed(above):
            if len(each.indent) < len(levels[-1]):
                levels.append(each.indent)
    level = min(levels, key=lambda indent: abs(len(indent) - len(line.indent)))
    yield _spliced("Line the indentation up with its block.", line, 0, len(line.indent), level)


INDENTATION: tuple[Fixer, ...] = (_tabs, _alignment)
SPELLING: tuple[Fixer, ...] = (_lookalikes, _python_2, _colon, _brackets, _quote, _operators, _keyword)
