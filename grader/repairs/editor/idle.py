"""Code that does nothing as it stands, and was plainly meant to."""

from collections.abc import Iterator

from .records import Clue, Edit
from .source import Cut, Node, Source, callee, quoted
from .spelling import is_slip_for

SPECIAL_METHODS = ("__init__", "__str__", "__repr__", "__len__", "__eq__", "__iter__")


def misspelt_guard(source: Source, clue: Clue) -> Iterator[Edit]:
    for name in source.names("__name__"):
        text = name.parent.children[-1]
        if name.parent.type == "comparison" and text.type == "string":
            written = text.value[1:-1]
            if is_slip_for(written.strip(), "__main__"):
                cut = Cut(source.start(text) + 1, source.end(text) - 1, "__main__")
                yield source.edit("misspelt-guard", f"Write `__main__` for {quoted(written)}.", [cut])


def comparison_for_assignment(source: Source, clue: Clue) -> Iterator[Edit]:
    idle = [each for each in source.statements if _compares_a_target(each)]
    if idle:
        sentence = f"Assign with `=`: {quoted(source.code(idle[0]))} only compares."
        yield source.edit("comparison", sentence, [source.replace(each.children[1], "=") for each in idle])


def method_not_called(source: Source, clue: Clue) -> Iterator[Edit]:
    for statement in source.statements:
        last = statement.get_last_leaf()
        if (
            statement.type in ("name", "atom_expr")
            and last.type == "name"
            and _is_callable(source, last.value)
        ):
            sentence = f"Call {quoted(source.code(statement))}: without `()` it does not run."
            yield source.edit("not-called", sentence, [source.after(statement, "()")])


def misspelt_special_method(source: Source, clue: Clue) -> Iterator[Edit]:
    for definition in source.nodes("classdef"):
        methods = {method.name.value: method.name for method in definition.iter_funcdefs()}
        for special in SPECIAL_METHODS:
            for written, name in methods.items():
                if special in methods or written in SPECIAL_METHODS or not written.startswith("_"):
                    continue
                if written.endswith("_") and is_slip_for(written, special):
                    sentence = f"Rename `{written}` to `{special}`."
                    yield source.edit("misspelt-name", sentence, [source.replace(name, special)])


def _compares_a_target(statement: Node) -> bool:
    if statement.type != "comparison" or len(statement.children) != 3 or statement.children[1] != "==":
        return False
    target = statement.children[0]
    return target.type in ("name", "atom_expr") and not callee(target)


def _is_callable(source: Source, name: str) -> bool:
    return bool(source.functions(name)) or name in ("clear", "close", "exit", "pop", "reverse", "sort")
