"""A download's hand-ins joined with the class list, so that every student and every hand-in is there once."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from grader.course import worksheet
from grader.course.directory import Directory
from grader.course.matching import Matching, match
from grader.course.people import INTERNAL, PUBLIC, Person, described, fold
from grader.course.policy import SpecialCase
from grader.course.roster import Roster
from grader.course.worksheet import Standing
from grader.model.notes import Note, NoteKind
from grader.model.submission import Submission
from grader.submissions.handin import Download, HandIn, with_unique_ids
from grader.submissions.reading import noted
from grader.submissions.wording import listed

OTHER_NAME = Note(NoteKind.OTHER_NAME, "The id matches, but the work was handed in under quite another name.")
_NOT_ON_ROSTER = Note(
    NoteKind.NOT_ON_ROSTER, "This submission could not be matched with a student on the class list."
)
_UNCERTAIN = Note(
    NoteKind.UNCERTAIN_MATCH, "A submission may be this student's, but staff have to confirm it."
)
_NO_SUBMISSION = Note(NoteKind.NO_SUBMISSION, "Nothing was handed in.", needs_human=False)
_BY_STATE = {
    "draft": Note(NoteKind.DRAFT, "The platform lists this as a draft, not as submitted."),
    "reopened": Note(NoteKind.EARLIER_ATTEMPT, "The attempt was reopened after this work was handed in."),
}


@dataclass(frozen=True)
class Enrolment:
    hand_in: HandIn  # with no attempts, for a student who handed in nothing
    download_id: str = ""  # the hand-in's id before the roster gave it one
    standing: Standing = field(default_factory=Standing)
    group: str = ""  # as the roster has it

    @property
    def aliases(self) -> tuple[str, ...]:
        """What else staff may call this student."""
        return (self.download_id, *self.hand_in.student.identifiers.values())


def enrol(
    download: Download, roster: Roster, cases: Mapping[str, SpecialCase], timed: bool
) -> tuple[list[Enrolment], list[Note]]:
    """The students, and notes for staff. `timed` says whether submission times matter."""
    hand_ins = download.hand_ins
    students = [each.student for each in hand_ins]
    given = _given(students, roster, cases)
    matching = match([person_of(each) for each in students], roster.people, given)
    standings = worksheet.standings(roster) if timed else [Standing()] * len(roster.people)
    times = roster.times() if timed else [None] * len(roster.people)
    kind = _usual_kind(students, roster, matching)
    enrolments = []
    for number, rows in matching.rows.items():
        how = matching.loosely.get(number)
        shared = len(rows) > 1 or number in given or how == "group"
        for row in rows:
            student = _joined(students[number], roster.people[row], kind, shared)
            if how:
                student = noted(
                    student, Note(NoteKind.MATCHED_LOOSELY, f"Found on the class list by {how}.", False)
                )
            student = _with_status(student, roster, row, times[row], standings[row])
            sharers = students[number].id if len(rows) > 1 else student.group
            student = replace(student, group=roster.people[row].group or sharers)
            hand_in = replace(hand_ins[number], student=student)
            enrolments.append(
                Enrolment(hand_in, students[number].id, standings[row], roster.people[row].group)
            )
    for row, student in _absent(roster, matching, kind):
        enrolments.append(Enrolment(HandIn(student, ()), "", standings[row], roster.people[row].group))
    for number, student in enumerate(students):
        if number not in matching.rows:
            hand_in = replace(hand_ins[number], student=noted(student, _NOT_ON_ROSTER))
            enrolments.append(Enrolment(hand_in, student.id))
    unique = with_unique_ids([each.hand_in for each in enrolments])
    enrolments = [replace(each, hand_in=hand_in) for each, hand_in in zip(enrolments, unique, strict=True)]
    notes = list(_staff_notes(students, roster, matching))
    if download.layout == "Canvas":
        notes += _canvas_groups([each.student for each in unique])
    return enrolments, notes


def person_of(student: Submission) -> Person:
    return Person(student.name, student.identifiers or ({} if student.name else {"folder": student.id}))


def _given(
    students: Sequence[Submission], roster: Roster, cases: Mapping[str, SpecialCase]
) -> dict[int, list[int]]:
    """The pairs that the policy makes with `is`."""
    in_download = Directory(((each.id, each.identifiers.values()) for each in students), "in the download")
    on_roster = Directory(((each.id, each.identifiers.values()) for each in roster.people), "on the roster")
    given: dict[int, list[int]] = {}
    taken = set()
    for case in cases.values():
        if not (case.key and case.owners):
            continue
        rows = given.setdefault(in_download.find(case.key), [])
        for owner in case.owners:
            row = on_roster.find(owner)
            if row in taken:
                owner.fail(f"{owner.text()!r} is given more than one submission.")
            taken.add(row)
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


def _joined(student: Submission, person: Person, kind: str, shared: bool) -> Submission:
    """If `shared`, the hand-in's own ids are a group's or were found wanting, and only the roster's count."""
    roster_id = person.identifiers.get(kind, person.id)
    if shared:
        return replace(student, id=roster_id, name=person.name, identifiers=person.identifiers)
    if person_of(student).is_named_unlike(person):
        student = noted(student, OTHER_NAME)
    has_public_id = any(each not in INTERNAL for each in student.identifiers)
    return replace(
        student,
        id=student.id if has_public_id else roster_id,
        name=person.name or student.name,
        identifiers={**student.identifiers, **person.identifiers},
    )


