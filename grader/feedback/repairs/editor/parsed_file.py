"""A student's file as text and as parso's tree, and edits to it that leave every other byte alone."""

import io
import re
import tokenize
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Any

import parso

from .protocol import Edit, Splice

Node = Any  # of parso's tree, where only the `type` tells which attributes there are

LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
MATCH_HEADER = re.compile(r"^([ \t]*)((?:match|case)\b[ (\[][^\r\n=]*?)(:[ \t]*(?:#.*)?\r?)$", re.MULTILINE)
MAX_QUOTED = 50
GRAMMAR = "3.13"  # parso would take that of the running Python, which may be newer than any that it has


@dataclass(frozen=True, order=True)
class Cut:
    """`text` takes the place of `[start:end]` in the decoded file."""

    start: int
    end: int
    text: str = ""


class ParsedFile:
    def __init__(self, name: str, content: bytes) -> None:
        """Raises `SyntaxError` or `ValueError` if Python could not decode it either."""
        self.name = name
        encoding, _ = tokenize.detect_encoding(io.BytesIO(content.replace(b"\r", b"\n", 2)).readline)
        self._mark = 3 if encoding == "utf-8-sig" else 0  # the length of a byte order mark
        self._encoding = encoding.removesuffix("-sig")
        self.text = content.decode(encoding)
        self.lines: list[str] = LINE.findall(self.text)
        self._starts = list(accumulate(map(len, self.lines), initial=0))
        ending = re.search(r"\r\n|\r|\n", self.text)
        self.newline = ending[0] if ending else "\n"

    @cached_property
    def tree(self) -> Node:
        # parso does not know `match`, so it is shown an `if` of the same length in place of each header.
        text = MATCH_HEADER.sub(
            lambda header: header[1] + "if 1".ljust(len(header[2])) + header[3], self.text
        )
        # Without a line end, the last statement would have another shape in the tree.
        text += "" if text.endswith(("\n", "\r")) else "\n"
        return parso.parse(text, version=GRAMMAR)  # type: ignore[no-untyped-call]

    @cached_property
    def _nodes(self) -> list[Node]:
        return list(walk(self.tree))

    def nodes(self, *types: str) -> list[Node]:
        return [node for node in self._nodes if node.type in types]

    def names(self, value: str) -> list[Node]:
        return [name for name in self.nodes("name") if name.value == value]

    def functions(self, name: str) -> list[Node]:
        return [function for function in self.nodes("funcdef") if function.name.value == name]

    @cached_property
    def statements(self) -> list[Node]:
        """Those that hold no other statement."""
        return [each for line in self.nodes("simple_stmt") for each in parts_of(line)]

    def statements_at(self, line: int) -> list[Node]:
        return [each for each in self.statements if each.start_pos[0] <= line <= each.end_pos[0]]

    def line_start(self, line: int) -> int:
        return self._starts[min(line, len(self._starts)) - 1]

    def start(self, node: Node) -> int:
        line, column = node.start_pos
        return self.line_start(line) + int(column)

    def end(self, node: Node) -> int:
        line, column = node.end_pos
        return self.line_start(line) + int(column)

    def code(self, node: Node) -> str:
        return self.text[self.start(node) : self.end(node)]

    @cached_property
    def indent(self) -> str:
        """One level of the file's own indentation."""
        first = re.search(r":[ \t]*[\r\n]+([ \t]+)\S", self.text)
        return first[1] if first else "    "

    def replace(self, node: Node, text: str) -> Cut:
        return Cut(self.start(node), self.end(node), text)

    def before(self, node: Node, text: str) -> Cut:
        return Cut(self.start(node), self.start(node), text)

    def after(self, node: Node, text: str) -> Cut:
        return Cut(self.end(node), self.end(node), text)

    def remove(self, statements: list[Node]) -> list[Cut]:
        """Each goes with its lines, unless it shares them or its block would be left empty."""
        cuts = []
        for statement in statements:
            line = statement.parent
            block = line.parent
            alone = len(parts_of(line)) == 1 and block.type in ("suite", "file_input")
            others = [each for each in body_of(block) if each not in statements]
            if alone and (others or block.type == "file_input" or statement is not body_of(block)[0]):
                cuts.append(Cut(self.line_start(line.start_pos[0]), self.end(line)))
            else:
                cuts.append(self.replace(statement, "pass"))
        return cuts

    def edit(self, kind: str, sentence: str, cuts: Iterable[Cut]) -> Edit:
        splices = (
            Splice(self._in_bytes(cut.start), self._in_bytes(cut.end), self._encoded(cut.text))
            for cut in sorted(set(cuts))
        )
        return Edit(kind, sentence, self.name, tuple(splices))

    def _in_bytes(self, position: int) -> int:
        return self._mark + len(self.text[:position].encode(self._encoding))

    def _encoded(self, text: str) -> str:
        """What the encoding lacks can only be text for a string literal, where an escape will do."""
        return text.encode(self._encoding, "backslashreplace").decode("latin-1")


def walk(node: Node) -> Iterator[Node]:
    pending = [node]
    while pending:
        node = pending.pop()
        yield node
        pending.extend(reversed(getattr(node, "children", ())))


def parts_of(line: Node) -> list[Node]:
    """The statements of a `simple_stmt`, which semicolons separate."""
    return [each for each in line.children if each.type != "newline" and each != ";"]


def body_of(block: Node) -> list[Node]:
    """The statements of a suite or a module, or those after a colon on its own line."""
    statements = []
    for each in [block] if block.type == "simple_stmt" else block.children:
        if each.type == "simple_stmt":
            statements += parts_of(each)
        elif each.type not in ("newline", "endmarker"):
            statements.append(each)
    return statements


def callee(node: Node) -> str:
    """`a.b` for the call `a.b(...)`, and nothing for what is no call."""
    if node.type not in ("atom_expr", "power") or node.children[-1].type != "trailer":
        return ""
    if node.children[-1].children[0] != "(":
        return ""
    return "".join(each.get_code(include_prefix=False) for each in node.children[:-1])


def arguments(call: Node) -> list[Node]:
    inside = call.children[-1].children[1:-1]
    if inside and inside[0].type == "arglist":
        return [each for each in inside[0].children if each != ","]
    return list(inside)


def is_attribute(name: Node) -> bool:
    return bool(name.parent.type == "trailer" and name.parent.children[0] == ".")


def is_keyword(statement: Node, word: str) -> bool:
    """Whether the statement begins with this keyword."""
    first = statement.get_first_leaf()
    return bool(first.type == "keyword" and first.value == word)


def quoted(code: str) -> str:
    """For a sentence."""
    code = " ".join(code.split())
    return f"`{code}`" if len(code) <= MAX_QUOTED else f"`{code[: MAX_QUOTED - 3]}...`"
