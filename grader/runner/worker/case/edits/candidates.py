"""Small edits of logic. Each is made from the program's own names and constants, and from nothing else."""

from __future__ import annotations

import ast
import re
from collections.abc import Collection, Iterator
from itertools import accumulate, combinations, pairwise
from typing import Any, NamedTuple

Function = ast.FunctionDef | ast.AsyncFunctionDef
Loop = ast.For | ast.While
ORDERINGS = {"<": "<= > >= == !=", "<=": "< == >= > !=", ">": ">= != < <= ==", ">=": "> == <= < !="}
OPERATORS = {
    **{old: new.split() for old, new in ORDERINGS.items()},
    "==": ["!=", "<=", ">=", "<", ">", "in"],
    "!=": ["==", "<", ">"],
    "in": ["not in", "=="],
    "not in": ["in"],
    "is": ["==", "is not"],
    "is not": ["!=", "is"],
    "+": ["-", "*"],
    "-": ["+"],
    "*": ["+", "**", "//"],
    "/": ["//", "*"],
    "//": ["/", "%"],
    "%": ["//"],
    "+=": ["-=", "="],
    "-=": ["+="],
    "*=": ["+="],
    "=": ["+="],
    "and": ["or"],
    "or": ["and"],
}
PAIRS = (
    "all any, min max, append extend, pop remove, upper lower, keys values, find rfind, floor ceil, int float"
)
OPPOSITES = {a: b for pair in PAIRS.split(", ") for a, b in (pair.split(), pair.split()[::-1])}
MOST_NAMES = 12

# Of two edits that do as well, the one with the lower rank is the likelier to be what was meant.
RARE, OPERATOR, BOUND, OTHER_OPERATOR, NAME, VALUE, GUARD = range(7)


class Candidate(NamedTuple):
    rank: int
    line: int
    start: int  # `text` takes the place of these characters
    end: int
    text: str


class Source:
    def __init__(self, text: str) -> None:
        self.text, self.tree = text, ast.parse(text)
        self.lines = text.split("\n")
        self._starts = [0, *accumulate(len(line) + 1 for line in self.lines)]

    def line_start(self, line: int) -> int:
        return min(self._starts[line - 1], len(self.text))

    def start(self, node: Any) -> int:
        return self._at(node.lineno, node.col_offset)

    def end(self, node: Any) -> int:
        return self._at(node.end_lineno, node.end_col_offset)

    def _at(self, line: int, column: int) -> int:
        """The parser counts columns in bytes."""
        return self._starts[line - 1] + len(self.lines[line - 1].encode()[:column].decode(errors="ignore"))

    def code(self, node: Any) -> str:
        return self.text[self.start(node) : self.end(node)]

    def indent(self, node: Any) -> str | None:
        """None unless the statement begins its line."""
        before = self.text[self.line_start(node.lineno) : self.start(node)]
        return None if before.strip() else before

    def replace(self, rank: int, node: Any, text: str) -> Candidate:
        return Candidate(rank, node.lineno, self.start(node), self.end(node), text)

    def swap(self, rank: int, first: Any, second: Any) -> Candidate:
        between = self.text[self.end(first) : self.start(second)]
        text = self.code(second) + between + self.code(first)
        return Candidate(rank, first.lineno, self.start(first), self.end(second), text)


def candidates(source: Source, lines: Collection[int]) -> list[Candidate]:
    """For those lines, the likeliest first."""
    scopes: list[Any] = [source.tree, *(each for each in ast.walk(source.tree) if isinstance(each, Function))]
    found: dict[tuple[int, int, str], Candidate] = {}
    for each in sorted(each for scope in scopes for each in _Scope(source, scope, lines).edits()):
        if source.text[each.start : each.end] != each.text:
            found.setdefault((each.start, each.end, each.text), each)
    return list(found.values())


