"""Who gets which feedback, and why anyone gets none."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import TypeVar

from grader.course.export.feedback_text import CommentColumn
from grader.course.export.gradebook import Column, FilledGradebook, Remark, why_no_mark
from grader.course.export.marks import CohortMarks, Mark
from grader.course.export.uploads import (
    BLACKBOARD,
    BRIGHTSPACE,
    CANVAS,
    MOODLE,
    Destination,
    UnreachableError,
)
from grader.course.roster.class_list import Roster, column_headed
from grader.course.roster.people import Person, described, squeeze
from grader.feedback.report import Report
from grader.model.errors import GraderError
from grader.model.notes import Note, NoteKind
from grader.model.results import format_mark
from grader.model.submission import Origin

_ABOUT_MATCHING = (
    NoteKind.MATCHED_LOOSELY,
    NoteKind.NOT_ON_ROSTER,
)  # notes that tell a student nothing of their work
_SKIPPED_ZERO = "Moodle skips a 0 where a comment was saved with no grade, so enter this one by hand"


@dataclass
class FeedbackUpload:
    platform: Destination
    files: dict[str, bytes] = field(default_factory=dict)  # by their names in the zip
    cells: dict[int, dict[int, str]] = field(default_factory=dict)  # by line, then by column
    reached: int = 0  # how many students the files are for
    unreached: list[Remark] = field(default_factory=list)
    comment_only: list[Remark] = field(default_factory=list)
    to_check: list[Remark] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _Student:
    who: str
    person: Person | None  # None if the sheet has no row for them
    report: Report | None  # their own
    withheld: str | None  # why they are to get nothing
    has_comment: bool = False

    @property
    def origin(self) -> Origin | None:
        return self.report.result.submission.origin if self.report else None


def prepare(
    report_of: Callable[[str], Report],
    roster: Roster,
    column: Column,
    marks: CohortMarks,
    filling: FilledGradebook,
    is_new_moodle: bool = False,
) -> FeedbackUpload:
    """Everything is made anew from the students' own reports, so no page for staff can be picked up."""
    own = {each.student.id: _own_report(report_of(each.student.id), each) for each in marks.students}
    returns = FeedbackUpload(_platform_of(roster, list(own.values())))
    students = [*_in_the_sheet(returns, roster, column, filling, own), *_without_a_row(marks, filling, own)]
    groups = {squeeze(person.group) for person in roster.people} - {""}
    by_group = any(squeeze(each.origin.name) in groups for each in students if each.origin)
    for party in _parties(students, returns.platform, by_group):
        _send(returns, party, by_group, () if is_new_moodle else roster.people)
    returns.warnings += _warnings(returns, roster, list(own.values()))
    return returns


def _own_report(report: Report, mark: Mark) -> Report:
    if report.result.final != mark.final:  # or the feedback would state another mark than the sheet
        raise GraderError(
            f"The mark of {mark.student.id} has changed since the results were written. "
            "Export again, from the folder of reports."
        )
    notes = tuple(note for note in report.result.notes if note.kind not in _ABOUT_MATCHING)
    return replace(report, result=replace(report.result, notes=notes))


def _platform_of(roster: Roster, reports: Sequence[Report]) -> Destination:
    if "moodle_id" in roster.columns:
        return MOODLE
    if column_headed(roster, "Feedback to Learner") is not None:
        return BLACKBOARD
    origins = {origin.platform for each in reports if (origin := each.result.submission.origin)}
    for platform in (CANVAS, BRIGHTSPACE):
        if platform.name in origins:
            return platform
    if MOODLE.name in origins:
        cause = "Moodle's feedback needs the assignment's grading worksheet as the sheet."
    elif BLACKBOARD.name in origins:
        cause = (
            "Blackboard takes feedback only in the sheet, which has no column 'Feedback to Learner'. "
            "Download the assignment's column alone, with its comments."
        )
    else:
        cause = (
            "Feedback goes back under the names in the download of Moodle, Canvas or Brightspace, and the "
            "work that was graded has no such names. Each student's page is in the reports, under students/."
        )
    raise GraderError(f"{cause} Nothing was written.")


