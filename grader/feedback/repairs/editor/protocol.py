"""What passes between the search and the editor."""

from dataclasses import dataclass
from typing import Any, Literal

ClueKind = Literal[
    "syntax",  # the file at `places` does not compile
    "runs-on-import",  # the top-level statement at `places` failed or printed
    "bad-import",  # the import at `places` failed; `name` is what it could not find
    "unknown-name",  # `name`
    "unknown-attribute",  # `name`, on the type or module `owner`
    "hides-function",  # `name` was called at `places`, where it is a variable
    "square-brackets",  # a function was indexed at `places`
    "no-self",  # the method `name` was given one argument more than it takes
    "not-an-exception",  # the class `name` should have been raised, and cannot be
    "wrong-class",  # `text` was raised for `name`
    "not-raised",  # `name` should have been raised, with the message `text`
    "stray-output",  # the statements at `places` print only what is not wanted
    "blank-line",  # the statements at `places` print an empty line beside their text
    "printed-twice",  # the call at `places` repeats the output
    "printed-for-returned",  # by the statements at `places`
    "returned-for-printed",  # by the function `name`
    "no-value",  # the function `name` gave None
    "wording",  # the line `text` needs `changes`
    "idle-code",  # a search of the source found something like `x == 1` as a statement
]


@dataclass(frozen=True, order=True)
class Site:
    file: str
    line: int


@dataclass(frozen=True)
class TextChange:
    """`new` takes the place of `[start:end]` in a line of output."""

    start: int
    end: int
    new: str


@dataclass(frozen=True)
class Clue:
    """Something that a public case showed."""

    kind: ClueKind
    name: str = ""
    owner: str = ""
    text: str = ""
    places: tuple[Site, ...] = ()
    changes: tuple[TextChange, ...] = ()

    @classmethod
    def read(cls, fields: dict[str, Any]) -> "Clue":
        places = tuple(Site(**place) for place in fields["places"])
        changes = tuple(TextChange(**change) for change in fields["changes"])
        return cls(fields["kind"], fields["name"], fields["owner"], fields["text"], places, changes)


@dataclass(frozen=True, order=True)
class Splice:
    """`text` takes the place of `[start:end]` in a file's bytes. Both are read as Latin-1."""

    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Edit:
    kind: str
    sentence: str
    file: str
    splices: tuple[Splice, ...]

    @classmethod
    def read(cls, fields: dict[str, Any]) -> "Edit":
        splices = tuple(Splice(**splice) for splice in fields["splices"])
        return cls(fields["kind"], fields["sentence"], fields["file"], splices)


@dataclass(frozen=True)
class ProposedEdits:
    """Edits to try together. Proposals that answer the same clues are alternatives, the likeliest first."""

    clues: tuple[int, ...]  # positions among the clues that were sent
    edits: tuple[Edit, ...]

    @classmethod
    def read(cls, fields: dict[str, Any]) -> "ProposedEdits":
        return cls(tuple(fields["clues"]), tuple(map(Edit.read, fields["edits"])))
