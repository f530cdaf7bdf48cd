"""Code that runs on import. It is guarded and never removed, so the file still works as a script."""

from collections.abc import Iterator
from itertools import groupby

from .records import Clue, Edit
from .source import Cut, Node, Source, is_attribute, walk

GUARD = 'if __name__ == "__main__":'
DEFINITIONS = ("funcdef", "classdef", "decorated", "async_stmt", "import_name", "import_from")
ACTIVE = {"argv", "exit", "input", "open", "print", "quit", "stdin"}


def guard(source: Source, clue: Clue) -> Iterator[Edit]:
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


def _demo(source: Source, top: list[Node], seen: list[Node]) -> list[Node]:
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


def _guarded(source: Source, run: list[Node]) -> list[Cut]:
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
