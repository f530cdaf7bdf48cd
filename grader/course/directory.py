"""Finding the student whom staff mean by an id, a username or an email."""

from collections import defaultdict
from collections.abc import Iterable

from grader.course.people import fold
from grader.errors import suggestion
from grader.intake.wording import listed
from grader.library.nodes import Node


class Directory:
    def __init__(self, people: Iterable[tuple[str, Iterable[str]]], among: str) -> None:
        """`people` holds each one's id and other identifiers. `among` completes "... is nobody"."""
        self._among = among
        self._ids: list[str] = []
        self._by_id = defaultdict[str, list[int]](list)
        self._by_alias = defaultdict[str, list[int]](list)
        for number, (identifier, aliases) in enumerate(people):
            self._ids.append(identifier)
            self._by_id[identifier].append(number)
            for alias in {fold(each) for each in (identifier, *aliases)}:
                self._by_alias[alias].append(number)

    def find(self, key: Node) -> int:
        """The position of the one who is named. A slip would cost someone an extension, so it is an error."""
        text = key.text()
        found = self._by_id.get(text) or self._by_alias.get(fold(text))
        if not found:
            key.fail(f"{text!r} is nobody {self._among}. {suggestion(text, self._ids)}")
        if len(found) > 1:
            key.fail(f"{text!r} could be any of {listed(self._ids[n] for n in found)}. Use one of those ids.")
        return found[0]
