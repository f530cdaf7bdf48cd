"""A download, a roster and a policy -> the submissions to grade and the terms of each."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from grader.course import worksheet
from grader.course.deadlines import Deadlines
from grader.course.decisions import AcceptRepair
from grader.course.directory import Directory
from grader.course.enrolment import Enrolment, enrol
from grader.course.identities import Identities, Identity
from grader.course.lateness import LATE, ON_TIME, Lateness
from grader.course.people import fold
from grader.course.policy import Policy, SpecialCase, read_policy
from grader.course.roster import read_roster
from grader.course.terms import Terms
from grader.course.tutor_sheets import read_tutor_sheets
from grader.course.versions import Statement, Versions
from grader.model.assignment import Assignment
from grader.model.errors import GraderError, suggestion
from grader.model.notes import Note, NoteKind
from grader.model.submission import Submission
from grader.submissions.cohort import in_zone, open_download, read_hand_in
from grader.submissions.handin import HandIn
from grader.submissions.reading import noted
from grader.submissions.wording import listed


@dataclass(frozen=True)
class Course:
    submissions: tuple[Submission, ...]  # sorted by id
    notes: tuple[Note, ...]  # for staff, about the cohort as a whole
    layout: str
    terms: Mapping[str, Terms]  # by submission id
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
        deadlines = Deadlines.of(rules, [each.standing for each in enrolments])
        zone_in_doubt = bool(class_list and worksheet.shows_a_deadline(class_list) and not rules.zone_stated)
        directory = _directory(enrolments, has_roster=bool(class_list))
        cases = _special_cases(enrolments, directory, rules, has_roster=bool(class_list))
        from_sheets = read_tutor_sheets(marks, assignment, directory)
        from_groups = _group_adjustments(enrolments, rules)
        terms, submissions, people, said = {}, [], [], {}
        for number, (enrolment, case) in enumerate(zip(enrolments, cases, strict=True)):
            own_due = deadlines.own(case, enrolment.standing)
            own = Terms(
                assignment.max_score,
                due=own_due or rules.due,
                extended=own_due is not None,
                late=rules.late,
                platform_says=_platform_says(enrolment, case, download.layout),
                zone_in_doubt=zone_in_doubt,
                repairs=rules.repairs,
            )
            submission = _read(enrolment, assignment, rules, case, own)
            has_times = bool(submission.origin or (class_list and "time" in class_list.columns))
            submission = noted(submission, *_unknown_time(submission, own, has_times))
            submissions.append(submission)
            people.append(Identity.of(submission, enrolment.download_id))
            terms[submission.id] = own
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
    notes += _untimed(submissions, rules)
    notes += _disputed(submissions, terms)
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
        return assignment.file or "mended.py"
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
    if enrolment.standing.lateness:
        return enrolment.standing.lateness
    if enrolment.hand_in.student.marked_late:
        return LATE
    return ON_TIME if layout == "Canvas" else None


def _read(
    enrolment: Enrolment, assignment: Assignment, policy: Policy, case: SpecialCase, terms: Terms
) -> Submission:
    hand_in = _chosen_attempt(enrolment.hand_in, case, policy)
    file = case.file.text() if case.file else ""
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


def _unknown_time(submission: Submission, terms: Terms, has_times: bool) -> Iterator[Note]:
    """If neither a platform nor the roster `has_times`, work is late only where the policy says so."""
    has_work = submission.entry or any(note.kind == NoteKind.CODE_NOT_RUN for note in submission.notes)
    if submission.submitted_at or not has_work:
        return
    if not (terms.due and (terms.late.per_day or terms.late.cut_off is not None)):
        if submission.marked_late:
            text = "The platform marks this late. No policy sets a penalty for that."
            yield Note(NoteKind.LATE_WITHOUT_TIME, text)
    elif submission.marked_late:
        text = "The platform marks this late but gives no time, so the penalty is not known."
        yield Note(NoteKind.TIME_UNKNOWN, text)
    elif has_times and not _is_canvas(submission):
        yield Note(NoteKind.TIME_UNKNOWN, "It is not known when this was handed in, or whether it was late.")


def _is_canvas(submission: Submission) -> bool:
    """Canvas gives no times, but what it does not mark as late was on time."""
    return submission.origin is not None and submission.origin.platform == "Canvas"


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


def _untimed(submissions: Sequence[Submission], policy: Policy) -> Iterator[Note]:
    untimed = [each for each in submissions if each.entry and not each.submitted_at]
    ids = [each.id for each in untimed if each.marked_late or not _is_canvas(each)]
    if policy.due and ids:
        text = (
            f"No submission time is known, so no late penalty can be worked out, for {listed(ids)}. "
            "Give times in the roster's 'Submitted at' column, or as 'submitted' in the policy."
        )
        yield Note(NoteKind.NO_TIMES, text)


def _disputed(submissions: Sequence[Submission], terms: Mapping[str, Terms]) -> Iterator[Note]:
    if ids := [each.id for each in submissions if terms[each.id].is_disputed(each)]:
        text = (
            f"The platform and the policy disagree on how late the work is, for {listed(ids)}. Check 'due', "
            "and set 'platform_zone' to the zone of the roster's times. In Moodle, that is the zone of "
            "whoever downloaded the worksheet."
        )
        yield Note(NoteKind.PLATFORM_ZONE, text)
