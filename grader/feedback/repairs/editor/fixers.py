"""The editor's entry: which edits answer which kind of clue."""

import json
from collections.abc import Callable, Iterator
from dataclasses import asdict

from . import exception_fixes, name_fixes, print_fixes, statement_fixes, syntax_fixes, text_fixes
from .parsed_file import ParsedFile
from .protocol import Clue, ClueKind, Edit, ProposedEdits

MAX_ALTERNATIVES = 4

Fixer = Callable[[ParsedFile, Clue], Iterator[Edit]]
FIXERS: dict[ClueKind, tuple[Fixer, ...]] = {
    "runs-on-import": (statement_fixes.guard,),
    "bad-import": (name_fixes.bad_import,),
    "unknown-name": (name_fixes.forgotten_import, name_fixes.unknown_name),
    "unknown-attribute": (name_fixes.unknown_attribute,),
    "hides-function": (name_fixes.hides_function,),
    "square-brackets": (name_fixes.square_brackets,),
    "no-self": (name_fixes.no_self,),
    "wrong-class": (name_fixes.wrong_class,),
    "not-an-exception": (exception_fixes.not_an_exception,),
    "not-raised": (exception_fixes.built_and_dropped, exception_fixes.caught, exception_fixes.only_printed),
    "stray-output": (print_fixes.stray_output,),
    "blank-line": (print_fixes.blank_line,),
    "printed-twice": (print_fixes.printed_twice,),
    "printed-for-returned": (print_fixes.return_for_print,),
    "returned-for-printed": (print_fixes.print_for_return,),
    "no-value": (print_fixes.missing_return, name_fixes.never_returned),
    "idle-code": (
        statement_fixes.misspelt_guard,
        statement_fixes.misspelt_special_method,
        statement_fixes.comparison_for_assignment,
        statement_fixes.method_not_called,
    ),
}


def answer(path: str) -> None:
    """Print the proposals for the request in this file."""
    with open(path, encoding="ascii") as file:
        request = json.load(file)
    files = {name: text.encode("latin-1") for name, text in request["files"].items()}
    proposals = propose(files, [Clue.read(clue) for clue in request["clues"]])
    print(json.dumps([asdict(proposal) for proposal in proposals]))


def propose(files: dict[str, bytes], clues: list[Clue]) -> Iterator[ProposedEdits]:
    for name, content in files.items():
        own = {
            position: clue
            for position, clue in enumerate(clues)
            if not clue.places or any(place.file == name for place in clue.places)
        }
        try:
            source = ParsedFile(name, content)
            if "\0" in source.text:
                raise ValueError("UTF-16 holds zeros")
        except (SyntaxError, ValueError, LookupError):
            broken = tuple(position for position, clue in own.items() if clue.kind == "syntax")
            if broken:
                yield from (
                    ProposedEdits(broken, tuple(edits)) for edits in syntax_fixes.recode(name, content)
                )
        else:
            yield from _propose_for(source, own)


def _propose_for(source: ParsedFile, clues: dict[int, Clue]) -> Iterator[ProposedEdits]:
    for position, clue in clues.items():
        if clue.kind == "syntax":
            alternatives = list(syntax_fixes.fix_syntax(source))
        else:
            alternatives = [
                [edit] for fix in FIXERS.get(clue.kind, ()) for edit in fix(source, clue) if edit.splices
            ]
        for edits in alternatives[:MAX_ALTERNATIVES]:
            yield ProposedEdits((position,), tuple(edits))
    if wordings := {position: clue for position, clue in clues.items() if clue.kind == "wording"}:
        for positions, edit in text_fixes.fix_text(source, wordings):
            yield ProposedEdits(tuple(positions), (edit,))
