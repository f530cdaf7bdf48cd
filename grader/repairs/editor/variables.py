"""A variable that stands in the way of a function, and one that is filled and never returned."""

import builtins
from collections.abc import Iterator

from .names import is_variable, scope_of
from .records import Clue, Edit
from .source import Cut, Node, Source, body_of

FILLING = ("append", "extend", "insert", "add", "update")


def hides_function(source: Source, clue: Clue) -> Iterator[Edit]:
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


def never_returned(source: Source, clue: Clue) -> Iterator[Edit]:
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
