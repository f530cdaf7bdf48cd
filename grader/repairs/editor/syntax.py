"""Simple syntax errors. Python's own compiler says where one is, and whether an edit gets past it."""

import re
import warnings
from collections.abc import Iterator
from difflib import SequenceMatcher

from .records import Edit, Splice
from .source import Cut, Source
from .typos import INDENTATION, SPELLING, CodeLine, Fix

MAX_ERRORS = 30  # that are mended one after another; the same slip on many lines is still one edit
MAX_SLIPS = 4
MAX_READINGS = 3


def mend(source: Source) -> Iterator[list[Edit]]:
    """Each way to make the whole file compile. There are several if an indentation can be read two ways."""
    lines = [CodeLine(number, text.rstrip("\r\n")) for number, text in enumerate(source.lines, 1)]
    for first in _fixes(lines)[:MAX_READINGS]:
        fixes, mended = [first], _apply(first, lines)
        while len(fixes) < MAX_ERRORS and (following := _fixes(mended)):
            fixes.append(following[0])
            mended = _apply(following[0], mended)
        if _error(mended) is None and len({fix.sentence for fix in fixes}) <= MAX_SLIPS:
            yield _as_edits(source, lines, mended, fixes)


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


def _as_edits(source: Source, before: list[CodeLine], after: list[CodeLine], fixes: list[Fix]) -> list[Edit]:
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
