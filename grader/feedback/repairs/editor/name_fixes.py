"""Names that are misspelt, forgotten or shadowed: variables, attributes, `self` and imports."""

import builtins
import importlib
import sys
from collections.abc import Iterator
from functools import cache

from .parsed_file import Cut, Node, ParsedFile, body_of, is_attribute, quoted
from .protocol import Clue, Edit
from .spelling import nearest

# Their attributes can be listed without any effect.
PLAIN_MODULES = (
    "collections copy csv functools heapq itertools json math os random re string sys time".split()
)

FILLING = ("append", "extend", "insert", "add", "update")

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


def unknown_name(source: ParsedFile, clue: Clue) -> Iterator[Edit]:
    if not clue.places:  # the case itself asked for it
        for theirs in nearest(clue.name, _top_level_names(source)):
            yield rename(source, theirs, clue.name)
        return
    uses = [name for name in source.names(clue.name) if is_variable(name) and not _binds(name)]
    uses = [use for use in uses if clue.name not in _visible(source, scope_of(use))]
    failing = [use for use in uses if use.line == clue.places[-1].line]
    if not failing:
        return
    if clue.name == "self":
        yield from _first_parameters(source, uses)
    if in_methods := [use for use in uses if _is_member(use)]:
        sentence = f"Write `self.{clue.name}` for `{clue.name}`."
        yield source.edit("missing-self", sentence, [source.before(use, "self.") for use in in_methods])
    scope = scope_of(failing[0])
    known = _visible(source, scope) | set(dir(builtins))
    for meant in dict.fromkeys((*_left_unused(source, scope, clue.name), *nearest(clue.name, known))):
        reached = [
            use for use in uses if hasattr(builtins, meant) or meant in _visible(source, scope_of(use))
        ]
        yield _respell(source, reached, meant)


def square_brackets(source: ParsedFile, clue: Clue) -> Iterator[Edit]:
    """Wherever the name of a function, or of a list's or a string's method, is indexed."""
    functions = {
        *dir(list),
        *dir(str),
        "len",
        "print",
        "range",
        *(f.name.value for f in source.nodes("funcdef")),
    }
    variables = {
        name.value for name in source.nodes("name") if _binds(name) and name.parent.type != "funcdef"
    }
    cuts = []
    for trailer in source.nodes("trailer"):
        if trailer.children[0] == "[" and trailer.get_previous_leaf().value in functions - variables:
            cuts += [source.replace(trailer.children[0], "("), source.replace(trailer.children[-1], ")")]
    if cuts:
        yield source.edit("square-brackets", "Call a function with `(...)`, not `[...]`.", cuts)


def unknown_attribute(source: ParsedFile, clue: Clue) -> Iterator[Edit]:
    name = clue.name
    if name.startswith(f"_{clue.owner}__"):  # as Python spells a private name
        name = name.removeprefix(f"_{clue.owner}")
    members = _members(source.tree)
    if not clue.places:
        for theirs in nearest(name, members):
            yield rename(source, theirs, name)
        return
    uses = [each for each in source.names(name) if is_attribute(each) and not each.is_definition()]
    if name in members:  # it is right elsewhere
        uses = [use for use in uses if use.line == clue.places[-1].line]
    if uses:
        for meant in nearest(name, _attributes_of(clue.owner) or members):
            yield _respell(source, uses, meant)


def wrong_class(source: ParsedFile, clue: Clue) -> Iterator[Edit]:
    if clue.text in _top_level_names(source) and not source.names(clue.name):
        yield rename(source, clue.text, clue.name)


def no_self(source: ParsedFile, clue: Clue) -> Iterator[Edit]:
    cuts = []
    for method in source.functions(clue.name):
        parameters = method.get_params()
        if _class_of(method) and not (parameters and parameters[0].name.value == "self"):
            _def, _name, signature, *_ = method.children
            bracket = signature.children[0]
            cuts.append(source.after(bracket, "self, " if parameters else "self"))
    if cuts:
        yield source.edit("missing-self", f"Give `{clue.name}` the first parameter `self`.", cuts)


def rename(source: ParsedFile, old: str, new: str) -> Edit:
    cuts = [source.replace(name, new) for name in source.names(old)]
    return source.edit("misspelt-name", f"Rename `{old}` to `{new}`.", cuts)


def _respell(source: ParsedFile, uses: list[Node], meant: str) -> Edit:
    cuts = [source.replace(use, meant) for use in uses]
    return source.edit("misspelt-name", f"Write `{meant}` for `{uses[0].value}`.", cuts)


def _first_parameters(source: ParsedFile, uses: list[Node]) -> Iterator[Edit]:
    for method in dict.fromkeys(use.search_ancestor("funcdef") for use in uses):
        if method and _class_of(method) and method.get_params():
            first = method.get_params()[0].name
            if "self" in first.value.lower() or nearest(first.value, ["self"]):
                yield _respell(source, [first], "self")


def is_variable(name: Node) -> bool:
    is_keyword_argument = name.parent.type == "argument" and name.get_next_sibling() == "="
    return not is_attribute(name) and not is_keyword_argument


def _binds(name: Node) -> bool:
    """`total += 1` does not, since it needs a value to be there."""
    is_augmented = name.parent.type == "expr_stmt" and name.parent.children[1] != "="
    return name.is_definition() and not (is_augmented and name.parent.children[1].type == "operator")


def scope_of(name: Node) -> Node | None:
    """The function that a name belongs to. None at the top level."""
    holder = name.parent if name.parent.type == "funcdef" else name
    return holder.search_ancestor("funcdef")


