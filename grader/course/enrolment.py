"""A download, a roster and a policy -> each student once, with their submission and their terms."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from pathlib import Path

from grader.course.assessment import copy_name
from grader.course.decisions.actions import AcceptRepair
from grader.course.decisions.versions import Statement, Versions
from grader.course.lateness import (
    Deadlines,
    StudentTerms,
    cohort_notes,
    marked_late_notes,
    with_time_required,
)
from grader.course.policy import Policy, SpecialCase, read_policy
from grader.course.roster import moodle_worksheet
from grader.course.roster.class_list import Roster, read_roster
from grader.course.roster.matches import Matches, match
from grader.course.roster.moodle_worksheet import LATE, ON_TIME, Lateness, PlatformStatus
from grader.course.roster.people import (
    INTERNAL,
    OTHER_NAME,
    PUBLIC,
    Directory,
    Identities,
    Identity,
    Person,
    described,
    fold,
    person_of,
)
from grader.course.tutor_sheets import read_tutor_sheets
from grader.model.assignment import Assignment
from grader.model.errors import GraderError, suggestion
from grader.model.notes import Note, NoteKind
from grader.model.submission import Submission
from grader.model.text import listed
from grader.submissions.download import in_zone, open_download, read_hand_in
from grader.submissions.handin import Download, HandIn, with_unique_ids
from grader.submissions.reader import noted
from grader.submissions.tree import MachineError


@dataclass(frozen=True)
class Enrolment:
    hand_in: HandIn  # with no attempts, for a student who handed in nothing
    download_id: str = ""  # the hand-in's id before the roster gave it one
    status: PlatformStatus = field(default_factory=PlatformStatus)
    group: str = ""  # as the roster has it

    @property
    def aliases(self) -> tuple[str, ...]:
        """What else staff may call this student."""
        return (self.download_id, *self.hand_in.student.identifiers.values())


@dataclass(frozen=True)
class Course:
    submissions: tuple[Submission, ...]  # sorted by id
    notes: tuple[Note, ...]  # for staff, about the cohort as a whole
    layout: str
    terms: Mapping[str, StudentTerms]  # by submission id
    people: tuple[Identity, ...]  # in the order of the submissions
    versions: Versions = field(compare=False)  # for whoever holds the reports' lock to save


def open_course(
    path: Path | str,
    assignment: Assignment,
    roster: Path | None = None,
    policy: Path | None = None,
    ignore: Collection[Path] = (),
    marks: Sequence[Path] = (),
    out: Path | None = None,
) -> Course:
    """`ignore` holds paths, such as the output folder, that are no student's even if they lie in `path`."""
    rules = read_policy(policy) if policy else Policy()
    class_list = read_roster(roster) if roster else None
    staff_files = [*marks, *rules.edited_files, *filter(None, (roster, policy))]
    with open_download(Path(path), assignment, [*ignore, *staff_files]) as download:
        notes = list(download.notes)
        enrolments = [Enrolment(each) for each in download.hand_ins]
        if class_list:
            enrolments, matching_notes = enrol(download, class_list, rules.students, timed=bool(rules.due))
            notes += matching_notes
        deadlines = Deadlines.of(rules, [each.status for each in enrolments])
        roster_has_times = bool(class_list and "time" in class_list.columns)
        has_deadline = any(each.student.marked_late for each in download.hand_ins) or bool(
            class_list and moodle_worksheet.shows_a_deadline(class_list)
        )
        directory = _directory(enrolments, has_roster=bool(class_list))
        cases = _special_cases(enrolments, directory, rules, has_roster=bool(class_list))
        from_sheets = read_tutor_sheets(marks, assignment, directory)
        from_groups = _group_adjustments(enrolments, rules)
        terms, submissions, people, said = {}, [], [], {}
        for number, (enrolment, case) in enumerate(zip(enrolments, cases, strict=True)):
            own_due = deadlines.own(case, enrolment.status)
            own = StudentTerms(
                assignment.max_score,
                due=own_due or rules.due,
                extended=own_due is not None,
                late=rules.late,
                platform_says=_platform_says(enrolment, case, download.layout),
                zone_in_doubt=has_deadline and not rules.zone_stated,
                repairs=rules.repairs,
            )
            submission = _read(enrolment, assignment, rules, case, own)
            submission = noted(submission, *marked_late_notes(submission, own))
            submissions.append(submission)
            people.append(Identity.of(submission, enrolment.download_id))
            terms[submission.id] = with_time_required(submission, own, roster_has_times)
            said[submission.id] = [
                *_from_the_policy(case, assignment, submission),
                *(from_groups[number] if submission.entry else ()),  # or it would pass for a mark on no work
                *from_sheets.get(number, ()),
            ]
    versions = Versions(out, Identities(people))
    for submission in submissions:
        decisions = tuple(versions.decision(each, submission) for each in said[submission.id])
        terms[submission.id] = replace(terms[submission.id], decisions=decisions)
    submissions.sort(key=lambda each: each.id)
    people.sort(key=lambda each: each.id)
    notes += deadlines.notes()
    notes += cohort_notes(submissions, terms, rules)
    return Course(tuple(submissions), tuple(notes), download.layout, terms, tuple(people), versions)


