"""Simple syntax errors. Python's own compiler says where one is, and whether an edit gets past it."""

import keyword
import re
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher

from .parsed_file import Cut, ParsedFile
from .protocol import Edit, Splice
from .spelling import nearest

MAX_ERRORS = 30  # that are fixed one after another; the same typo on many lines is still one edit
MAX_TYPOS = 4
MAX_READINGS = 3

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


def fix_syntax(source: ParsedFile) -> Iterator[list[Edit]]:
    """Each way to make the whole file compile. There are several if an indentation can be read two ways."""
    lines = [CodeLine(number, text.rstrip("\r\n")) for number, text in enumerate(source.lines, 1)]
    for first in _fixes(lines)[:MAX_READINGS]:
        fixes, fixed = [first], _apply(first, lines)
        while len(fixes) < MAX_ERRORS and (following := _fixes(fixed)):
            fixes.append(following[0])
            fixed = _apply(following[0], fixed)
        if _error(fixed) is None and len({fix.sentence for fix in fixes}) <= MAX_TYPOS:
            yield _as_edits(source, lines, fixed, fixes)


def recode(name: str, content: bytes) -> Iterator[list[Edit]]:
    """For a file that Python cannot decode, as Windows editors save them."""
    encoding = "utf-16" if content.startswith((b"\xff\xfe", b"\xfe\xff")) else "cp1252"
    try:
        recoded = content.decode(encoding).encode()
    except UnicodeError:
        return
    old, new = content.decode("latin-1"), recoded.decode("latin-1")
    splices = [Splice(0, len(old), new)]
    if encoding == "cp1252":
        odd = re.finditer("[\x80-\xff]+", old)
        splices = [Splice(*run.span(), _as_utf8(run[0])) for run in odd]
    yield [Edit("encoding", "Save the file as UTF-8.", name, tuple(splices))]


def _as_utf8(run: str) -> str:
    return run.encode("latin-1").decode("cp1252").encode().decode("latin-1")


def _error(lines: list[CodeLine]) -> SyntaxError | None:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            compile("".join(line.text + "\n" for line in lines), "<source>", "exec", dont_inherit=True)
    except SyntaxError as error:
        return error
    return None


def _fixes(lines: list[CodeLine]) -> list[Fix]:
    """Those that get past the first error, the furthest first."""
    error = _error(lines)
    if error is None or not error.lineno:
        return []
    above = [line for line in lines[: error.lineno] if line.text.strip() and line.code]
    fixers = INDENTATION if isinstance(error, IndentationError) else SPELLING
    suspects = above[-1:] if isinstance(error, IndentationError) else above[:-3:-1]
    reached: dict[Fix, float] = {}
    for fix in (fix for line in suspects for fixer in fixers for fix in fixer(line, lines)):
        after = _error(_apply(fix, lines))
        if after is None:
            reached[fix] = float("inf")
        elif (after.lineno or 0) > error.lineno or _is_another_stage(error, after):
            reached[fix] = after.lineno or 0
    return sorted(reached, key=lambda fix: -reached[fix])


def _is_another_stage(error: SyntaxError, after: SyntaxError) -> bool:
    """Python reports a bad character or tab anywhere in the file before an earlier error of grammar."""
    return isinstance(error, TabError) or ("character" in error.msg and after.lineno != error.lineno)


def _apply(fix: Fix, lines: list[CodeLine]) -> list[CodeLine]:
    changed = {line.number: line for line in fix.lines}
    return [changed.get(line.number, line) for line in lines]


def _as_edits(
    source: ParsedFile, before: list[CodeLine], after: list[CodeLine], fixes: list[Fix]
) -> list[Edit]:
    """A line that two fixes changed goes with the first."""
    sentences = {line.number: fix.sentence for fix in reversed(fixes) for line in fix.lines}
    cuts: dict[str, list[Cut]] = {}
    for old, new in zip(before, after, strict=True):
        if old != new:
            cut = _smallest_cut(old.text, new.text, source.line_start(old.number))
            cuts.setdefault(sentences[old.number], []).extend(cut)
    return [source.edit("syntax", sentence, each) for sentence, each in cuts.items()]


def _smallest_cut(old: str, new: str, start: int) -> list[Cut]:
    steps = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    return [Cut(start + a, start + b, new[c:d]) for kind, a, b, c, d in steps if kind != "equal"]


# Guesses at what a line that does not compile was meant to be.


Guesser = Callable[[CodeLine, list[CodeLine]], Iterator[Fix]]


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


INDENTATION: tuple[Guesser, ...] = (_tabs, _alignment)
SPELLING: tuple[Guesser, ...] = (_lookalikes, _python_2, _colon, _brackets, _quote, _operators, _keyword)
