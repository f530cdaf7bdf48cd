"""An exception that never reaches the caller: built and dropped, caught, or only printed."""

import builtins
from collections.abc import Iterator

from .parsed_file import Cut, Node, ParsedFile, arguments, body_of, callee, is_keyword
from .print_fixes import PRINTERS
from .protocol import Clue, Edit
from .spelling import likeness

EXITS = ("exit", "quit", "sys.exit", "os._exit")
REPORTERS = (*PRINTERS, *EXITS, "traceback.print_exc", "sys.stderr.write")
SAME_MESSAGE = 0.85


def built_and_dropped(source: ParsedFile, clue: Clue) -> Iterator[Edit]:
    cuts = []
    for statement in source.statements:
        if callee(statement) == clue.name or source.code(statement) == clue.name:
            cuts.append(source.before(statement, "raise "))
        elif statement.type == "return_stmt" and callee(statement.children[1]) == clue.name:
            cuts.append(source.replace(statement.children[0], "raise"))
        elif callee(statement) == "print" and list(map(callee, arguments(statement))) == [clue.name]:
            cuts.append(source.replace(statement, f"raise {source.code(arguments(statement)[0])}"))
    if cuts:
        yield source.edit("not-raised", f"Raise the `{clue.name}`, which is only created.", cuts)


def caught(source: ParsedFile, clue: Clue) -> Iterator[Edit]:
    """Only a handler that does nothing but report and give up."""
    cuts = []
    for statement in source.nodes("try_stmt"):
        parts = statement.children  # a keyword or clause, a colon and a block, for each branch
        (_, guarded), *branches = zip(parts[::3], parts[2::3], strict=True)
        for clause, block in branches:
            body = body_of(block)
            if _catches(source, clause, guarded, clue.name) and all(map(_gives_up, body)):
                cuts.append(Cut(source.start(body[0]), source.end(body[-1]), "raise"))
    if cuts:
        sentence = f"Let the `{clue.name}` reach the caller: the `except` block swallows it."
        yield source.edit("caught", sentence, cuts)


def only_printed(source: ParsedFile, clue: Clue) -> Iterator[Edit]:
    """The student's own message becomes the exception's, in place of printing it and giving up."""
    if not clue.text or not (hasattr(builtins, clue.name) or _classes(source, clue.name)):
        return
    cuts = []
    for statement in source.statements:
        messages = arguments(statement) if callee(statement) in (*PRINTERS, *EXITS) else []
        if len(messages) != 1 or messages[0].type != "string":
            continue
        message = messages[0].value.strip("'\"").removeprefix(f"{clue.name}: ")
        if likeness(message, clue.text) < SAME_MESSAGE:
            continue
        cuts.append(Cut(source.start(statement), source.start(statement.children[-1]), f"raise {clue.name}"))
        following = statement.parent.get_next_sibling()
        if following is not None and following.type == "simple_stmt":
            cuts += source.remove([each for each in body_of(following) if callee(each) in EXITS])
    if cuts:
        sentence = f"Raise `{clue.name}` with the message, in place of printing it."
        yield source.edit("printed-for-raised", sentence, cuts)


def not_an_exception(source: ParsedFile, clue: Clue) -> Iterator[Edit]:
    for definition in _classes(source, clue.name):
        bases = definition.get_super_arglist()
        if bases is None or source.code(bases) == "object":
            colon = definition.children[-2]
            cut = Cut(source.end(definition.name), source.start(colon), "(Exception)")
            yield source.edit("not-an-exception", f"Derive `{clue.name}` from `Exception`.", [cut])


def _classes(source: ParsedFile, name: str) -> list[Node]:
    return [each for each in source.nodes("classdef") if each.name.value == name]


def _catches(source: ParsedFile, clause: Node, guarded: Node, name: str) -> bool:
    if not is_keyword(clause, "except"):
        return False
    if name in source.code(clause):
        return True
    catches_all = clause.type == "keyword" or source.code(clause.children[1]).endswith("Exception")
    return catches_all and name in source.code(guarded)


def _gives_up(statement: Node) -> bool:
    if callee(statement) in REPORTERS or is_keyword(statement, "pass"):
        return True
    code = statement.get_code(include_prefix=False)
    return bool(code in ("return", "return None") or code.startswith("raise SystemExit"))
