"""Who someone is, as far as a download or a class list says, and when two of those agree."""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

# A platform's own numbers. One of them can equal the student number of somebody else.
INTERNAL = ("canvas_id", "moodle_id", "brightspace_id")
# What a course knows its students by, with the best to show first.
PUBLIC = ("student_id", "id", "username", "email", "github", "folder")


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
