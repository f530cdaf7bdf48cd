"""The decisions of the review app, from all tutors together: which of them stand, and for whom.

decisions/NAME.jsonl, format 1, holds one tutor's decisions, a line each. Lines are only ever added. The order
of lines and the names of files mean nothing, so copies that a shared folder or git has merged, or has left
side by side, read the same.
"""

import hashlib
import json
import os
from codecs import BOM_UTF8
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import fields, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, get_args

from grader.course.decisions.actions import (
    AcceptRepair,
    Action,
    Comment,
    Decision,
    DropCase,
    GiveMark,
    SavedComment,
    Undo,
)
from grader.course.roster.people import Identities
from grader.model.assignment import RubricItem
from grader.model.errors import GraderError
from grader.model.notes import Note, NoteKind
from grader.model.text import listed
from grader.reports.page_names import page_name

SOMEONE_ELSES = "unplaced"  # for a digest: the decision is on this very work, but names nobody in the cohort


class Ledger:
    def __init__(
        self, decisions: Iterable[Decision], notes: Iterable[Note] = (), items: Iterable[RubricItem] = ()
    ) -> None:
        """`notes` say what could not be read. `items` are the library's, which decisions can change."""
        self._items = tuple(items)
        self.decisions = {each.id: each for each in sorted(decisions, key=lambda each: (each.at, each.id))}
        self._notes = tuple(notes)
        self._undos = defaultdict[str, list[Decision]](list)  # by the id of what they undo
        self._by_student = defaultdict[str | None, list[Decision]](list)  # under None, those for the class
        for decision in self.decisions.values():
            if isinstance(decision.action, Undo):
                self._undos[decision.action.decision].append(decision)
                continue
            for student in decision.students or [None]:
                self._by_student[student].append(decision)

    def with_added(self, decisions: Iterable[Decision]) -> "Ledger":
        return Ledger([*self.decisions.values(), *decisions], self._notes, self._items)

    def among(self, students: Identities, items: Iterable[RubricItem] = ()) -> "Ledger":
        """With each student under the id that they have now."""
        return Ledger((_placed(each, students) for each in self.decisions.values()), self._notes, items)

    @cached_property
    def digest(self) -> str | None:
        """None if nothing was ever decided."""
        said = [
            (each.id, each.action.KIND, [str(value) for _, value in sorted(vars(each.action).items())])
            for each in self.decisions.values()
        ]
        return hashlib.sha256(ascii(said).encode()).hexdigest() if said else None

    def about(self, student: str | None) -> list[Decision]:
        """Every decision on a student, or with None on the class, whether or not it stands."""
        return self._by_student.get(student, [])

    def standing(self, student: str | None) -> list[Decision]:
        """Those of them that are neither undone nor replaced, oldest first."""
        live = [each for each in self.about(student) if not self.is_undone(each, student)]
        replaced = {earlier for each in live for earlier in each.replaces}
        return [each for each in live if each.id not in replaced]

    def is_undone(self, decision: Decision, student: str | None) -> bool:
        undos = self._undos.get(decision.id, ())
        for_them = (each for each in undos if not each.students or student in each.students)
        return any(not self.is_undone(undo, student) for undo in for_them)

    def fate(self, decision: Decision) -> str:
        """Why it stands for nobody: "undone" or "replaced". Empty if it stands."""
        students: Collection[str | None] = decision.students or [None]
        if all(self.is_undone(decision, each) for each in students):
            return "undone"
        if isinstance(decision.action, Undo) or any(decision in self.standing(each) for each in students):
            return ""
        return "replaced"

    @cached_property
    def ever_saved(self) -> dict[str, list[SavedComment]]:
        """By key and in the order of their making, the versions that stand. More than one is a conflict."""
        first = {each.key: [each] for each in map(SavedComment.of, self._items)}
        made = (each.action for each in self.about(None) if isinstance(each.action, SavedComment))
        versions: dict[str, list[SavedComment]] = {key: [] for key in (*first, *(each.key for each in made))}
        for action in (each.action for each in self.standing(None)):
            if isinstance(action, SavedComment) and action not in versions[action.key]:
                versions[action.key].append(action)
        return {key: own or first.get(key, []) for key, own in versions.items()}

    @cached_property
    def saved_comments(self) -> dict[str, list[SavedComment]]:
        """The same, without those that were undone or deleted."""
        kept = {key: [each for each in own if not each.deleted] for key, own in self.ever_saved.items()}
        return {key: own for key, own in kept.items() if own}

    def versions_of(self, key: str) -> list[Decision]:
        """The decisions that stand on that saved comment."""
        return [each for each in self.standing(None) if getattr(each.action, "key", None) == key]

    def items_of(self, criterion: str) -> list[SavedComment]:
        return [first for first, *_ in self.saved_comments.values() if first.criterion == criterion]

    def criterion_of(self, action: Action) -> str:
        """The one that it marks, with a plain mark or with an item. Empty if it marks none."""
        if isinstance(action, Comment) and action.saved in self.saved_comments:
            return self.saved_comments[action.saved][0].criterion
        return action.criterion if isinstance(action, GiveMark) else ""

    @cached_property
    def dropped(self) -> frozenset[str]:
        """The ids of the cases that count for nobody."""
        actions = (each.action for each in self.standing(None))
        return frozenset(action.case for action in actions if isinstance(action, DropCase))

    @cached_property
    def holders(self) -> dict[str, set[str]]:
        """The students who have each saved comment, by its key."""
        found: dict[str, set[str]] = {key: set() for key in self.saved_comments}
        for decision in self.decisions.values():
            if isinstance(decision.action, Comment) and decision.action.saved in found:
                live = (each for each in decision.students if decision in self.standing(each))
                found[decision.action.saved].update(live)
        return found

    @cached_property
    def last_penalty(self) -> Fraction:
        """For a repair. It is offered for the next one, so that the class is treated alike."""
        actions = (each.action for each in reversed(self.decisions.values()))
        return next((each.penalty for each in actions if isinstance(each, AcceptRepair)), Fraction())

    def touched_by(self, decision: Decision, everyone: Collection[str]) -> set[str]:
        """The students whose reports may depend on it."""
        action = decision.action
        if isinstance(action, Undo):
            undone = self.decisions.get(action.decision)
            return self.touched_by(undone, everyone) if undone else set()
        if isinstance(action, DropCase):
            return set(everyone)
        uses = [decision]
        if isinstance(action, SavedComment):
            uses = [
                each
                for each in self.decisions.values()
                if isinstance(each.action, Comment) and each.action.saved == action.key
            ]
        return {student for each in uses for student in each.students if student in everyone}

    def notes(self, students: Collection[str]) -> list[Note]:
        """For staff, about the cohort as a whole."""
        notes = list(self._notes)
        if self.dropped:
            text = f"Staff dropped these cases for the whole class: {listed(sorted(self.dropped), most=30)}."
            notes.append(Note(NoteKind.CASES_DROPPED, text, needs_human=False))
        known = {None, *students}
        if gone := sorted(
            str(each) for each in self._by_student if each not in known and self.standing(each)
        ):
            text = (
                f"There are decisions for {listed(gone)}, who are not in the cohort under any id. If they "
                "should be, check the download and the roster."
            )
            notes.append(Note(NoteKind.DECISIONS_UNPLACED, text))
        return notes


