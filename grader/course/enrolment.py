"""A download's hand-ins joined with the class list, so that every student and every hand-in is there once."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from grader.course.matching import Matching, match
from grader.course.people import INTERNAL, PUBLIC, Person, described, fold
from grader.course.policy import SpecialCase
from grader.course.roster import Roster
from grader.errors import suggestion
from grader.intake.handin import HandIn
from grader.intake.reading import noted
from grader.intake.wording import listed
from grader.library.nodes import Node
from grader.model.submission import Note, Submission

OTHER_NAME = Note("other-name", "The id matches, but the work was handed in under quite another name.")


@dataclass(frozen=True)
class Enrolment:
    hand_in: HandIn  # with no attempts, for a student who handed in nothing
    download_id: str = ""  # the hand-in's id before the roster gave it one


def enrol(
    hand_ins: Sequence[HandIn], roster: Roster, cases: Mapping[str, SpecialCase], timed: bool
) -> tuple[list[Enrolment], list[Note]]:
    """The students, and notes for staff. `timed` says whether submission times matter."""
    students = [each.student for each in hand_ins]
    given = _given(students, roster, cases)
    matching = match([person_of(each) for each in students], roster.people, given)
    times = roster.times() if timed else [None] * len(roster.people)
    kind = _usual_kind(students, roster, matching)
    enrolments = []
    for number, rows in matching.rows.items():
        for row in rows:
            shared = len(rows) > 1 or number in given or matching.loosely.get(number) == "group"
            student = _joined(students[number], roster, row, times[row], kind, shared)
            if how := matching.loosely.get(number):
                student = noted(student, Note("matched-loosely", f"Found on the class list by {how}.", False))
            if not shared and person_of(students[number]).is_named_unlike(roster.people[row]):
                student = noted(student, OTHER_NAME)
            if roster.is_draft(row):
                student = noted(
                    student, Note("draft", "The platform lists this as a draft, not as submitted.")
                )
            enrolments.append(Enrolment(replace(hand_ins[number], student=student), students[number].id))
    enrolments += _absent(roster, matching, kind)
    for number, hand_in in enumerate(hand_ins):
        if number not in matching.rows:
            note = Note(
                "not-on-roster", "This submission could not be matched with a student on the class list."
            )
            enrolments.append(
                Enrolment(replace(hand_in, student=noted(hand_in.student, note)), hand_in.student.id)
            )
    return enrolments, list(_staff_notes(students, roster, matching))


def person_of(student: Submission) -> Person:
    return Person(student.name, student.identifiers or ({} if student.name else {"folder": student.id}))


def find_named(key: Node, ids: Sequence[str], aliases: Sequence[Sequence[str]], among: str) -> int:
    """The one student whom a policy names. A slip here would cost someone an extension, so it is an error."""
    text, folded = key.text(), fold(key.text())
    found = [n for n, each in enumerate(ids) if each == text]
    found = found or [n for n, each in enumerate(ids) if folded in map(fold, (each, *aliases[n]))]
    if len(found) > 1:
        key.fail(f"{text!r} could be any of {listed(ids[n] for n in found)}. Use one of those ids.")
    if not found:
        key.fail(f"{text!r} is nobody {among}. {suggestion(text, ids)}")
    return found[0]


def _given(
    students: Sequence[Submission], roster: Roster, cases: Mapping[str, SpecialCase]
) -> dict[int, list[int]]:
    """The pairs that the policy makes with `is`."""
    given: dict[int, list[int]] = {}
    ids = [each.id for each in roster.people]
    aliases = [list(each.identifiers.values()) for each in roster.people]
    for case in cases.values():
        if case.key and case.owners:
            own = [list(each.identifiers.values()) for each in students]
            rows = given.setdefault(
                find_named(case.key, [each.id for each in students], own, "in the download"), []
            )
            for owner in case.owners:
                row = find_named(owner, ids, aliases, "on the roster")
                if any(row in taken for taken in given.values()):
                    owner.fail(f"{owner.text()!r} is given more than one submission.")
                rows.append(row)
    return given


def _usual_kind(students: Sequence[Submission], roster: Roster, matching: Matching) -> str:
    """The roster's column that the download's ids come from, so that all ids of a cohort are alike."""
    kinds = Counter(
        kind
        for number, rows in matching.rows.items()
        for kind, value in roster.people[rows[0]].identifiers.items()
        if kind in PUBLIC and fold(value) == fold(students[number].id)
    )
    return max(kinds, key=lambda kind: kinds[kind], default="")


def _joined(
    student: Submission, roster: Roster, row: int, time: datetime | None, kind: str, shared: bool
) -> Submission:
    """If `shared`, the hand-in's own ids are a group's or were found wanting, and only the roster's count."""
    person = roster.people[row]
    opaque = shared or not student.identifiers.keys() - set(INTERNAL)
    return replace(
        student,
        id=person.identifiers.get(kind, person.id) if opaque else student.id,
        name=person.name or ("" if shared else student.name),
        identifiers=person.identifiers if shared else {**student.identifiers, **person.identifiers},
        submitted_at=time,
        marked_late=student.marked_late or roster.is_marked_late(row),
    )


def _absent(roster: Roster, matching: Matching, kind: str) -> Iterator[Enrolment]:
    taken = {row for rows in matching.rows.values() for row in rows}
    doubted = {row for rows in matching.doubts.values() for row in rows}
    for row, person in enumerate(roster.people):
        if row in taken:
            continue
        note = Note("no-submission", "Nothing was handed in.", needs_human=False)
        if row in doubted:
            note = Note(
                "uncertain-match", "A submission may be this student's, but staff have to confirm it."
            )
        identifier = person.identifiers.get(kind, person.id)
        student = Submission(identifier, name=person.name, identifiers=person.identifiers, notes=(note,))
        yield Enrolment(HandIn(student, ()))


def _staff_notes(students: Sequence[Submission], roster: Roster, matching: Matching) -> Iterator[Note]:
    for number, student in enumerate(students):
        who = described(student.id, student.name)
        if number in matching.doubts:
            rows = [roster.people[row] for row in matching.doubts[number]]
            could = listed(described(row.id, row.name) for row in rows)
            fix = f"Under 'students' in the policy, write \"{student.id}\": {{is: ID}}."
            yield Note(
                "uncertain-match", f"{who} was graded, but not given to anyone. It could be {could}. {fix}"
            )
        elif number not in matching.rows:
            yield Note("not-on-roster", f"{who} was graded, but is not on the roster.")
    for how, count in Counter(matching.loosely.values()).items():
        text = f"{count} of {len(students)} were matched with the roster by {how}, not by a whole id."
        yield Note("matched-loosely", text, needs_human=False)
