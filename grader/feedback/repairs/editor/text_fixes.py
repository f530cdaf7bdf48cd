"""Spaces, case, punctuation and spelling, fixed in the string literal that a line of output came from."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from .parsed_file import Cut, Node, ParsedFile, arguments, callee, walk
from .protocol import Clue, Edit, TextChange

OPENING = re.compile(r"""([a-zA-Z]*)('''|\"\"\"|'|")""")
HOLE = r"\{[\w.\[\]!:<>^,+ ]*\}|%(?:\(\w+\))?[-+0#]?\d*(?:\.\d+)?[sdifr]"
TOKEN = re.compile(rf"(?P<hole>{HOLE})|(?P<escape>\\(?:\r\n|.))|\r\n|.", re.DOTALL)
ESCAPES = {"\\n": "\n", "\\t": "\t", "\\\\": "\\", "\\'": "'", '\\"': '"', "\r\n": "\n"}
SHORT = 3  # a piece of less text than this could be in any line, so its neighbours must be there too

TRAILING = "Remove the extra space at the end of the text."
QUOTED = "Write `str` for `repr`, which puts quotes around the text."
SPACES_THAT_END_A_CALL = re.compile(r"""(?<=\S)( +)['"](?:\.format\(.*\))?\)$""")


@dataclass(frozen=True)
class Piece:
    """Text of a literal that is shown unbroken: it holds no placeholder and no line end."""

    text: str
    positions: tuple[int, ...]  # in the file, of each character and of the end
    literal: Node
    quote: str

    @property
    def statement(self) -> Node:
        return self.literal.search_ancestor("simple_stmt") or self.literal


def fix_text(source: ParsedFile, clues: dict[int, Clue]) -> Iterator[tuple[list[int], Edit]]:
    """One edit for each typo, however many lines make it, with the positions of its clues."""
    pieces = list(_pieces(source))
    cuts: dict[str, list[Cut]] = {}
    answered: dict[str, list[int]] = {}
    for position, clue in clues.items():
        for change in clue.changes:
            found = _in_literals(pieces, clue, change) or _between_arguments(source, pieces, clue, change)
            if found:
                sentence = _sentence(clue.text, change)
                cuts.setdefault(sentence, []).extend(found)
                answered.setdefault(sentence, []).append(position)
        if clue.text[0] == clue.text[-1] == "'" and (found := _quoting_calls(source)):
            cuts[QUOTED], answered[QUOTED] = found, [*answered.get(QUOTED, ()), position]
    if TRAILING in cuts:
        cuts[TRAILING] += _other_trailing_spaces(source, cuts[TRAILING])
    for sentence, found in cuts.items():
        yield answered[sentence], source.edit("wording", sentence, found)


def _other_trailing_spaces(source: ParsedFile, seen: list[Cut]) -> list[Cut]:
    """In the function's branches that no public case reaches, the same typo is there to see."""
    cuts = []
    for function in source.nodes("funcdef"):
        start, end = source.start(function), source.end(function)
        if not any(start <= cut.start < end for cut in seen):
            continue
        for call in source.statements:
            if (
                callee(call) == "print"
                and start <= source.start(call) < end
                and "end=" not in source.code(call)
            ):
                found = SPACES_THAT_END_A_CALL.search(source.text, source.start(call), source.end(call))
                if found and not any(found.start(1) <= cut.start < found.end(1) for cut in seen):
                    cuts.append(Cut(*found.span(1)))
    return cuts


def _quoting_calls(source: ParsedFile) -> list[Cut]:
    calls = (
        node for method in source.functions("__str__") for node in walk(method) if callee(node) == "repr"
    )
    return [source.replace(call.children[0], "str") for call in calls]


def _pieces(source: ParsedFile) -> Iterator[Piece]:
    for literal in source.nodes("string", "fstring"):
        opening = OPENING.match(source.code(literal))
        if not opening or "b" in opening[1].lower() or literal.parent.type == "simple_stmt":
            continue
        start, end = source.start(literal) + opening.end(), source.end(literal) - len(opening[2])
        holes = [each for each in getattr(literal, "children", ()) if each.type == "fstring_expr"]
        starts = [start, *map(source.end, holes)]
        ends = [*map(source.start, holes), end]
        for first, last in zip(starts, ends, strict=True):
            for text, positions in _unbroken(source.text, first, last, raw="r" in opening[1].lower()):
                yield Piece(text, positions, literal, opening[2][0])


def _unbroken(code: str, start: int, end: int, raw: bool) -> Iterator[tuple[str, tuple[int, ...]]]:
    text, positions = "", []
    for token in TOKEN.finditer(code, start, end):
        shown = token[0] if raw else ESCAPES.get(token[0], token[0])
        positions.append(token.start())
        if len(shown) > 1 or shown == "\n":
            yield text, tuple(positions)
            text, positions = "", []
        else:
            text += shown
    yield text, (*positions, end)


def _in_literals(pieces: list[Piece], clue: Clue, change: TextChange) -> list[Cut]:
    """In the pieces that explain most of the line. Several do if the student wrote the same text again."""
    line = clue.text
    explained: dict[Node, int] = {}
    for piece in pieces:
        if piece.text in line:
            explained[piece.statement] = explained.get(piece.statement, 0) + len(piece.text)
    fitting: list[tuple[tuple[int, bool, int], Cut]] = []
    for piece in pieces:
        if piece.text not in line or not _is_output(piece.literal):
            continue
        whole = all(each.text in line for each in pieces if each.literal is piece.literal)
        has_neighbours = whole and explained[piece.statement] >= SHORT
        if len(piece.text) < SHORT and not has_neighbours and not _joins(piece):
            continue
        if cut := _cut_in(piece, line, change):
            fitting.append(((len(piece.text), whole, explained[piece.statement]), cut))
    best = max((fit for fit, _ in fitting), default=None)
    return [cut for fit, cut in fitting if fit == best]


def _cut_in(piece: Piece, line: str, change: TextChange) -> Cut | None:
    for each in _equivalents(line, change):
        if not piece.text and not _is_at_edge(piece, line, each.start):
            continue
        for offset in range(max(each.end - len(piece.text), 0), each.start + 1):
            if line.startswith(piece.text, offset):
                new = each.new.replace("\\", "\\\\").replace(piece.quote, "\\" + piece.quote)
                return Cut(piece.positions[each.start - offset], piece.positions[each.end - offset], new)
    return None


def _equivalents(line: str, change: TextChange) -> Iterator[TextChange]:
    """A space beside a change may as well stand on its other side, where a literal may hold it."""
    yield change
    start, end, new = change.start, change.end, change.new
    moved = new or line[start:end]
    if new and start != end:
        return
    if moved.startswith(" ") and line[end : end + 1] == " ":
        yield TextChange(start + 1, end + 1, new and new[1:] + " ")
    if moved.endswith(" ") and line[:start].endswith(" "):
        yield TextChange(start - 1, end - 1, new and " " + new[:-1])


def _is_at_edge(piece: Piece, line: str, position: int) -> bool:
    """Whether an empty piece stands after the last placeholder of its literal, and the line ends there."""
    is_last = piece.literal.get_code(include_prefix=False).rstrip("'\"").endswith(("}", "%s", "%d"))
    opening = piece.literal.get_code(include_prefix=False).lstrip("fFrR").lstrip("'\"")
    return position == len(line) and is_last and not opening.startswith(("{", "%"))


def _is_output(literal: Node) -> bool:
    """Not a text that the program compares with or looks up, since to change that would change its logic."""
    parent = literal.parent
    is_key = parent.type == "trailer" and parent.children[0] == "["
    return parent.type != "comparison" and not is_key


def _joins(piece: Piece) -> bool:
    """Whether it stands between or after values, as in `", ".join(...)` and `end=" "`."""
    if not piece.text:
        return False
    code = piece.literal.parent.get_code(include_prefix=False)
    return piece.literal.parent.type == "arith_expr" or bool(re.match(r"(sep|end) ?=|.{3,5}\.join\(", code))


def _between_arguments(source: ParsedFile, pieces: list[Piece], clue: Clue, change: TextChange) -> list[Cut]:
    """For what no literal holds: the space that `print` puts before ".", or a stop after a last value."""
    line, cuts = clue.text, []
    for call in source.statements:
        values = arguments(call) if callee(call) == "print" else []
        own = [piece for piece in pieces if piece.statement is call.parent] if values else []
        if not own or not all(piece.text in line for piece in own) or values[-1].type == "argument":
            continue
        last = values[-1]
        if change.start == len(line) and last.type not in ("string", "fstring"):
            cuts.append(source.after(last, f", end={change.new + chr(10)!r}"))
        ends_apart = last.type == "string" and line[change.start :] == " " + own[-1].text
        if ends_apart and not change.new and len(values) > 1 and values[-2].type != "string":
            cuts.append(source.before(values[-2], "str("))
            cuts.append(Cut(source.end(values[-2]), source.start(last), ") + "))
    return cuts


def _sentence(line: str, change: TextChange) -> str:
    """It quotes only what was found in the source, and what a public case expects."""
    old, new = line[change.start : change.end], change.new
    where = " at the end of the text" if change.end == len(line) else " in the text"
    if old.isspace() and not new:
        return f"Remove the extra space{where}."
    if new.isspace() and not old:
        return f"Add the missing space{where}."
    if not new:
        return f'Remove the "{old.strip()}"{where}.'
    if not old:
        return f'Add the missing "{new.strip()}"{where}.'
    if old.isspace() or new.isspace():
        written, meant = ("a space" if each.isspace() else f'"{each}"' for each in (old, new))
        return f"Write {meant} in place of {written} in the text."
    return f'Write "{new}" for "{old}" in the text.'