def _placed(decision: Decision, students: Identities) -> Decision:
    digests: dict[str, str] = {}
    for name, digest in decision.students.items():
        if found := students.find(name, digest, decision.identifiers.get(name, {})):
            digests |= dict.fromkeys(found, digest)
        elif (author := students.sole_author(digest)) and author not in decision.students:
            digests.setdefault(author, SOMEONE_ELSES)
        else:
            digests[name] = digest
    return decision if digests == decision.students else replace(decision, students=digests)


FOLDER = "decisions"
FORMAT = 1
KINDS: dict[str, type[Action]] = {each.KIND: each for each in get_args(Action)}
_START = b'{"format": %d, "id": "' % FORMAT  # of every line that the grader writes
_ADDED: dict[str, Any] = {
    "edits": {},
    "logic": False,
    "criterion": "",
    "deleted": False,
}  # release 1.1 lacked them
_GIT_MARKERS = (b"<<<<<<<", b"=======", b">>>>>>>", b"|||||||")


def append_decision(out: Path, decision: Decision) -> None:
    """One write at the end of the file, so that two writers keep both lines. It is on disk on return."""
    path = out / FOLDER / Path(page_name(decision.by)).with_suffix(".jsonl")
    line = json.dumps(_plain(decision)).encode() + b"\n"
    try:
        path.parent.mkdir(exist_ok=True)
        if not (attributes := path.with_name(".gitattributes")).exists():
            attributes.write_text("*.jsonl merge=union\n", encoding="utf-8")
        with path.open("ab", buffering=0) as stream:
            # The empty line parts this one from any that a crash has cut short, now or earlier.
            if stream.write(b"\n" + line) != len(line) + 1:
                raise GraderError(f"The decision was not saved, since the disk that holds {path} is full.")
            os.fsync(stream.fileno())
    except OSError as error:
        raise GraderError(f"The decision was not saved in {path}: {error.strerror}.") from None