def _directory(enrolments: Sequence[Enrolment], has_roster: bool) -> Directory:
    among = "in the download or on the roster" if has_roster else "in the download (and there is no --roster)"
    return Directory(((each.hand_in.student.id, each.aliases) for each in enrolments), among)


def _group_adjustments(enrolments: Sequence[Enrolment], policy: Policy) -> list[tuple[Statement, ...]]:
    """For each enrolment. A group goes by its name on the roster, or by the id of the work that it shares."""
    adjustments: list[tuple[Statement, ...]] = [()] * len(enrolments)
    for name, group in policy.groups.items():
        assert group.key
        members = [n for n, each in enumerate(enrolments) if each.group and fold(each.group) == fold(name)]
        members = members or [n for n, each in enumerate(enrolments) if name and each.download_id == name]
        if not members:
            known = sorted({each.group for each in enrolments} - {""})
            advice = suggestion(name, known) if known else "Give a --roster that has a 'Group' column."
            group.key.fail(f"nobody is in the group {name!r}. {advice}")
        for number in members:
            adjustments[number] += tuple(
                replace(each, submission=group.submission) for each in group.adjustments
            )
    return adjustments


def _from_the_policy(
    case: SpecialCase, assignment: Assignment, submission: Submission
) -> Iterator[Statement]:
    for each in filter(None, (*case.adjustments, case.repair, *case.dismiss)):
        action = each.action
        if isinstance(action, AcceptRepair):
            files = {
                _replaced(assignment, Path(path).name, submission): text
                for path, text in action.files.items()
            }
            action = replace(action, files=files)
        name = case.key.text() if case.key else ""
        yield Statement(action, each.source, each.submission or case.submission, name)


def _replaced(assignment: Assignment, name: str, submission: Submission) -> str:
    """The student's file of the same name, or else the one that is graded."""
    if submission.entry is None:
        return copy_name(assignment)
    alike = [each for each in (submission.entry, *submission.files) if each.rpartition("/")[2] == name]
    return alike[0] if alike else submission.entry


def _special_cases(
    enrolments: Sequence[Enrolment], directory: Directory, policy: Policy, has_roster: bool
) -> list[SpecialCase]:
    """The policy's entry for each enrolment."""
    cases = [SpecialCase()] * len(enrolments)
    for case in policy.students.values():
        assert case.key
        if case.owners and not has_roster:
            case.owners[0].fail("'is' names a student on the roster, so it needs --roster.")
        if case == SpecialCase(case.key, owners=case.owners):
            continue  # it only says whose the work is
        for key in case.owners or [case.key]:
            number = directory.find(key)
            if first := cases[number].key:
                key.fail(f"{key.text()!r} is the student on line {first.line} again. Join the two entries.")
            cases[number] = case
    return cases


def _platform_says(enrolment: Enrolment, case: SpecialCase, layout: str) -> Lateness | None:
    if case.due or case.submitted:
        return None
    if enrolment.status.lateness:
        return enrolment.status.lateness
    if enrolment.hand_in.student.marked_late:
        return LATE
    return ON_TIME if layout == "Canvas" else None