def _with_status(
    student: Submission, roster: Roster, row: int, time: datetime | None, standing: Standing
) -> Submission:
    state = worksheet.state_of(roster, row)
    if state in _BY_STATE:
        student = noted(student, _BY_STATE[state])
    if state == "reopened":
        return student  # the row's time is that of the reopening, and not of this work
    if time and not time.second:
        time += timedelta(seconds=standing.seconds)
    marked_late = student.marked_late or worksheet.is_marked_late(roster, row)
    return replace(student, submitted_at=time, marked_late=marked_late)


def _absent(roster: Roster, matching: Matching, kind: str) -> Iterator[tuple[int, Submission]]:
    taken = {row for rows in matching.rows.values() for row in rows}
    doubted = {row for rows in matching.doubts.values() for row in rows}
    for row, person in enumerate(roster.people):
        if row in taken:
            continue
        note = _UNCERTAIN if row in doubted else worksheet.why_work_is_elsewhere(roster, row)
        identifier = person.identifiers.get(kind, person.id)
        notes = (note or _NO_SUBMISSION,)
        yield row, Submission(identifier, name=person.name, identifiers=person.identifiers, notes=notes)


def _canvas_groups(students: Sequence[Submission]) -> Iterator[Note]:
    if ids := [each.id for each in students if OTHER_NAME in each.notes]:
        text = (
            f"The work of {listed(ids)} may be a group's. Canvas's download names one member, so the others "
            "show as missing, and a 0 for one of them would replace the whole group's mark. "
            "To list them all, add a 'Group' column to a copy of the roster."
        )
        yield Note(NoteKind.CANVAS_GROUPS, text)


def _staff_notes(students: Sequence[Submission], roster: Roster, matching: Matching) -> Iterator[Note]:
    for number, student in enumerate(students):
        who = described(student.id, student.name)
        if number in matching.doubts:
            rows = [roster.people[row] for row in matching.doubts[number]]
            could = listed(described(row.id, row.name) for row in rows)
            fix = f"Under 'students' in the policy, write \"{student.id}\": {{is: ID}}."
            yield Note(
                NoteKind.UNCERTAIN_MATCH,
                f"{who} was graded, but not given to anyone. It could be {could}. {fix}",
            )
        elif number not in matching.rows:
            yield Note(NoteKind.NOT_ON_ROSTER, f"{who} was graded, but is not on the roster.")
    for how, count in Counter(matching.loosely.values()).items():
        text = f"{count} of {len(students)} were matched with the roster by {how}, not by a whole id."
        yield Note(NoteKind.MATCHED_LOOSELY, text, needs_human=False)
