"""A program -> copies of it that each have one small change.

The changes are mutmut's, and some slips of students that it lacks.
"""

import ast
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import libcst as cst
from mutmut.mutation.mutators import mutation_operators

from grader.judge.comparison.alignment import common_ends


@dataclass(frozen=True)
class Mutant:
    source: bytes
    line: int  # the first that differs
    before: tuple[str, ...]  # the lines that differ, as they were
    after: tuple[str, ...]


def mutants_of(source: bytes) -> list[Mutant]:
    """Every mutant that compiles, once each, in the order of their lines."""
    seen = {_meaning(source), None}
    mutants = []
    for mutant in _mutate(source):
        if (meaning := _meaning(mutant.source)) not in seen:
            seen.add(meaning)
            mutants.append(mutant)
    return sorted(mutants, key=lambda mutant: mutant.line)


def _mutate(source: bytes) -> Iterator[Mutant]:
    module = cst.parse_module(source)
    before = module.code.splitlines()
    for variant in _variants(module):
        code = cst.ensure_type(variant, cst.Module).code
        after = code.splitlines()
        start, common_end = common_ends(before, after)
        old = tuple(before[start : len(before) - common_end])
        new = tuple(after[start : len(after) - common_end])
        yield Mutant(code.encode(module.encoding, "backslashreplace"), start + 1, old, new)


def _variants(node: cst.CSTNode) -> Iterator[object]:
    """The node with one change, to itself or inside it. Docstrings and annotations are left alone."""
    is_docstring = isinstance(node, cst.Expr) and isinstance(node.value, cst.BaseString)
    if is_docstring or isinstance(node, cst.Annotation):
        return
    yield from changes_to(node)
    for child in node.children:
        for variant in _variants(child):
            with suppress(cst.CSTValidationError):  # the change does not fit its place
                yield node.visit(_Swap(node, child, variant))


class _Swap(cst.CSTTransformer):
    """Replaces one child of a node. `deep_replace` would copy the whole program for each mutant."""

    def __init__(self, parent: cst.CSTNode, old: cst.CSTNode, new: object) -> None:
        self._parent, self._old, self._new = parent, old, new

    def on_visit(self, node: cst.CSTNode) -> bool:
        return node is self._parent

    def on_leave(self, original_node: Any, updated_node: Any) -> Any:
        return self._new if original_node is self._old else updated_node


def _meaning(source: bytes) -> str | None:
    """The same for two programs that differ only in layout; None for one that does not compile."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            tree = ast.parse(source)
            compile(tree, "mutant", "exec")
        except SyntaxError:
            return None
    return ast.dump(tree)


Operator = Callable[[Any], Iterable[cst.CSTNode]]

OPPOSITES = {"all": "any", "any": "all", "min": "max", "max": "min"}
LONGEST_SET = 5  # a string up to this long may well be a set of characters, as in `digit in "13"`


def changes_to(node: cst.CSTNode) -> Iterator[cst.CSTNode]:
    for kind, operator in _OPERATORS:
        if isinstance(node, kind):
            yield from operator(node)


def _one_less(node: cst.Integer) -> Iterator[cst.CSTNode]:
    value = node.evaluated_value - 1
    yield node.with_changes(value=str(value)) if value >= 0 else cst.parse_expression("(-1)")


def _forgotten_statement(node: cst.BaseSmallStatement) -> Iterator[cst.CSTNode]:
    yield cst.Pass()


def _forgotten_test(node: cst.If | cst.CompIf) -> Iterator[cst.CSTNode]:
    for constant in ("True", "False"):
        yield node.with_changes(test=cst.Name(constant, node.test.lpar, node.test.rpar))


def _forgotten_operand(node: cst.BooleanOperation) -> Iterator[cst.CSTNode]:
    for operand in (node.left, node.right):
        yield operand.with_changes(lpar=[*node.lpar, *operand.lpar], rpar=[*operand.rpar, *node.rpar])


def _forgotten_element(node: cst.List | cst.Tuple | cst.Set) -> Iterator[cst.CSTNode]:
    if len(node.elements) < 2:
        return
    for index in range(len(node.elements)):
        yield node.with_changes(elements=[*node.elements[:index], *node.elements[index + 1 :]])


def _forgotten_character(node: cst.SimpleString) -> Iterator[cst.CSTNode]:
    """Each of a short string; the last of a longer one, which is often a full stop or a plural."""
    text = node.evaluated_value
    for index in range(len(text)) if len(text) <= LONGEST_SET else [len(text) - 1]:
        yield node.with_changes(value=repr(text[:index] + text[index + 1 :]))  # type: ignore[operator]


def _looser_equality(node: cst.ComparisonTarget) -> Iterator[cst.CSTNode]:
    if isinstance(node.operator, cst.Equal):
        yield from (node.with_changes(operator=each()) for each in (cst.LessThanEqual, cst.GreaterThanEqual))
    elif isinstance(node.operator, cst.NotEqual):
        yield from (node.with_changes(operator=each()) for each in (cst.LessThan, cst.GreaterThan))


def _opposite_function(node: cst.Call) -> Iterator[cst.CSTNode]:
    if isinstance(node.func, cst.Name) and node.func.value in OPPOSITES:
        yield node.with_changes(func=cst.Name(OPPOSITES[node.func.value]))


_OPERATORS: list[tuple[Any, Operator]] = [
    *((kind, operator) for kind, _, operator in mutation_operators),
    (cst.Integer, _one_less),
    (
        cst.Expr | cst.AugAssign | cst.Raise | cst.Return | cst.Del | cst.Break | cst.Continue,
        _forgotten_statement,
    ),
    (cst.If | cst.CompIf, _forgotten_test),
    (cst.BooleanOperation, _forgotten_operand),
    (cst.List | cst.Tuple | cst.Set, _forgotten_element),
    (cst.SimpleString, _forgotten_character),
    (cst.ComparisonTarget, _looser_equality),
    (cst.Call, _opposite_function),
]
