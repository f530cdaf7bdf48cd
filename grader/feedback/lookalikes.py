"""Files that are identical but for comments, layout and names. For staff alone.

The source is split by one pattern and never parsed. So the time is linear in its length, however it is
nested, and a file with a syntax error is read like any other.
"""

import builtins
import keyword
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby, pairwise
from typing import NamedTuple

from grader.model.submission import Submission, source_text

MIN_TOKENS = 80  # beyond the starter; shorter programs often coincide by themselves
USUAL, MANY, MANY_OTHERS = (
    0.2,
    10,
    3,
)  # what this share of a class has, and at least so many, is no sign of copying
SAMPLE = 40  # submissions that show which statements are usual
MAX_BYTES = 300_000  # of a submission's Python files; a larger one is not compared

# A string that is never closed ends with its line or its file, so no text is searched twice.
_STRING = "|".join(
    [rf"{quote * 3}(?:[^\\]|\\.?)*?(?:{quote * 3}|\Z)" for quote in "'\""]
    + [rf"{quote}(?:[^\\\n{quote}]|\\.?)*{quote}?" for quote in "'\""]
)
_COMMENT_OR_STRING = re.compile(rf"#[^\n]*|{_STRING}", re.DOTALL)
_TOKEN = re.compile(
    rf"(?P<ignored>#[^\n]*|\\\n)|(?P<indent>\n[ \t]*)|(?P<string>[rbfuRBFU]{{0,2}}(?:{_STRING}))"
    r"|\w+|[-+*/%&|^<>=!:]=|\S",
    re.DOTALL,
)
_FIELD = re.compile(r"\{(?:[^{}]|\{[^{}]*\})*\}")  # of an f-string, with any field inside it
_OPENING, _CLOSING = frozenset("([{"), frozenset(")]}")
_BLOCKS = frozenset(
    {"if", "elif", "else", "for", "while", "try", "except", "finally", "with", "def", "class"}
)
# Between one of these and one of those, brackets are needless.
_BEFORE_A_WHOLE = _BLOCKS | {"", "=", "+=", "-=", ":", "in", "return", "assert", "import"}
_AFTER_A_WHOLE = _CLOSING | {"", "="}
_PYTHONS_OWN = frozenset(dir(builtins))
_END_OF_BLOCK = ("<end>",)

Statement = tuple[str, ...]  # its tokens


@dataclass(frozen=True)
class LookAlikes:
    students: tuple[str, ...]  # ids, sorted; of two groups or more
    verbatim: bool  # whether the file is the same byte for byte
    file: str  # by the first student's name for it


class _Copy(NamedTuple):
    submission: Submission
    name: str

    @property
    def source(self) -> bytes:
        return self.submission.files[self.name]


