"""Submissions that are identical but for comments, layout and names. For staff alone."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from grader.feedback.likeness import Statement, anonymous, defined_in, outline, statements
from grader.model.submission import Submission, source_text

MIN_TOKENS = 80  # beyond the starter; shorter programs often coincide by themselves
MAX_BYTES = 300_000  # of a submission's Python files; a larger one is not compared


@dataclass(frozen=True)
class LookAlikes:
    students: tuple[str, ...]  # ids, sorted; of two groups or more
    verbatim: bool  # whether the Python files are the same byte for byte


@dataclass(frozen=True)
class _File:
    digest: bytes  # of its statements, made anonymous
    own_tokens: int  # in the statements that the starter lacks


class LookAlikeFinder:
    """Fed one submission at a time. Only those whose rough outlines agree are ever read closely."""

    def __init__(self, starter: bytes = b"") -> None:
        self._starter = Counter(map(_alone, statements(source_text(starter))))
        self._outlines: dict[str, tuple[tuple[int, ...], ...]] = {}
        self._submissions: dict[str, Submission] = {}
        self._files: dict[str, tuple[_File, ...]] = {}  # by the digest of a submission
        self._holders: defaultdict[bytes, set[str]] = defaultdict(set)  # of each file beside an entry

    def add(self, submission: Submission) -> None:
        sources = _sources(submission)
        if sources and sum(map(len, sources)) <= MAX_BYTES and submission.id not in self._submissions:
            self._submissions[submission.id] = submission
            self._outlines[submission.id] = tuple(sorted(outline(source_text(each)) for each in sources))
            for source in sources[1:]:
                self._holders[source].add(submission.id)

    def found(self) -> tuple[LookAlikes, ...]:
        """Each set of submissions that are alike, in the order of their ids."""
        outlines = Counter(self._outlines.values())
        alike = defaultdict(list)
        for student, submission in sorted(self._submissions.items()):
            if outlines[self._outlines[student]] > 1:
                alike[tuple(sorted(file.digest for file in self._read(submission)))].append(submission)
        return tuple(
            LookAlikes(tuple(each.id for each in same), len({tuple(_sources(each)) for each in same}) == 1)
            for same in alike.values()
            if _several_authors(same) and sum(self._own_tokens(same)) >= MIN_TOKENS
        )

    def _own_tokens(self, same: Sequence[Submission]) -> Iterator[int]:
        """A further file that students with other programs hold too was probably handed out."""
        students = {each.id for each in same}
        entry, *others = self._read(same[0])
        yield entry.own_tokens
        for source, file in zip(_sources(same[0])[1:], others, strict=True):
            if self._holders[source] <= students:
                yield file.own_tokens

    def _read(self, submission: Submission) -> tuple[_File, ...]:
        if submission.digest not in self._files:
            programs = [statements(source_text(each)) for each in _sources(submission)]
            defined = set[str]().union(*map(defined_in, programs))
            self._files[submission.digest] = tuple(self._file(each, defined) for each in programs)
        return self._files[submission.digest]

    def _file(self, program: Sequence[Statement], defined: set[str]) -> _File:
        own = Counter(map(_alone, program) if self._starter else program) - self._starter
        return _File(
            hashlib.sha256(ascii(anonymous(program, defined)).encode()).digest(),
            sum(len(statement) * count for statement, count in own.items()),
        )


def _sources(submission: Submission) -> list[bytes]:
    """The file that is graded, then the other Python files that hold anything."""
    if submission.entry is None:
        return []
    others = [name for name in sorted(submission.files) if name.endswith(".py") and name != submission.entry]
    contents = (submission.files[name] for name in others)
    return [submission.files[submission.entry], *filter(bytes.strip, contents)]


def _alone(statement: Statement) -> Statement:
    """The same wherever the statement stands, and whatever its variables are called."""
    return anonymous([statement], ())[0]


def _several_authors(submissions: Iterable[Submission]) -> bool:
    return len({(each.group, "" if each.group else each.id) for each in submissions}) > 1
