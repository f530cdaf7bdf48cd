"""Output that is not wanted, and printing and returning mistaken for each other."""

import re
from collections.abc import Iterator

from .parsed_file import Cut, Node, ParsedFile, arguments, body_of, callee, is_keyword, quoted, walk
from .protocol import Clue, Edit

PRINTERS = ("print", "pprint", "pprint.pprint", "sys.stdout.write", "stdout.write")
EDGE_NEWLINE = re.compile(r"""print\(f?['"](\\n)|(\\n)['"](?:\)$|\.format\(| ?%)""")
VALUES = "and_test arith_expr atom comparison factor fstring name not_test or_test term test".split()


def stray_output(source: ParsedFile, clue: Clue) -> Iterator[Edit]:
    prints = [each for each in _statements(source, clue) if callee(each) in PRINTERS]
    if len(prints) == 1:
        sentence = f"Remove {quoted(source.code(prints[0]))}, whose output is not asked for."
    else:
        sentence = f"Remove {len(prints)} print statements, whose output is not asked for."
    if prints:
        cuts = source.remove([each for each in prints if not _does_work(source, each)])
        for each in prints:
            if _does_work(source, each):
                cuts.append(source.replace(each, "; ".join(map(source.code, _calls_in(source, each)))))
        if len(prints) == 1 and _does_work(source, prints[0]):
            sentence = f"Call {quoted(cuts[0].text)} without printing what it returns."
        yield source.edit("stray-output", sentence, cuts)


def blank_line(source: ParsedFile, clue: Clue) -> Iterator[Edit]:
    cuts = []
    for call in _statements(source, clue):
        if callee(call) == "print":
            for found in EDGE_NEWLINE.finditer(source.text, source.start(call), source.end(call)):
                cuts.append(Cut(*found.span(found.lastindex or 0)))
    if cuts:
        yield source.edit("blank-line", "Remove the `\\n`, since `print` ends each line itself.", cuts)


def printed_twice(source: ParsedFile, clue: Clue) -> Iterator[Edit]:
    for call in filter(callee, _statements(source, clue)):
        sentence = f"Remove {quoted(source.code(call))}, which makes the output appear twice."
        yield source.edit("printed-twice", sentence, source.remove([call]))


def return_for_print(source: ParsedFile, clue: Clue) -> Iterator[Edit]:
    """The other branches of the same function most likely make the same typo."""
    seen = [each for line in _statements(source, clue) for each in walk(line) if _prints_one_value(each)]
    functions = [function for each in seen if (function := each.search_ancestor("funcdef"))]
    alike = [each for function in functions for each in walk(function) if _prints_one_value(each)]
    closing = [each for each in alike if each in seen or _closes_its_block(each)]
    for prints in dict.fromkeys((tuple(dict.fromkeys(closing)), tuple(seen))):
        if prints and functions:
            cuts = [cut for each in prints for cut in _as_return(source, each)]
            yield source.edit("print-for-return", "Return the value in place of printing it.", cuts)


def print_for_return(source: ParsedFile, clue: Clue) -> Iterator[Edit]:
    for function in source.functions(clue.name):
        cuts = []
        for statement in function.iter_return_stmts():
            if statement.type == "return_stmt":
                keyword, value = statement.children
                cuts.append(Cut(source.start(keyword), source.start(value), "print("))
                cuts.append(source.after(value, ")" if _is_last(statement) else "); return"))
        if cuts:
            yield source.edit("return-for-print", "Print the text in place of returning it.", cuts)


def missing_return(source: ParsedFile, clue: Clue) -> Iterator[Edit]:
    """Only for a value that the function works out as its last act, and then drops."""
    for function in source.functions(clue.name):
        inside = [each for each in source.statements if each.search_ancestor("funcdef") is function]
        dropped = [each for each in inside if _is_last(each) and _is_value(source, each)]
        if dropped:
            sentence = f"Put `return` before {quoted(source.code(dropped[0]))}, whose value is lost."
            yield source.edit(
                "missing-return", sentence, [source.before(each, "return ") for each in dropped]
            )


def _statements(source: ParsedFile, clue: Clue) -> list[Node]:
    lines = [place.line for place in clue.places if place.file == source.name]
    found = (each for line in lines for each in source.statements_at(line))
    return list(dict.fromkeys(found))


def _calls_in(source: ParsedFile, call: Node) -> list[Node]:
    """The arguments that are calls of the student's own functions."""
    return [each for each in arguments(call) if source.functions(callee(each).rpartition(".")[2])]


def _does_work(source: ParsedFile, call: Node) -> bool:
    """Whether it prints the None of a function that is called for its effect, as `print(main())` does."""
    names = (callee(each).rpartition(".")[2] for each in _calls_in(source, call))
    functions = [function for name in names for function in source.functions(name)]
    return any(all(each.type != "return_stmt" for each in f.iter_return_stmts()) for f in functions)


def _prints_one_value(node: Node) -> bool:
    if callee(node) != "print" or (node.parent.type != "simple_stmt" and node.parent.type != "return_stmt"):
        return False
    return len(arguments(node)) == 1 and arguments(node)[0].type != "argument"


def _as_return(source: ParsedFile, call: Node) -> list[Cut]:
    (value,) = arguments(call)
    keyword = "" if call.parent.type == "return_stmt" else "return "
    if call.start_pos[0] != call.end_pos[0]:  # the brackets hold its lines together
        return [source.replace(call.children[0], keyword)]
    return [Cut(source.start(call), source.start(value), keyword), Cut(source.end(value), source.end(call))]


def _closes_its_block(call: Node) -> bool:
    if call.parent.type == "return_stmt" or _is_last(call):
        return True
    following = call.parent.get_next_sibling()
    return following is not None and following.get_code().strip().endswith(("return", "break"))


def _is_last(statement: Node) -> bool:
    """Whether its function has nothing left to do after it."""
    node = statement
    while node.parent and node.type != "funcdef":
        parent = node.parent
        if parent.type in ("for_stmt", "while_stmt"):
            return False
        if parent.type == "suite" and body_of(parent)[-1] not in (node, statement):
            return False
        node = parent
    return True


def _is_value(source: ParsedFile, statement: Node) -> bool:
    if statement.type in VALUES or is_keyword(statement, "True") or is_keyword(statement, "False"):
        return True
    name = callee(statement).removeprefix("self.")
    return bool(source.functions(name)) or name in (
        "len",
        "list",
        "max",
        "min",
        "sorted",
        "str",
        "sum",
        "tuple",
    )