@cache
def _visible(source: ParsedFile, scope: Node | None) -> set[str]:
    variables = (name for name in source.nodes("name") if is_variable(name) and scope_of(name) is scope)
    own = {name.value for name in variables if _binds(name) and not _is_in_class_body(name)}
    return own | _visible(source, scope.search_ancestor("funcdef")) if scope else own


def _is_in_class_body(name: Node) -> bool:
    return _class_of(name.parent if name.parent.type in ("funcdef", "classdef") else name) is not None


def _left_unused(source: ParsedFile, scope: Node | None, name: str) -> list[str]:
    """A variable that begins alike and is never read was most likely renamed in one place only."""
    variables = [each for each in source.nodes("name") if is_variable(each) and scope_of(each) is scope]
    bound = {each.value for each in variables if _binds(each) and each.parent.type != "funcdef"}
    read = {each.value for each in variables if not _binds(each)}
    return sorted(each for each in bound - read if len(name) > 1 and each[:2] == name[:2])


def _is_member(use: Node) -> bool:
    method = use.search_ancestor("funcdef")
    owner = method and _class_of(method)
    return bool(owner) and use.value in _members(owner)


def _class_of(function: Node) -> Node | None:
    around = function.search_ancestor("classdef", "funcdef")
    return around if around and around.type == "classdef" else None


def _members(scope: Node) -> set[str]:
    """The methods and attributes that are defined anywhere in it."""
    members = set()
    for value, names in scope.get_root_node().get_used_names().items():
        for name in names:
            if scope.start_pos <= name.start_pos < scope.end_pos and name.is_definition():
                statement = name.get_definition()
                if is_attribute(name) or _class_of(statement):
                    members.add(value)
    return members


def _top_level_names(source: ParsedFile) -> set[str]:
    return {each.name.value for each in (*source.tree.iter_funcdefs(), *source.tree.iter_classdefs())}


def _attributes_of(owner: str) -> list[str]:
    """Of one of Python's own types or modules. None for anything else."""
    if owner in PLAIN_MODULES:
        return dir(importlib.import_module(owner))
    if owner == "collections.deque":
        return dir(importlib.import_module("collections").deque)
    return dir(getattr(builtins, owner)) if isinstance(getattr(builtins, owner, None), type) else []


# A variable that shadows a function, and one that is filled and never returned.


def hides_function(source: ParsedFile, clue: Clue) -> Iterator[Edit]:
    """As in `max = max(row)`. The name is kept where it is called, and changed everywhere else."""
    new = f"my_{clue.name}"
    if source.names(new) or not (hasattr(builtins, clue.name) or source.functions(clue.name)):
        return
    names = [name for name in source.names(clue.name) if is_variable(name)]
    failing = [name for name in names if name.line == clue.places[-1].line and _is_called(name)]
    if not failing:
        return
    variables = [name for name in names if not _is_called(name)]
    local = [name for name in variables if scope_of(name) is scope_of(failing[0])]
    if any(name.is_definition() for name in local) and scope_of(failing[0]):
        variables = local
    sentence = f"Rename your variable `{clue.name}` to `{new}`: it hides the function `{clue.name}`."
    yield source.edit("hidden-name", sentence, [source.replace(name, new) for name in variables])


def never_returned(source: ParsedFile, clue: Clue) -> Iterator[Edit]:
    """Only if there is no choice: the function fills just one variable that nothing reads."""
    for function in source.functions(clue.name):
        body = function.children[-1]
        names = [name for name in source.nodes("name") if is_variable(name) and scope_of(name) is function]
        filled = {name.value for name in names if _is_filled(name)}
        read = {name.value for name in names if not name.is_definition() and not _is_filled(name)}
        if len(filled - read) != 1 or body.type != "suite" or any(function.iter_return_stmts()):
            continue
        (result,) = filled - read
        line, column = body_of(body)[0].start_pos
        end = source.end(body)
        statement = f"{source.lines[line - 1][:column]}return {result}{source.newline}"
        if source.text[end - 1] not in "\r\n":
            statement = source.newline + statement
        sentence = f"Add `return {result}`: the function fills it, and never returns it."
        yield source.edit("missing-return", sentence, [Cut(end, end, statement)])


def _is_called(name: Node) -> bool:
    """A function's own `def` counts."""
    return bool(name.get_next_leaf() == "(")


def _is_filled(name: Node) -> bool:
    following = name.get_next_leaf()
    return bool(following == "+=" or (following == "." and following.get_next_leaf().value in FILLING))


# Imports that fail, and imports that were forgotten.


def bad_import(source: ParsedFile, clue: Clue) -> Iterator[Edit]:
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


def forgotten_import(source: ParsedFile, clue: Clue) -> Iterator[Edit]:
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


def _must_stay_first(source: ParsedFile, statement: Node) -> bool:
    return statement.type == "string" or source.code(statement).startswith("from __future__")


def _is_within(name: Node, statement: Node) -> bool:
    return bool(statement.start_pos <= name.start_pos < statement.end_pos)


def _is_used(source: ParsedFile, name: Node) -> bool:
    return len(source.names(name.value)) > 1


def _is_needless(source: ParsedFile, statement: Node) -> bool:
    """Whether what it imports is unused, or defined in the file anyway, as when a module imports itself."""
    for imported in statement.get_defined_names():
        others = [name for name in source.names(imported.value) if not _is_within(name, statement)]
        if others and not any(name.is_definition() for name in others):
            return False
    return True


def _without(source: ParsedFile, name: Node) -> Cut | None:
    """Takes one name out of several, with its comma."""
    if name.parent.type not in ("dotted_as_names", "import_as_names"):
        return None
    siblings = [each for each in name.parent.children if each != ","]
    position = siblings.index(name)
    if position:
        return Cut(source.end(siblings[position - 1]), source.end(name))
    return Cut(source.start(name), source.start(siblings[1])) if siblings[1:] else None
