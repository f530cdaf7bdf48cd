"""The editor's entry: which edits answer which kind of clue."""

import json
from collections.abc import Callable, Iterator
from dataclasses import asdict

from . import demo, idle, imports, literals, names, printing, raising, syntax, variables
from .records import Clue, ClueKind, Edit, Proposal
from .source import Source

MAX_ALTERNATIVES = 4

Mender = Callable[[Source, Clue], Iterator[Edit]]
MENDERS: dict[ClueKind, tuple[Mender, ...]] = {
    "runs-on-import": (demo.guard,),
    "bad-import": (imports.bad_import,),
    "unknown-name": (imports.forgotten_import, names.unknown_name),
    "unknown-attribute": (names.unknown_attribute,),
    "hides-function": (variables.hides_function,),
    "square-brackets": (names.square_brackets,),
    "no-self": (names.no_self,),
    "wrong-class": (names.wrong_class,),
    "not-an-exception": (raising.not_an_exception,),
    "not-raised": (raising.built_and_dropped, raising.caught, raising.only_printed),
    "stray-output": (printing.stray_output,),
    "blank-line": (printing.blank_line,),
    "printed-twice": (printing.printed_twice,),
    "printed-for-returned": (printing.return_for_print,),
    "returned-for-printed": (printing.print_for_return,),
    "no-value": (printing.missing_return, variables.never_returned),
    "idle-code": (
        idle.misspelt_guard,
        idle.misspelt_special_method,
        idle.comparison_for_assignment,
        idle.method_not_called,
    ),
}


def answer(path: str) -> None:
    """Print the proposals for the request in this file."""
    with open(path, encoding="ascii") as file:
        request = json.load(file)
    files = {name: text.encode("latin-1") for name, text in request["files"].items()}
    proposals = propose(files, [Clue.read(clue) for clue in request["clues"]])
    print(json.dumps([asdict(proposal) for proposal in proposals]))


def propose(files: dict[str, bytes], clues: list[Clue]) -> Iterator[Proposal]:
    for name, content in files.items():
        own = {
            position: clue
            for position, clue in enumerate(clues)
            if not clue.places or any(place.file == name for place in clue.places)
        }
        try:
            source = Source(name, content)
            if "\0" in source.text:
                raise ValueError("UTF-16 holds zeros")
        except (SyntaxError, ValueError, LookupError):
            broken = tuple(position for position, clue in own.items() if clue.kind == "syntax")
            if broken:
                yield from (Proposal(broken, tuple(edits)) for edits in syntax.recode(name, content))
        else:
            yield from _propose_for(source, own)


def _propose_for(source: Source, clues: dict[int, Clue]) -> Iterator[Proposal]:
    for position, clue in clues.items():
        if clue.kind == "syntax":
            alternatives = list(syntax.mend(source))
        else:
            alternatives = [
                [edit] for mend in MENDERS.get(clue.kind, ()) for edit in mend(source, clue) if edit.splices
            ]
        for edits in alternatives[:MAX_ALTERNATIVES]:
            yield Proposal((position,), tuple(edits))
    if wordings := {position: clue for position, clue in clues.items() if clue.kind == "wording"}:
        for positions, edit in literals.mend(source, wordings):
            yield Proposal(tuple(positions), (edit,))
