"""Statements that run when the file is imported and should not, or that do nothing and were meant to."""

from collections.abc import Iterator
from itertools import groupby

from .parsed_file import Cut, Node, ParsedFile, callee, is_attribute, quoted, walk
from .protocol import Clue, Edit
from .spelling import is_typo_of

GUARD = 'if __name__ == "__main__":'
DEFINITIONS = ("funcdef", "classdef", "decorated", "async_stmt", "import_name", "import_from")
ACTIVE = {"argv", "exit", "input", "open", "print", "quit", "stdin"}

SPECIAL_METHODS = ("__init__", "__str__", "__repr__", "__len__", "__eq__", "__iter__")


def guard(source: ParsedFile, clue: Clue) -> Iterator[Edit]:
    top = [each for each in source.tree.children if each.type not in ("newline", "endmarker")]
    lines = {place.line for place in clue.places}
    seen = [each for each in top if any(each.start_pos[0] <= line <= _last_line(each) for line in lines)]
    seen = [each for each in seen if _can_be_guarded(each)]
    if not seen:
        return
    demo = _demo(source, top, seen)
    cuts = []
    for is_demo, run in groupby(top, key=lambda each: each in demo):
        if is_demo:
            cuts += _guarded(source, list(run))
    sentence = f"Put the code that runs on import under `{GUARD}`."
    yield source.edit("demo-code", sentence, cuts)


def _demo(source: ParsedFile, top: list[Node], seen: list[Node]) -> list[Node]:
    """Those that were seen, and all that try the program out but set nothing that its functions need."""
    definitions = [each for each in top if not _can_be_guarded(each)]
    needed = {name for each in definitions for name in _free_names(each)}
    own = {each.name.value for each in (*source.tree.iter_funcdefs(), *source.tree.iter_classdefs())}
    demo: list[Node] = []
    set_by_demo: set[str] = set()
    for statement in filter(_can_be_guarded, top):
        names = [node for node in walk(statement) if node.type == "name"]
        used = {name.value for name in names if not name.is_definition()}
        assigned = {name.value for name in names if name.is_definition()}
        is_demo = bool(used & (ACTIVE | own)) and not (assigned | _changed(statement)) & (needed - own)
        if "__name__" not in used and (statement in seen or used & set_by_demo or is_demo):
            demo.append(statement)
            set_by_demo |= assigned
    return demo


def _changed(statement: Node) -> set[str]:
    """The variables that it may change in place, as in `table.append(...)` or `table[0] = ...`."""
    firsts = (node.get_first_leaf() for node in walk(statement) if node.type == "simple_stmt")
    return {leaf.value for leaf in firsts if leaf.type == "name" and leaf.get_next_leaf().value in (".", "[")}


def _free_names(definition: Node) -> set[str]:
    names = [node for node in walk(definition) if node.type == "name" and not is_attribute(node)]
    local = {name.value for name in names if name.is_definition()}
    declared = {name.value for name in names if name.parent.type == "global_stmt"}
    return ({name.value for name in names} - local) | declared


def _can_be_guarded(statement: Node) -> bool:
    return not any(node.type in DEFINITIONS for node in walk(statement))


def _guarded(source: ParsedFile, run: list[Node]) -> list[Cut]:
    first, last = run[0].start_pos[0], _last_line(run[-1])
    texts = (node for each in run for node in walk(each) if node.type in ("string", "fstring"))
    inside_text = {line for text in texts for line in range(text.start_pos[0] + 1, text.end_pos[0] + 1)}
    cuts = []
    for line in range(first, last + 1):
        if line not in inside_text and source.lines[line - 1].strip():
            start = source.line_start(line)
            heading = GUARD + source.newline if line == first else ""
            cuts.append(Cut(start, start, heading + source.indent))
    return cuts


def _last_line(statement: Node) -> int:
    return int(statement.get_last_leaf().start_pos[0])


# Code that does nothing as it stands.


def misspelt_guard(source: ParsedFile, clue: Clue) -> Iterator[Edit]:
    for name in source.names("__name__"):
        text = name.parent.children[-1]
        if name.parent.type == "comparison" and text.type == "string":
            written = text.value[1:-1]
            if is_typo_of(written.strip(), "__main__"):
                cut = Cut(source.start(text) + 1, source.end(text) - 1, "__main__")
                yield source.edit("misspelt-guard", f"Write `__main__` for {quoted(written)}.", [cut])


def comparison_for_assignment(source: ParsedFile, clue: Clue) -> Iterator[Edit]:
    idle = [each for each in source.statements if _compares_a_target(each)]
    if idle:
        sentence = f"Assign with `=`: {quoted(source.code(idle[0]))} only compares."
        yield source.edit("comparison", sentence, [source.replace(each.children[1], "=") for each in idle])


def method_not_called(source: ParsedFile, clue: Clue) -> Iterator[Edit]:
    for statement in source.statements:
        last = statement.get_last_leaf()
        if (
            statement.type in ("name", "atom_expr")
            and last.type == "name"
            and _is_callable(source, last.value)
        ):
            sentence = f"Call {quoted(source.code(statement))}: without `()` it does not run."
            yield source.edit("not-called", sentence, [source.after(statement, "()")])


def misspelt_special_method(source: ParsedFile, clue: Clue) -> Iterator[Edit]:
    for definition in source.nodes("classdef"):
        methods = {method.name.value: method.name for method in definition.iter_funcdefs()}
        for special in SPECIAL_METHODS:
            for written, name in methods.items():
                if special in methods or written in SPECIAL_METHODS or not written.startswith("_"):
                    continue
                if written.endswith("_") and is_typo_of(written, special):
                    sentence = f"Rename `{written}` to `{special}`."
                    yield source.edit("misspelt-name", sentence, [source.replace(name, special)])


def _compares_a_target(statement: Node) -> bool:
    if statement.type != "comparison" or len(statement.children) != 3 or statement.children[1] != "==":
        return False
    target = statement.children[0]
    return target.type in ("name", "atom_expr") and not callee(target)


def _is_callable(source: ParsedFile, name: str) -> bool:
    return bool(source.functions(name)) or name in ("clear", "close", "exit", "pop", "reverse", "sort")