class _Scope:
    """A function, or the top level of the file."""

    def __init__(self, source: Source, node: Any, lines: Collection[int]) -> None:
        self._source, self._node, self._lines = source, node, lines
        self._parents: dict[Any, Any] = {}
        self._nodes: list[Any] = list(node.body)
        for each in self._nodes:
            is_data = isinstance(node, ast.Module) and _is_table(each)  # to edit that changes the question
            if not is_data and not isinstance(each, Function | ast.ClassDef | ast.JoinedStr):
                for child in ast.iter_child_nodes(each):
                    self._parents[child] = each
                    self._nodes.append(child)
        arguments = [*node.args.posonlyargs, *node.args.args] if isinstance(node, Function) else []
        self._parameters = [each.arg for each in arguments if each.arg != "self"]
        assigned = [each.id for each in self._of(ast.Name) if isinstance(each.ctx, ast.Store)]
        self._variables = list(dict.fromkeys([*self._parameters, *assigned]))[:MOST_NAMES]

    def _of(self, kind: Any) -> list[Any]:
        return [each for each in self._nodes if isinstance(each, kind)]

    def _ran(self, node: Any) -> bool:
        while not isinstance(node, ast.stmt):
            node = self._parents[node]
        return node.lineno in self._lines

    def edits(self) -> Iterator[Candidate]:
        if not any(map(self._ran, self._node.body)):
            return
        for node in self._of(ast.expr | ast.stmt):
            if self._ran(node):
                yield from self._operators(node)
                yield from self._bounds(node)
                yield from self._names(node)
                yield from self._conditions(node)
                yield from self._returns(node)
        yield from self._constants()
        for block in self._blocks():
            yield from self._indentation(block)
        if isinstance(self._node, Function):
            yield from self._missing_returns()

    def _operators(self, node: Any) -> Iterator[Candidate]:
        match node:
            case ast.Compare(left=left, comparators=rest):
                operands = [left, *rest]
            case ast.BinOp(left=left, right=right) | ast.AugAssign(target=left, value=right):
                operands = [left, right]
            case ast.Assign(targets=[left], value=right):
                operands = [left, right]
            case ast.BoolOp(values=values):
                operands = values
            case ast.Break() | ast.Continue():
                yield self._source.replace(
                    OPERATOR, node, "continue" if isinstance(node, ast.Break) else "break"
                )
                return
            case _:
                return
        for left, right in pairwise(operands):
            start = self._source.end(left)
            found = re.search(
                r"not in|is not|[a-z]+|[-+*/%<>=!]+", self._source.text[start : self._source.start(right)]
            )
            for number, new in enumerate(OPERATORS.get(found[0], ()) if found else ()):
                assert found
                is_likely = isinstance(node, ast.Compare | ast.BoolOp) and number < 2
                text = f" {new} " if new[0].isalpha() and not found[0][0].isalpha() else new
                first, last = start + found.start(), start + found.end()
                first -= text[0] == " " == self._source.text[first - 1]
                last += text[-1] == " " == self._source.text[last]
                line = left.end_lineno or left.lineno
                yield Candidate(OPERATOR if is_likely else OTHER_OPERATOR, line, first, last, text)
        if isinstance(node, ast.BinOp) and not isinstance(node.op, ast.Mult):
            yield self._source.swap(OTHER_OPERATOR, node.left, node.right)
        if isinstance(node, ast.BinOp | ast.AugAssign) and isinstance(node.op, ast.Add):
            item = operands[1]
            if isinstance(item, ast.Name | ast.Subscript | ast.Call):  # one item, where a sequence is needed
                for form in ("({},)", "[{}]"):
                    yield self._source.replace(NAME, item, form.format(self._source.code(item)))

    def _bounds(self, node: Any) -> Iterator[Candidate]:
        source, parent = self._source, self._parents.get(node)
        if isinstance(node, ast.Constant) and type(node.value) is int:
            is_negated = isinstance(parent, ast.UnaryOp) and isinstance(parent.op, ast.USub)
            whole, value = (parent, -node.value) if is_negated else (node, node.value)
            if not (isinstance(parent, ast.BinOp) and _is_plus_one(parent)):
                yield from (source.replace(BOUND, whole, str(value + step)) for step in (1, -1))
        elif _is_plus_one(node):
            yield source.replace(BOUND, node, _bracketed(source, node.left))
        elif isinstance(node, ast.Name | ast.Call | ast.BinOp | ast.Attribute) and _is_bound(node, parent):
            rank = VALUE if isinstance(parent, ast.Compare) else BOUND
            yield from (source.replace(rank, node, f"{source.code(node)} {sign} 1") for sign in "+-")

    def _names(self, node: Any) -> Iterator[Candidate]:
        source, parent = self._source, self._parents.get(node)
        is_called = isinstance(parent, ast.Call) and parent.func is node
        if isinstance(node, ast.Name) and is_called:
            if node.id in OPPOSITES:
                yield source.replace(RARE, node, OPPOSITES[node.id])
            own = [each.name for each in source.tree.body if isinstance(each, Function)][:MOST_NAMES]
            yield from (source.replace(NAME, node, name) for name in own if node.id in own)
        elif isinstance(node, ast.Name) and node.id != "self":
            if isinstance(node.ctx, ast.Load) or isinstance(parent, ast.Assign | ast.AugAssign):
                yield from (source.replace(NAME, node, name) for name in self._variables)
        elif isinstance(node, ast.Attribute):
            holder = source.code(node.value)
            if is_called and node.attr in OPPOSITES:
                yield source.replace(RARE, node, f"{holder}.{OPPOSITES[node.attr]}")
            elif not is_called:
                others = [each.attr for each in self._of(ast.Attribute) if source.code(each.value) == holder]
                yield from (source.replace(NAME, node, f"{holder}.{each}") for each in others[:MOST_NAMES])
        if isinstance(node, ast.Call | ast.Tuple):
            items = node.args if isinstance(node, ast.Call) else node.elts
            if len(items) <= 4:
                yield from (source.swap(OTHER_OPERATOR, *pair) for pair in pairwise(items))
        elif isinstance(node, ast.Subscript) and isinstance(node.value, ast.Subscript):
            yield source.swap(OTHER_OPERATOR, node.value.slice, node.slice)

    def _conditions(self, node: Any) -> Iterator[Candidate]:
        source = self._source
        match node:
            case ast.Compare(left=left, ops=[ast.Eq() | ast.Is() | ast.NotEq() as op], comparators=[right]):
                if _is_empty(right):  # of which there is more than one kind
                    sign = "!=" if isinstance(op, ast.NotEq) else "=="
                    yield source.replace(OPERATOR, node, f"len({source.code(left)}) {sign} 0")
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                yield source.replace(OTHER_OPERATOR, node, _bracketed(source, operand))
            case ast.If(test=ast.Name() | ast.Call() | ast.Attribute() | ast.Subscript() as test):
                yield source.replace(OTHER_OPERATOR, test, f"not {source.code(test)}")
            case ast.Constant(value=bool() as value):
                yield source.replace(OTHER_OPERATOR, node, str(not value))

    def _constants(self) -> Iterator[Candidate]:
        """Two that have changed places, wherever each stands in one function."""
        source = self._source
        constants = [
            each for each in self._of(ast.Constant) if type(each.value) in (int, str) and self._ran(each)
        ]
        constants = sorted((each for each in constants if len(source.code(each)) <= 8), key=source.start)
        for first, second in combinations(constants[:40], 2):
            is_alike = type(first.value) is type(second.value) and first.value != second.value
            is_plain = {first.value, second.value} <= {0, 1, 2}
            if is_alike and second.lineno - first.lineno <= (0 if is_plain else 4):
                yield source.swap(OTHER_OPERATOR if is_plain else BOUND, first, second)

    def _values(self) -> list[str]:
        lengths = [f"len({name})" for name in self._parameters]
        return [*lengths, *reversed(self._variables), "False", "True", "0"]

    def _returns(self, node: Any) -> Iterator[Candidate]:
        source = self._source
        if not isinstance(self._node, Function):
            return
        if isinstance(node, ast.Expr) and not isinstance(node.value, ast.Constant):
            yield source.replace(NAME, node, f"return {source.code(node)}")
        elif isinstance(node, ast.Return) and (node.value is None or isinstance(node.value, ast.Constant)):
            yield from (source.replace(VALUE, node, f"return {value}") for value in self._values())
        elif isinstance(node, ast.Return) and isinstance(node.value, ast.Name | ast.BinOp | ast.UnaryOp):
            yield from (source.replace(VALUE, node, f"return len({name})") for name in self._parameters)

    def _missing_returns(self) -> Iterator[Candidate]:
        """At the end of the function, or at its start for an argument that is empty."""
        source = self._source
        body = [each for each in self._node.body if not _is_docstring(each)]
        if not body or (indent := source.indent(body[0])) is None:
            return
        step = indent[len(source.indent(self._node) or "") :]
        if not isinstance(body[-1], ast.Return | ast.Raise):
            line = body[-1].end_lineno
            end = source.line_start(line) + len(source.lines[line - 1])
            for number, value in enumerate(self._values()):
                rank = BOUND if number < len(self._parameters) else NAME
                yield Candidate(rank, line, end, end, f"\n{indent}return {value}")
        if len(body) == 1 and not isinstance(body[0], ast.If | Loop):
            return  # that would be to write the function
        start = source.line_start(body[0].lineno)
        for name in self._parameters:
            for value in ("0", "[]", "False", "True", "None", "''", "()"):
                text = f"{indent}if not {name}:\n{indent}{step}return {value}\n"
                yield Candidate(GUARD, body[0].lineno, start, start, text)

    def _blocks(self) -> Iterator[list[Any]]:
        yield self._node.body
        for node in self._of(ast.If | Loop | ast.With | ast.Try):
            yield from filter(None, (node.body, getattr(node, "orelse", None)))

    def _indentation(self, block: list[Any]) -> Iterator[Candidate]:
        source = self._source
        for position, node in enumerate(block):
            if not isinstance(node, ast.If | Loop) or (outer := source.indent(node)) is None:
                continue
            inner = getattr(node, "orelse", None) or node.body
            if position + 1 < len(block) and self._ran(node) and (deeper := source.indent(inner[-1])):
                yield from self._moved(block[position + 1], deeper)
            while self._ran(inner[-1]):  # out of as many blocks as it is the last statement of
                last = inner[-1]
                if len(inner) > 1:
                    yield from self._moved(last, outer)
                if not isinstance(last, ast.If):
                    break
                last = self._last_branch(last)
                if last.orelse and isinstance(node, Loop) and self._ran(last.orelse[0]):
                    yield from self._after_the_loop(last, outer)
                inner = last.orelse or last.body

    def _last_branch(self, node: ast.If) -> ast.If:
        match node.orelse:
            case [ast.If() as branch] if self._source.code(branch).startswith("elif"):
                return self._last_branch(branch)
        return node

    def _moved(self, node: Any, indent: str) -> Iterator[Candidate]:
        source = self._source
        if (old := source.indent(node)) is not None:
            start = source.line_start(node.lineno)
            lines = source.text[start : source.end(node)].split("\n")
            text = "\n".join(indent + line[len(old) :] if line.startswith(old) else line for line in lines)
            yield Candidate(OPERATOR, node.lineno, start, source.end(node), text)

    def _after_the_loop(self, test: Any, indent: str) -> Iterator[Candidate]:
        """An `else: return` that gives up at the first item."""
        source, last = self._source, test.orelse[-1]
        if len(test.orelse) == 1 and isinstance(last, ast.Return):
            before = test.body[-1].end_lineno
            start = source.line_start(before) + len(source.lines[before - 1])
            yield Candidate(OPERATOR, last.lineno, start, source.end(last), f"\n{indent}{source.code(last)}")


def _is_plus_one(node: Any) -> bool:
    match node:
        case ast.BinOp(op=ast.Add() | ast.Sub(), right=ast.Constant(value=1)):
            return True
    return False


def _is_bound(node: Any, parent: Any) -> bool:
    if not isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
        return False
    if isinstance(parent, ast.Call):
        return getattr(parent.func, "id", "") == "range" and parent.func is not node
    is_index = isinstance(parent, ast.Subscript) and parent.slice is node
    return is_index or isinstance(parent, ast.Slice | ast.Compare | ast.Return | ast.Assign)


def _is_table(node: Any) -> bool:
    return isinstance(node, ast.Tuple | ast.List) and any(
        isinstance(row, ast.Tuple | ast.List) for row in node.elts
    )


def _is_empty(node: Any) -> bool:
    is_display = isinstance(node, ast.List | ast.Tuple) and not node.elts
    return is_display or (isinstance(node, ast.Constant) and node.value in (None, ""))


def _is_docstring(node: Any) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _bracketed(source: Source, node: Any) -> str:
    is_loose = isinstance(node, ast.BoolOp | ast.IfExp | ast.Lambda)
    return f"({source.code(node)})" if is_loose else source.code(node)
