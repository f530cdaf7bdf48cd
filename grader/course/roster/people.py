"""Who someone is, as far as a download or a class list says, and finding whom staff or a decision mean."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from grader.assignment.yaml_reader import Node
from grader.model.errors import GraderError, suggestion
from grader.model.notes import Note, NoteKind
from grader.model.submission import Submission
from grader.model.text import listed

# A platform's own numbers. One of them can equal the student number of somebody else.
INTERNAL = ("canvas_id", "moodle_id", "brightspace_id")
# What a course knows its students by, with the best to show first.
PUBLIC = ("student_id", "id", "username", "email", "github", "folder")
OTHER_NAME = Note(NoteKind.OTHER_NAME, "The id matches, but the work was handed in under quite another name.")


@dataclass(frozen=True)
class Person:
    name: str = ""
    identifiers: Mapping[str, str] = field(default_factory=dict)  # by kind
    group: str = ""
    alias: str = ""  # what Moodle calls them under anonymous marking: "Participant", in the site's language
    shared_folder: str = ""  # such as a team's repository, which is no identifier of one member

    @property
    def id(self) -> str:
        kinds = (kind for kind in (*PUBLIC, *INTERNAL) if kind in self.identifiers)
        return next((self.identifiers[kind] for kind in kinds), self.name)

    @cached_property
    def spellings(self) -> frozenset[str]:
        """The name's letters, starting from each of its words: "Doe, Jo", "Jo Doe" and "doejo" share one."""
        words = words_of(self.name or self.identifiers.get("folder", ""))[:12]
        return frozenset("".join(words[start:] + words[:start]) for start in range(len(words)))

    def is_named_like(self, other: "Person") -> bool:
        """Enough to confirm an id. Some sites put a username in front of the name."""
        return any(a.endswith(b) or b.endswith(a) for a in self.spellings for b in other.spellings)

    def is_named_unlike(self, other: "Person") -> bool:
        """Whether both have names, with nothing in common: a mistyped id can be somebody else's."""
        own, others = set(words_of(self.name)), set(words_of(other.name))
        return bool(own and others) and own.isdisjoint(others) and not self.is_named_like(other)

    def contradicts(self, other: "Person") -> bool:
        """Whether the two have different ids of one kind, beyond zeros that a spreadsheet may have eaten."""
        shared = self.identifiers.keys() & other.identifiers.keys()
        return any(
            fold(self.identifiers[k]).lstrip("0") != fold(other.identifiers[k]).lstrip("0") for k in shared
        )


def fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().strip()


def words_of(text: str) -> list[str]:
    # Marks count as letters: without them, different names in Indic scripts would be the same.
    return "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in fold(text)).split()


def squeeze(text: str) -> str:
    return "".join(words_of(text))


def described(identifier: str, name: str) -> str:
    return f"{identifier} ({name})" if name and name != identifier else identifier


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


@dataclass(frozen=True)
class Identity:
    id: str
    digest: str  # of their work
    identifiers: Mapping[str, str] = field(default_factory=dict)  # by kind
    download_id: str = ""  # what their work is called without a roster; a group's members share it
    has_work: bool = True

    @classmethod
    def of(cls, submission: Submission, download_id: str = "") -> "Identity":
        has_work = submission.entry is not None
        return cls(submission.id, submission.digest, submission.identifiers, download_id, has_work)


class Identities:
    def __init__(self, students: Iterable[Identity]) -> None:
        self.by_id = {each.id: each for each in students}
        self._by_name = defaultdict[str, set[str]](set)
        self._by_work = defaultdict[str, list[str]](list)
        for each in self.by_id.values():
            for name in filter(None, (each.id, each.download_id, *each.identifiers.values())):
                self._by_name[fold(name)].add(each.id)
            if each.has_work:
                self._by_work[each.digest].append(each.id)

    def find(self, name: str, digest: str, identifiers: Mapping[str, str]) -> list[str]:
        """The present ids of whoever had these: several for a group's work, and none if they have left."""
        same = self.by_id.get(name)
        if same and (same.digest, same.identifiers) == (digest, identifiers):
            return [name]
        named = self._by_name.get(fold(name), set())
        evidence = {}
        for student in named.union(*(self._by_name.get(fold(each), ()) for each in identifiers.values())):
            now = self.by_id[student]
            shared = sum(
                fold(now.identifiers.get(kind, "")) == fold(each) for kind, each in identifiers.items()
            )
            differs = Person(identifiers=identifiers).contradicts(Person(identifiers=now.identifiers))
            # One student's number on the platform can be another's id, so the work comes before the id.
            if student in named or (shared and not differs):
                evidence[student] = (shared, now.digest == digest, student == name)
        best = max(evidence.values(), default=None)
        return sorted(student for student, each in evidence.items() if each == best)

    def sole_author(self, digest: str) -> str | None:
        authors = self._by_work.get(digest, [])
        return authors[0] if len(authors) == 1 else None


def person_of(student: Submission) -> Person:
    return Person(student.name, student.identifiers or ({} if student.name else {"folder": student.id}))
