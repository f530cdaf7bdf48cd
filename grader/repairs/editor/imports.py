"""Imports that fail, and imports that were forgotten."""

import sys
from collections.abc import Iterator

from .records import Clue, Edit
from .source import Cut, Node, Source, body_of, is_attribute, quoted
from .spelling import nearest

HOMES = {
    "collections": "Counter OrderedDict defaultdict deque namedtuple",
    "copy": "deepcopy",
    "dataclasses": "dataclass",
    "fractions": "Fraction",
    "functools": "lru_cache reduce",
    "itertools": "chain combinations permutations",
    "math": "ceil floor sqrt",
    "random": "randint randrange",
    "typing": "Any Dict List Optional Set Tuple",
}


def bad_import(source: Source, clue: Clue) -> Iterator[Edit]:
    for statement in source.statements_at(clue.places[-1].line):
        if statement.type not in ("import_name", "import_from"):
            continue
        written = [name for name in source.names(clue.name) if _is_within(name, statement)]
        if written and not _is_used(source, written[0]) and (cut := _without(source, written[0])):
            yield source.edit("needless-import", f"Do not import `{clue.name}`, which is never used.", [cut])
            continue
        if _is_needless(source, statement):
            sentence = f"Remove {quoted(source.code(statement))}, which fails."
            yield source.edit("needless-import", sentence, source.remove([statement]))
        for module in nearest(clue.name, sys.stdlib_module_names, most=1):
            cuts = [source.replace(name, module) for name in source.names(clue.name)]
            yield source.edit("misspelt-name", f"Write `{module}` for `{clue.name}`.", cuts)


def forgotten_import(source: Source, clue: Clue) -> Iterator[Edit]:
    uses = [name for name in source.names(clue.name) if not is_attribute(name)]
    if not clue.places or not uses:
        return
    homes = [module for module, names in HOMES.items() if clue.name in names.split()]
    if homes:
        statement = f"from {homes[0]} import {clue.name}"
    elif clue.name in sys.stdlib_module_names and uses[0].get_next_leaf() == ".":
        statement = f"import {clue.name}"
    elif clue.name == "np":
        statement = "import numpy as np"
    else:
        return
    first = next(each for each in body_of(source.tree) if not _must_stay_first(source, each))
    start = source.line_start(first.start_pos[0])
    yield source.edit(
        "missing-import", f"Add `{statement}`.", [Cut(start, start, statement + source.newline)]
    )


def _must_stay_first(source: Source, statement: Node) -> bool:
    return statement.type == "string" or source.code(statement).startswith("from __future__")


def _is_within(name: Node, statement: Node) -> bool:
    return bool(statement.start_pos <= name.start_pos < statement.end_pos)


def _is_used(source: Source, name: Node) -> bool:
    return len(source.names(name.value)) > 1


def _is_needless(source: Source, statement: Node) -> bool:
    """Whether what it imports is unused, or defined in the file anyway, as when a module imports itself."""
    for imported in statement.get_defined_names():
        others = [name for name in source.names(imported.value) if not _is_within(name, statement)]
        if others and not any(name.is_definition() for name in others):
            return False
    return True


def _without(source: Source, name: Node) -> Cut | None:
    """Takes one name out of several, with its comma."""
    if name.parent.type not in ("dotted_as_names", "import_as_names"):
        return None
    siblings = [each for each in name.parent.children if each != ","]
    position = siblings.index(name)
    if position:
        return Cut(source.end(siblings[position - 1]), source.end(name))
    return Cut(source.start(name), source.start(siblings[1])) if siblings[1:] else None