def _in_the_sheet(
    returns: FeedbackUpload,
    roster: Roster,
    column: Column,
    filling: FilledGradebook,
    reports: dict[str, Report],
) -> Iterator[_Student]:
    """Only a row that gets a mark gets a comment, since one beside a blank grade would block a later 0."""
    comments = CommentColumn.of(roster)
    for entry in filling.entries:
        report = reports[entry.mark.student.id] if entry.mark else None
        rows, person = roster.rows[entry.person], roster.people[entry.person]
        scaled = _as_scaled(report, entry.value, column) if report and entry.value is not None else ""
        plain = report
        if report and scaled:
            notes = (Note(NoteKind.SCALED, scaled, False), *report.result.notes)
            report = replace(report, result=replace(report.result, notes=notes))
        if comments is None or entry.value is None:
            yield _Student(entry.who, person, report, entry.withheld)
            continue
        is_blocked = returns.platform is MOODLE and rows[0][comments.text] and not rows[0][column.number]
        if is_blocked and not entry.value:
            returns.to_check.append((entry.who, _SKIPPED_ZERO))
        if plain and not entry.withheld:
            returns.cells |= {row.line: comments.cells(row, plain, scaled) for row in rows}
        yield _Student(entry.who, person, report, entry.withheld, rows[0].line in returns.cells)


def _as_scaled(report: Report, value: Fraction, column: Column) -> str:
    if column.maximum in (None, report.assignment.max_score):
        return ""
    return f"In the gradebook, the mark is {format_mark(value)} / {format_mark(column.maximum or value)}."


def _without_a_row(
    marks: CohortMarks, filling: FilledGradebook, reports: dict[str, Report]
) -> Iterator[_Student]:
    placed = {entry.mark.student.id for entry in filling.entries if entry.mark}
    for mark in marks.students:
        if mark.student.id in placed:
            continue
        report = reports[mark.student.id]
        origin = report.result.submission.origin
        # Canvas's anonymous ids fit no row, but they do take a file back to whoever handed it in.
        is_anonymous = origin and origin.platform == CANVAS.name and origin.id.startswith("anon_")
        why = why_no_mark(mark) if is_anonymous else "the work was given to no row of the sheet"
        yield _Student(described(mark.student.id, mark.student.name), None, report, why)


def _parties(students: Sequence[_Student], platform: Destination, by_group: bool) -> list[list[_Student]]:
    """Those to whom the platform gives the same files."""
    parties = defaultdict[Origin | str | int, list[_Student]](list)
    for number, student in enumerate(students):
        if platform is MOODLE and by_group and student.person and student.person.group:
            parties[student.person.group].append(student)
        elif platform in (CANVAS, BRIGHTSPACE) and student.origin:
            parties[student.origin].append(student)
        else:
            parties[number].append(student)
    return list(parties.values())


def _send(
    returns: FeedbackUpload, party: Sequence[_Student], by_group: bool, at_risk: Sequence[Person]
) -> None:
    if returns.platform.files is None:
        left_out = [each for each in party if not each.has_comment]
        returns.unreached += ((each.who, each.withheld or "no submission") for each in left_out)
        return
    try:
        origin = _address(returns.platform, party, by_group)
        if returns.platform is MOODLE and by_group:
            _require_no_stranger(origin, party, at_risk)
        report = _report_for(origin, party)
        returns.files |= returns.platform.files(origin, report)
    except UnreachableError as error:
        for each in party:
            listing = returns.comment_only if each.has_comment else returns.unreached
            listing.append((each.who, each.withheld or str(error)))
        return
    returns.reached += len(party)
    for each in party if len(party) > 1 else ():
        if returns.platform is not MOODLE and not by_group:
            text = "the file goes to the member who handed in, and to the others only in a group assignment"
            returns.to_check.append((each.who, text))
        if each.report and each.report.result.final != report.result.final:
            returns.to_check.append(
                (each.who, "the members' marks differ, so the group's file has no final mark")
            )
        if each.report and _remarks(each.report) != _remarks(report) and not each.has_comment:
            returns.to_check.append((each.who, "a tutor's comment for this member alone is not in the file"))


def _remarks(report: Report) -> set[object]:
    return {*report.result.comments, *report.result.annotations, *report.result.items}


def _require_no_stranger(group: Origin, party: Sequence[_Student], people: Sequence[Person]) -> None:
    """Moodle 4.1 reads a group's id as a participant's number, and a download does not tell its version."""
    members = [each.person for each in party]
    if any(each.identifiers.get("moodle_id") == group.id and each not in members for each in people):
        raise UnreachableError(
            f"Moodle 4.1 would give the file to participant {group.id}. If yours is later, add --new-moodle"
        )