def decision_paths(out: Path) -> list[Path]:
    return sorted((out / FOLDER).glob("[!.]*.jsonl"))


def read_ledger(out: Path) -> Ledger:
    return _ledger(tuple((path, path.read_bytes()) for path in decision_paths(out)))


@lru_cache(maxsize=1)  # so that opening one student does not mean parsing the whole class's decisions
def _ledger(contents: tuple[tuple[Path, bytes], ...]) -> Ledger:
    decisions: dict[str, Decision] = {}
    notes = []
    for path, content in contents:
        for number, line in enumerate(content.removeprefix(BOM_UTF8).splitlines(), 1):
            if not line.strip() or line.startswith(_GIT_MARKERS):
                continue
            decision = _read_line(line, f"{path}:{number}")
            if decision is None:
                text = (
                    f"Line {number} of {FOLDER}/{path.name} was cut short, so that decision does not count."
                )
                notes.append(Note(NoteKind.DECISION_CUT_SHORT, f"{text} Make it again, and delete the line."))
            elif (first := decisions.setdefault(decision.id, decision)) is not decision and _plain(
                first
            ) != _plain(decision):
                raise GraderError(f"{path}:{number}: another copy of this decision differs. Keep only one.")
    return Ledger(decisions.values(), notes)


@lru_cache(maxsize=100_000)
def _read_line(line: bytes, where: str) -> Decision | None:
    """None for the start of a line. Other damage is an error, since a mark may depend on the line."""
    damaged = GraderError(f"{where}: this is not a decision as the grader writes them. Restore or delete it.")
    try:
        plain = json.loads(line)
    except (ValueError, RecursionError):
        written = line.rstrip(b"\0")  # some disks show a write that they lost as zeros
        if _START.startswith(written[: len(_START)]) and not written.rstrip().endswith(b"]}"):
            return None
        raise damaged from None
    try:
        if plain["format"] != FORMAT:
            raise GraderError(f"{where}: it has format {plain['format']}, and this grader reads {FORMAT}.")
        return _decision(plain)
    except (KeyError, TypeError, ValueError, AttributeError, ZeroDivisionError):
        raise damaged from None


def _plain(decision: Decision) -> dict[str, Any]:
    action = decision.action
    plain: dict[str, Any] = {"format": FORMAT, "id": decision.id, "by": decision.by, "at": decision.at}
    plain["kind"] = action.KIND
    for each in fields(action):
        value = getattr(action, each.name)
        if each.type is Fraction:
            value = str(Fraction(str(value)))
        elif each.name == "files":
            value = _as_texts(value)
        elif each.name == "edits":
            value = {digest: _as_texts(files) for digest, files in value.items()}
        plain[each.name] = value
    plain |= {"students": dict(decision.students), "identifiers": dict(decision.identifiers)}
    return plain | {"replaces": list(decision.replaces)}  # last, since its bracket shows that a line is whole


def _decision(plain: dict[str, Any]) -> Decision:
    record = KINDS[plain["kind"]]
    values = {}
    for each in fields(record):
        value = (_ADDED | plain)[each.name]
        if each.type is Fraction and "e" not in str(value).lower():
            value = Fraction(str(value))
        elif each.name == "files":
            value = _as_files(value)
        elif each.name == "edits":
            value = {digest: _as_files(texts) for digest, texts in value.items()}
        elif type(value) is not each.type:
            raise TypeError(each.name)
        values[each.name] = value
    students, replaces = dict(plain["students"]), tuple(plain["replaces"])
    identifiers = {name: dict(each) for name, each in plain.get("identifiers", {}).items()}
    return Decision(
        str(plain["id"]),
        str(plain["by"]),
        str(plain["at"]),
        record(**values),
        students,
        replaces,
        identifiers,
    )


def _as_texts(files: Mapping[str, bytes]) -> dict[str, str]:
    return {name: content.decode(errors="surrogateescape") for name, content in files.items()}


def _as_files(texts: Mapping[str, str]) -> dict[str, bytes]:
    return {name: text.encode(errors="surrogateescape") for name, text in texts.items()}