class LookAlikeFinder:
    """Fed one submission at a time. Files are read closely only once their rough outlines agree."""

    def __init__(self, starter: bytes = b"") -> None:
        self._starter = Counter(map(_alone, statements(source_text(starter))))
        self._submissions: dict[str, Submission] = {}
        self._by_outline = defaultdict[tuple[int, ...], list[_Copy]](list)
        self._read = cache(lambda source: statements(source_text(source)))
        self._kinds = cache(lambda source: set(map(_alone, self._read(source))))

    def add(self, submission: Submission) -> None:
        names = [
            name for name in sorted(submission.files) if name.endswith(".py") or name == submission.entry
        ]
        if (
            sum(len(submission.files[name]) for name in names) <= MAX_BYTES
            and submission.id not in self._submissions
        ):
            self._submissions |= {submission.id: submission} if names else {}
            for copy in (_Copy(submission, name) for name in names):
                self._by_outline[outline(source_text(copy.source))].append(copy)

    def found(self) -> tuple[LookAlikes, ...]:
        """Each set of students who have a file that is alike, in the order of their ids."""
        everyone, found = _authors(self._submissions.values()), dict[tuple[str, ...], LookAlikes]()
        for copies in self._alike():
            holders = _authors(each.submission for each in copies)
            is_work = any(each.name == each.submission.entry for each in copies)
            is_handed_out = not is_work and holders > max(2, everyone / 2)
            is_usual = holders >= max(MANY, everyone * USUAL)
            if holders > 1 and not (is_handed_out or is_usual) and self._is_telling(copies):
                students = tuple(sorted({each.submission.id for each in copies}))
                first = (
                    copies[0].submission.file
                    if copies[0].name == copies[0].submission.entry
                    else copies[0].name
                )
                found.setdefault(
                    students, LookAlikes(students, len({each.source for each in copies}) == 1, str(first))
                )
        return tuple(
            found[each] for each in sorted(found) if not any(set(each) < set(other) for other in found)
        )

    def _alike(self) -> Iterator[list[_Copy]]:
        for candidates in (each for each in self._by_outline.values() if each[1:]):
            same = defaultdict(list)
            for copy in sorted(candidates, key=lambda each: each.submission.id):
                defined = {
                    name for source in copy.submission.sources for name in defined_in(self._read(source))
                }
                same[tuple(anonymous(self._read(copy.source), defined))].append(copy)
            yield from same.values()

    def _is_telling(self, copies: Sequence[_Copy]) -> bool:
        """Whether enough is left without the starter and the statements that many others have too."""
        own = Counter(map(_alone, self._read(copies[0].source))) - self._starter
        if sum(len(each) * count for each, count in own.items()) < MIN_TOKENS:
            return False
        ids, holders = sorted(self._submissions), {each.submission.id for each in copies}
        others = [self._submissions[each] for each in ids[:: len(ids) // SAMPLE + 1] if each not in holders]
        seen = Counter(kind for each in others for kind in set().union(*map(self._kinds, each.sources)))
        rare = {
            kind: count for kind, count in own.items() if seen[kind] < max(MANY_OTHERS, len(others) * USUAL)
        }
        return sum(len(each) * count for each, count in rare.items()) >= MIN_TOKENS


def _alone(statement: Statement) -> Statement:
    """The same wherever the statement stands, and whatever its variables are called."""
    return anonymous([statement], ())[0]


def _authors(submissions: Iterable[Submission]) -> int:
    return len({(each.group, "" if each.group else each.id) for each in submissions})


# What is left of a program without its comments, its layout and the names that its author chose.


class _Line(NamedTuple):
    indent: int
    tokens: list[str]


def outline(source: str) -> tuple[int, ...]:
    """Equal for any two sources with the same `statements`, and many times quicker to work out."""
    code = _COMMENT_OR_STRING.sub("", source)
    return tuple(code.count(sign) for sign in "[{:.=+-*/%<>")


def statements(source: str) -> list[Statement]:
    """Docstrings are left out, and the end of each block is a statement of its own."""
    found: list[Statement] = []
    indents = [0]
    for indent, tokens in _lines(source):
        while indent < indents[-1]:
            indents.pop()
            found.append(_END_OF_BLOCK)
        if indent > indents[-1]:
            indents.append(indent)
        if not all(token.startswith('"') for token in tokens):
            found += _split(tokens)
    return found + [_END_OF_BLOCK] * (len(indents) - 1)


def defined_in(program: Sequence[Statement]) -> set[str]:
    """The names of its functions, methods and classes."""
    return {name for each in program for word, name in pairwise(each) if word in ("def", "class")}


def anonymous(program: Sequence[Statement], defined: Collection[str]) -> list[Statement]:
    """With a number for each name that the author chose. Each function numbers its variables afresh."""
    numbers: dict[str, dict[str, int]] = {"defined": {}, "attribute": {}, "argument": {}, "variable": {}}
    renamed = []
    for statement in program:
        if "def" in statement[:2]:
            numbers["variable"] = {}
        tokens = list(statement)
        for index, role in _chosen_names(statement, defined):
            seen = numbers[role]
            tokens[index] = f"{role} {seen.setdefault(statement[index], len(seen))}"
        renamed.append(tuple(tokens))
    return renamed


def _chosen_names(statement: Statement, defined: Collection[str]) -> Iterator[tuple[int, str]]:
    """The index and the role of each. A call of `max` or of `.append` says what the code does, and stays."""
    padded = ("", *statement, "")
    depth = 0
    for index, token in enumerate(statement):
        before, after = padded[index], padded[index + 2]
        if token in _OPENING:
            depth += 1
        elif token in _CLOSING:
            depth -= 1
        elif not token.isidentifier() or keyword.iskeyword(token):
            continue
        elif before in ("def", "class") or (after == "(" and token in defined):
            yield index, "defined"
        elif after == "(" and (before == "." or token in _PYTHONS_OWN):
            continue
        elif before == ".":
            yield index, "attribute"
        elif after == "=" and depth > 0 and "def" not in statement[:2]:
            yield index, "argument"
        else:
            yield index, "variable"


def _lines(source: str) -> Iterator[_Line]:
    """Logical lines: one goes on for as long as a bracket is open."""
    line, depth = _Line(0, []), 0
    for match in _TOKEN.finditer(source):
        token = match[0]
        if match.lastgroup == "indent" and depth == 0:
            if line.tokens:
                yield line
            line = _Line(len(token.expandtabs()) - 1, [])
        elif match.lastgroup == "string":
            line.tokens.append(_plain_string(token))
        elif match.lastgroup is None:
            if token in _OPENING:
                depth += 1
            elif token in _CLOSING:
                depth = max(depth - 1, 0)
                if line.tokens[-1:] == [","]:
                    line.tokens.pop()
            line.tokens.append(token)
    if line.tokens:
        yield line


def _plain_string(token: str) -> str:
    """The same for any style of quotes. The fields of an f-string hold names, so they are emptied."""
    quoted = token.lstrip("rbfuRBFU")
    text = re.sub(r"""\\?['"]""", "", quoted)
    if "f" in token.removesuffix(quoted).lower():
        text = _FIELD.sub("{}", text)
    return f'"{text}'


def _split(tokens: Sequence[str]) -> list[Statement]:
    """`if a: b; c` gives the same as it would on three lines."""
    parts: list[list[str]] = [[]]
    opens_block = tokens[0] in _BLOCKS
    depth = 0
    for token in tokens:
        if token in _OPENING:
            depth += 1
        elif token in _CLOSING:
            depth -= 1
        if depth == 0 and (token == ";" or (token == ":" and opens_block and len(parts) == 1)):
            parts.append([])
        else:
            parts[-1].append(token)
    found = [_unwrapped(_joined(part)) for part in parts if part]
    if opens_block and len(found) > 1:
        found.append(_END_OF_BLOCK)
    return found


def _joined(tokens: Sequence[str]) -> list[str]:
    """Strings that stand side by side are one string."""
    joined: list[str] = []
    for is_string, run in groupby(tokens, key=lambda token: token.startswith('"')):
        if is_string:
            joined.append('"' + "".join(token[1:] for token in run))
        else:
            joined += run
    return joined


def _unwrapped(tokens: Sequence[str]) -> Statement:
    """Without brackets around a whole target, value or condition, which formatters add and remove."""
    if tokens[0] == "class" and list(tokens[2:]) == ["(", ")"]:
        return tuple(tokens[:2])
    padded = ("", *tokens, "")
    opened: list[int] = []
    needless: set[int] = set()
    for index, token in enumerate(padded):
        if token == "(":
            opened.append(index)
        elif token == ")" and opened:
            start = opened.pop()
            before, after = padded[start - 1], padded[index + 1]
            if (before in _BEFORE_A_WHOLE and after in _AFTER_A_WHOLE) or (before, after) == ("for", "in"):
                needless.update((start, index))
    return tuple(token for index, token in enumerate(tokens, 1) if index not in needless)