def _address(platform: Destination, party: Sequence[_Student], by_group: bool) -> Origin:
    """Raises UnreachableError unless everyone whom it reaches may have the feedback."""
    if held := [each.who for each in party if each.withheld]:
        raise UnreachableError(f"the group shares one file, and the feedback of {held[0]} is held back")
    origin, people = party[0].origin, [each.person for each in party if each.person]
    if platform is MOODLE and not by_group:
        return _participant(origin, people[0])
    if origin is None or origin.platform != platform.name:
        raise UnreachableError(f"{platform.name}'s download holds nothing of theirs to answer")
    if platform is MOODLE and any(squeeze(each.group) != squeeze(origin.name) for each in people):
        raise UnreachableError(
            f"the work came from {origin.name or origin.id}, and a sharer is in another group"
        )
    known = {each.identifiers["canvas_id"] for each in people if "canvas_id" in each.identifiers}
    if platform is CANVAS and known and origin.id not in known:
        raise UnreachableError(f"the file would go to another user of Canvas, {origin.id}")
    return origin


def _participant(origin: Origin | None, person: Person) -> Origin:
    """In a group assignment, a participant's number would reach the group that has the same id."""
    number = person.identifiers.get("moodle_id")
    if not number:
        raise UnreachableError("the row has no participant number")
    is_own = origin and origin.id == number and (not origin.name or Person(origin.name).is_named_like(person))
    if person.group and not is_own:
        raise UnreachableError(
            "the sheet has groups, and nothing shows that the work is this student's alone"
        )
    return Origin(MOODLE.name, number, person.name, ())


def _report_for(origin: Origin, party: Sequence[_Student]) -> Report:
    reports = [each.report for each in party if each.report]
    if not reports:
        raise UnreachableError("no submission")
    if len(reports) < len(party) or len({each.result.submission.digest for each in reports}) > 1:
        raise UnreachableError("the group shares one file, but its members were graded on different work")
    groups = [each.person.group for each in party if each.person]
    groups.append(reports[0].result.submission.group)
    name = next((each for each in groups if each and squeeze(each) == squeeze(origin.name)), "")
    return group_report(reports, name or "Your group") if name or len(party) > 1 else reports[0]


def _warnings(returns: FeedbackUpload, roster: Roster, reports: Sequence[Report]) -> Iterator[str]:
    if any(each.sees_hidden for each in reports):
        yield "The cohort was graded with --reveal, so this feedback shows the hidden cases."
    if returns.platform.files is None:
        yield f"{returns.platform.name} takes no files in bulk, so the comments are all of the feedback."
    if returns.platform is not MOODLE:
        return
    if CommentColumn.of(roster):
        yield "The worksheet replaces every comment, even with an empty cell, so use a fresh download."
    if not any(person.name for person in roster.people):
        yield "Under anonymous marking, students see this feedback at once, with the marks that it states."


_T = TypeVar("_T")
_FOR_ALL = (
    "This feedback is for the whole group, so it leaves out any mark, penalty or adjustment that is "
    "one member's own. Your final mark is in the gradebook."
)


def group_report(members: Sequence[Report], name: str) -> Report:
    """The members' reports must be on the same work."""
    report, results = members[0], [each.result for each in members]
    first = report.result
    times = {each.submission.submitted_at for each in results}
    submission = replace(
        first.submission,
        id=name,
        name=name,
        identifiers={},
        submitted_at=times.pop() if len(times) == 1 else None,
    )
    result = replace(
        first,
        submission=submission,
        notes=_common([each.notes for each in results]),
        comments=_common([each.comments for each in results]),
        annotations=_common([each.annotations for each in results]),
        items=_common([each.items for each in results]),
    )
    if any(each.accepted != first.accepted for each in results):
        result = replace(result, accepted=None)
    if all((each.criteria, each.mark) == (first.criteria, first.mark) for each in results):
        return replace(report, result=result)
    result = replace(result, mark=None, notes=(Note(NoteKind.GROUP, _FOR_ALL, False), *result.notes))
    own = [name for name in first.criteria if len({each.criteria[name] for each in results}) > 1]
    result = replace(result.with_criteria(dict.fromkeys(own, Fraction())), awaited=tuple(own))
    marks = tuple(each for each in report.marks if each.criterion not in own)
    return replace(report, result=result, marks=marks)


def _common(lists: Sequence[Sequence[_T]]) -> tuple[_T, ...]:
    return tuple(item for item in lists[0] if all(item in each for each in lists))