def _read(
    enrolment: Enrolment, assignment: Assignment, policy: Policy, case: SpecialCase, terms: StudentTerms
) -> Submission:
    hand_in = _chosen_attempt(enrolment.hand_in, case, policy)
    file = case.file.text() if case.file else ""
    if hand_in.clone and terms.due:
        submission = _read_clone(hand_in, assignment, policy, case, terms)
    else:
        submission = read_hand_in(hand_in, assignment, terms.cut_off, policy.platform_zone, file)
    if case.file and not submission.entry and not submission.fault:
        case.file.fail(f"{submission.id} has no file to grade at {file!r}. Copy the path from the report.")
    time = case.submitted or in_zone(submission.submitted_at, policy.platform_zone)
    if policy.due and time and not time.tzinfo:
        raise GraderError(
            "The submission times have no zone. Add a line such as 'zone: Europe/Paris' to the policy."
        )
    submission = replace(submission, submitted_at=time)
    if case.submitted and any(note.kind == NoteKind.NO_SUBMISSION for note in submission.notes):
        text = "The policy has a submission time for this student, but no work was found."
        return replace(submission, notes=(Note(NoteKind.NOT_IN_DOWNLOAD, text),))
    return submission


def _read_clone(
    hand_in: HandIn, assignment: Assignment, policy: Policy, case: SpecialCase, terms: StudentTerms
) -> Submission:
    """A time that staff give settles any doubt, and no commit after it counts."""
    from grader.submissions.commits import read_clone

    assert hand_in.clone and terms.due
    listed_time = in_zone(hand_in.student.submitted_at, policy.platform_zone or terms.due.tzinfo)
    student = replace(hand_in.student, submitted_at=listed_time)
    cut_off = case.submitted + timedelta(minutes=1) if case.submitted else terms.cut_off
    try:
        work = read_clone(
            student, hand_in.clone, assignment, terms.due, cut_off, case.file.text() if case.file else ""
        )
    except MachineError as error:
        return noted(student, Note(NoteKind.GRADER_ERROR, str(error)))
    settled = (NoteKind.COMMIT_IN_DOUBT,) if case.submitted else ()
    return replace(work, notes=tuple(note for note in work.notes if note.kind not in settled))


def _chosen_attempt(hand_in: HandIn, case: SpecialCase, policy: Policy) -> HandIn:
    """Staff who give the time of one attempt mean that attempt, and not a later one at an earlier time."""
    if case.submitted is None:
        return hand_in
    chosen = []
    for attempt in hand_in.attempts:
        time = in_zone(attempt.time, policy.platform_zone)
        if time and time.timestamp() // 60 == case.submitted.timestamp() // 60:
            chosen.append(attempt)
    return replace(hand_in, attempts=chosen or hand_in.attempts)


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


def enrol(
    download: Download, roster: Roster, cases: Mapping[str, SpecialCase], timed: bool
) -> tuple[list[Enrolment], list[Note]]:
    """The students, and notes for staff. `timed` says whether submission times matter."""
    hand_ins = download.hand_ins
    students = [each.student for each in hand_ins]
    given = _given(students, roster, cases)
    matching = match([person_of(each) for each in students], roster.people, given)
    statuses = moodle_worksheet.statuses(roster) if timed else [PlatformStatus()] * len(roster.people)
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
            student = _with_status(student, roster, row, times[row], statuses[row])
            sharers = students[number].id if len(rows) > 1 else student.group
            student = replace(student, group=roster.people[row].group or sharers)
            hand_in = replace(hand_ins[number], student=student)
            enrolments.append(
                Enrolment(hand_in, students[number].id, statuses[row], roster.people[row].group)
            )
    for row, student in _absent(roster, matching, kind):
        enrolments.append(Enrolment(HandIn(student, ()), "", statuses[row], roster.people[row].group))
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


def _usual_kind(students: Sequence[Submission], roster: Roster, matching: Matches) -> str:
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
    student: Submission, roster: Roster, row: int, time: datetime | None, status: PlatformStatus
) -> Submission:
    state = moodle_worksheet.state_of(roster, row)
    if state in _BY_STATE:
        student = noted(student, _BY_STATE[state])
    if state == "reopened":
        return student  # the row's time is that of the reopening, and not of this work
    if time and not time.second:
        time += timedelta(seconds=status.seconds)
    marked_late = student.marked_late or moodle_worksheet.is_marked_late(roster, row)
    return replace(student, submitted_at=time, marked_late=marked_late)


def _absent(roster: Roster, matching: Matches, kind: str) -> Iterator[tuple[int, Submission]]:
    taken = {row for rows in matching.rows.values() for row in rows}
    doubted = {row for rows in matching.doubts.values() for row in rows}
    for row, person in enumerate(roster.people):
        if row in taken:
            continue
        note = _UNCERTAIN if row in doubted else moodle_worksheet.why_work_is_elsewhere(roster, row)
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


def _staff_notes(students: Sequence[Submission], roster: Roster, matching: Matches) -> Iterator[Note]:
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
