"""A download, a roster and a policy -> the submissions to grade and the terms of each."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from grader.course.enrolment import Enrolment, enrol, find_named
from grader.course.policy import Policy, SpecialCase, read_policy
from grader.course.roster import read_roster
from grader.course.terms import Terms
from grader.errors import GraderError
from grader.intake.cohort import Cohort, in_zone, open_download, read_hand_in
from grader.intake.handin import HandIn, with_unique_ids
from grader.intake.reading import noted
from grader.intake.wording import listed
from grader.model.assignment import Assignment
from grader.model.results import SubmissionResult
from grader.model.submission import Note, Submission


@dataclass(frozen=True)
class Course(Cohort):
    terms: Mapping[str, Terms]  # by submission id

    def settle(self, result: SubmissionResult) -> SubmissionResult:
        """`result` with the adjustments and notes that make its `final` the mark for the gradebook."""
        return self.terms[result.submission.id].settle(result)


def open_course(
    path: Path | str,
    assignment: Assignment,
    roster: Path | None = None,
    policy: Path | None = None,
    ignore: Collection[Path] = (),
) -> Course:
    """`ignore` holds paths, such as the output folder, that are no student's even if they lie in `path`."""
    rules = read_policy(policy) if policy else Policy()
    class_list = read_roster(roster) if roster else None
    with open_download(Path(path), assignment, [*ignore, *filter(None, (roster, policy))]) as download:
        enrolments, notes = [Enrolment(each) for each in download.hand_ins], list[Note]()
        if class_list:
            enrolments, notes = enrol(download.hand_ins, class_list, rules.students, timed=bool(rules.due))
            hand_ins = with_unique_ids([each.hand_in for each in enrolments])
            enrolments = [replace(each, hand_in=new) for each, new in zip(enrolments, hand_ins, strict=True)]
        cases = _special_cases(enrolments, rules, has_roster=bool(class_list))
        terms, submissions = {}, []
        for enrolment, case in zip(enrolments, cases, strict=True):
            own = Terms(
                assignment.max_score, case.due or rules.due, bool(case.due), rules.late, case.adjustments
            )
            submissions.append(_read(enrolment, assignment, rules, case, own))
            terms[submissions[-1].id] = own
    submissions.sort(key=lambda each: each.id)
    notes += _untimed(submissions, rules, download.layout)
    return Course(tuple(submissions), (*download.notes, *notes), download.layout, terms)


def _special_cases(enrolments: Sequence[Enrolment], policy: Policy, has_roster: bool) -> list[SpecialCase]:
    students = [each.hand_in.student for each in enrolments]
    ids = [each.id for each in students]
    aliases = [(each.download_id, *each.hand_in.student.identifiers.values()) for each in enrolments]
    among = "in the download or on the roster" if has_roster else "in the download (and there is no --roster)"
    cases = [SpecialCase()] * len(students)
    for case in policy.students.values():
        assert case.key
        if case.owners and not has_roster:
            case.owners[0].fail("'is' names a student on the roster, so it needs --roster.")
        if case == SpecialCase(case.key, owners=case.owners):
            continue
        for key in case.owners or [case.key]:
            number = find_named(key, ids, aliases, among)
            if first := cases[number].key:
                key.fail(f"{key.text()!r} is the student on line {first.line} again. Join the two entries.")
            cases[number] = case
    return cases


def _read(
    enrolment: Enrolment, assignment: Assignment, policy: Policy, case: SpecialCase, terms: Terms
) -> Submission:
    hand_in = _chosen_attempt(enrolment.hand_in, case, policy)
    file = case.file.text() if case.file else ""
    submission = read_hand_in(hand_in, assignment, terms.cut_off, policy.platform_zone, file)
    if case.file and not submission.entry:
        case.file.fail(f"{submission.id} has no file to grade at {file!r}. Copy the path from the report.")
    time = case.submitted or in_zone(submission.submitted_at, policy.platform_zone)
    if policy.due and time and not time.tzinfo:
        raise GraderError(
            "The submission times have no zone. Add a line such as 'zone: Europe/Paris' to the policy."
        )
    submission = replace(submission, submitted_at=time)
    if submission.marked_late and not time and submission.entry:
        text = "The platform marks this late, but gives no time. No penalty was applied."
        return noted(submission, Note("late-without-time", text))
    return submission


def _chosen_attempt(hand_in: HandIn, case: SpecialCase, policy: Policy) -> HandIn:
    """Staff who give the time of one attempt mean that attempt, and not a later one at an earlier time."""
    minute = case.submitted and case.submitted.timestamp() // 60
    chosen = [
        each
        for each in hand_in.attempts
        if (time := in_zone(each.time, policy.platform_zone)) and time.timestamp() // 60 == minute
    ]
    return replace(hand_in, attempts=chosen or hand_in.attempts)


def _untimed(submissions: Sequence[Submission], policy: Policy, layout: str) -> Iterator[Note]:
    # Canvas gives no times either, but what it does not mark as late was on time.
    untimed = [each for each in submissions if each.entry and not each.submitted_at]
    ids = [each.id for each in untimed if each.marked_late or layout != "Canvas"]
    if policy.due and ids:
        text = (
            f"No submission time is known, so no late penalty was applied, for {listed(ids)}. "
            "Give times in the roster's 'Submitted at' column, or as 'submitted' in the policy."
        )
        yield Note("no-times", text)
