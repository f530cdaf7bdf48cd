"""A program -> copies of it that each have one small change."""

import ast
import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import libcst as cst

from grader.authoring.audit.operators import changes_to
from grader.judge.matchers.align import common_ends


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
