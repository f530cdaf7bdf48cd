"""Finding the students whom a decision was made for, though a roster may have changed their ids since."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from grader.course.people import Person, fold
from grader.model.submission import Submission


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
