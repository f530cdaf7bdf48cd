"""Finding the student whom staff mean by an id, a username or an email."""

from collections import defaultdict
from collections.abc import Iterable

from grader.assignment.nodes import Node
from grader.course.people import fold
from grader.model.errors import GraderError, suggestion
from grader.submissions.wording import listed


class Directory:
    def __init__(self, people: Iterable[tuple[str, Iterable[str]]], among: str) -> None:
        """`people` holds each one's id and other identifiers. `among` completes "... is nobody"."""
        self._among = among
        self._ids: list[str] = []
        self._by_id = defaultdict[str, list[int]](list)
        self._by_alias = defaultdict[str, list[int]](list)
        self._by_number = defaultdict[str, list[int]](list)  # without leading zeros
        for number, (identifier, aliases) in enumerate(people):
            self._ids.append(identifier)
            self._by_id[identifier].append(number)
            names = {fold(each) for each in (identifier, *aliases) if each}
            for alias in names:
                self._by_alias[alias].append(number)
            for digits in {each.lstrip("0") for each in names if each.isdigit()}:
                self._by_number[digits].append(number)

    def has(self, text: str) -> bool:
        return bool(self._named(text))

    def find(self, key: Node) -> int:
        """The position of the one who is named. A slip would cost someone an extension, so it is an error."""
        return self._only(self._named(key.text()), key.text(), f"{key.path}:{key.line}")

    def find_in_sheet(self, text: str, where: str) -> int:
        """The same for a cell, from which a spreadsheet may have taken the leading zeros."""
        return self._only(
            self._by_id.get(text) or self._by_number.get(text) or self._named(text), text, where
        )

    def _named(self, text: str) -> list[int]:
        return self._by_id.get(text) or self._by_alias.get(fold(text), [])

    def _only(self, found: list[int], text: str, where: str) -> int:
        if not found:
            raise GraderError(f"{where}: {text!r} is nobody {self._among}. {suggestion(text, self._ids)}")
        if len(found) > 1:
            could = listed(self._ids[n] for n in found)
            raise GraderError(f"{where}: {text!r} could be any of {could}. Use one of those ids.")
        return found[0]
