"""One student's marked work and all that staff have said -> the result that the reports show."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction

from grader.course.decisions.actions import AcceptRepair, Comment, Dismiss, GiveMark, RefuseRepair
from grader.course.decisions.agreement import Agreement, agree
from grader.course.decisions.ledger import Ledger
from grader.course.final_mark import final_mark
from grader.course.lateness import StudentTerms
from grader.feedback.cards import Explanation
from grader.feedback.student_code import StudentCode
from grader.judge import mark_submission
from grader.model.assignment import Assignment
from grader.model.notes import Note, NoteKind
from grader.model.observation import Machine, Observed
from grader.model.results import AcceptedRepair, Credit, Repair, SubmissionResult, add_up, raw_mark
from grader.model.submission import Submission
from grader.model.text import listed

MarkCopy = Callable[[Assignment, Submission], SubmissionResult]  # runs a program confined, and marks it


@dataclass(frozen=True)
class Student:
    marked: SubmissionResult  # on every case, before anything that staff said
    terms: StudentTerms
    explanations: tuple[Explanation, ...] = ()
    random_inputs: int | None = None
    searched: bool = True  # for a repair, or there was no need


class Assessor:
    """Gathers what `final_mark` needs, which can take a run of an edited copy.

    Dropped cases are still run, and are taken out only here, so that the decision can be undone.
    """

    def __init__(self, whole: Assignment, machine: Machine, ledger: Ledger, mark_copy: MarkCopy) -> None:
        self.machine, self.ledger, self._whole, self._mark_copy = machine, ledger, whole, mark_copy
        # Each tutor's drops were allowed, but together they may not be. Then none counts.
        self._bad_drops = why_not_dropped(whole, ledger.dropped)
        self.dropped = frozenset() if self._bad_drops else ledger.dropped
        self.assignment = without_cases(whole, self.dropped)  # as the reports have it

    def agreement(self, submission: Submission, terms: StudentTerms) -> Agreement:
        agreement = agree(self.assignment, submission, terms.decisions, self.ledger)
        if not self._bad_drops:
            return agreement
        conflict = Note(NoteKind.CONFLICT, "Staff have yet to agree on which cases to drop.")
        return replace(agreement, obstacles=(*agreement.obstacles, conflict))

    def notes(self, students: Collection[str]) -> list[Note]:
        """For staff, about the cohort as a whole."""
        notes = self.ledger.notes(students)
        if not self._bad_drops:
            return notes
        text = f"Every mark is held. {self._bad_drops} Bring one back under Cases in `grader review`."
        return [
            Note(NoteKind.CONFLICT, text),
            *(each for each in notes if each.kind != NoteKind.CASES_DROPPED),
        ]

    def assess(self, student: Student) -> SubmissionResult:
        marked, terms = student.marked, student.terms
        agreement = self.agreement(marked.submission, terms)
        work = _with_tutors_marks(self.assignment, self._on_counted_cases(marked), agreement)
        work = self._with_repair(_with_comments(work, agreement), student, agreement)
        dismissed = tuple(each.flag for each in agreement.actions(Dismiss))
        work = replace(work, notes=(*work.notes, *terms.notes(work)), dismissed=dismissed)
        return replace(work, mark=final_mark(work, terms, agreement))

    def needs_search(self, marked: SubmissionResult, terms: StudentTerms) -> bool:
        """Whether the final mark rests on a repair that the grader has to find."""
        choice = _repair_choice(self.agreement(marked.submission, terms), terms)
        return _is_left_to_the_search(choice, marked)

    def mark_copy(self, copy: Submission) -> SubmissionResult:
        return self._run_on(self._mark_copy(self._whole, copy))

    def without_dropped(self, result: SubmissionResult) -> SubmissionResult:
        """From what was observed, with no run."""
        if not self.dropped:
            return result
        runs = tuple(each.observation for each in result.cases if each.case.id not in self.dropped)
        near_limit = {each.case.id: each.near_limit for each in result.cases}  # since times are not kept
        again = mark_submission(
            self.assignment, Observed(result.submission, result.trial, runs), self.machine
        )
        cases = tuple(replace(each, near_limit=near_limit[each.case.id]) for each in again.cases)
        notes = [note for note in again.notes if note.kind != NoteKind.NEAR_LIMIT]
        if any(each.near_limit and not each.case.hidden for each in cases):
            notes += (note for note in result.notes if note.kind == NoteKind.NEAR_LIMIT)
        return replace(again, cases=cases, notes=tuple(notes))

    def _run_on(self, result: SubmissionResult) -> SubmissionResult:
        """Without the dropped cases. Their timeouts cut nothing short, so the rest may have to run."""
        is_cut_short = any(each.verdict == "not-run" for each in result.cases)
        if is_cut_short and any(each.case.id in self.dropped for each in result.cases if not each.passed):
            return self._mark_copy(self.assignment, result.submission)
        return self.without_dropped(result)

    def _on_counted_cases(self, marked: SubmissionResult) -> SubmissionResult:
        result = self._run_on(marked)
        if not self.dropped or result.score is None:
            return result
        repair, located = (self._marked_again(each, result.score) for each in (marked.repair, marked.located))
        return replace(result, repair=repair, located=located)

    def _marked_again(self, repair: Repair | None, own: Fraction) -> Repair | None:
        after = repair and self.mark_copy(repair.submission)
        if repair is None or after is None or after.score is None or after.score <= own:
            return None
        gain = after.score - own
        return replace(repair, score=after.score, gain=gain, rules=after.rules, forfeited=after.forfeited)

    def _with_repair(
        self, work: SubmissionResult, student: Student, agreement: Agreement
    ) -> SubmissionResult:
        choice, marked = _repair_choice(agreement, student.terms), student.marked
        if choice is None or work.score is None:
            return work
        if isinstance(choice, RefuseRepair):
            text = f"No repair counts. {choice.reason}".strip()
            return _noted(work, Note(NoteKind.REPAIR_REFUSED, text, needs_human=False))
        if edit := choice.edit_of(work.submission.digest):
            return self._with_copy(work, choice, edited(self.assignment, work.submission, edit))
        if work.repair:
            return self._with_copy(work, choice, work.repair.submission)
        if marked.repair or not _is_left_to_the_search(choice, marked):
            return work  # there is nothing to gain
        if not student.searched:
            return _noted(
                work, Note(NoteKind.REPAIR_PENDING, "A repair may count, and has yet to be sought.")
            )
        if choice is student.terms.repairs:
            return work
        return _noted(
            work, Note(NoteKind.NO_REPAIR, "Staff accepted the grader's repair, but it finds none.")
        )

    def _with_copy(self, work: SubmissionResult, choice: AcceptRepair, copy: Submission) -> SubmissionResult:
        from grader.feedback.repairs.patches import diff

        result = self.mark_copy(copy)
        if result.score is None:
            return replace(_noted(work, Note(NoteKind.GRADER_ERROR, str(result.fault))), score=None)
        from_tutors = {name: work.criteria[name] for name in self.assignment.by_tutor}
        empty = dict.fromkeys(copy.files, b"")  # so that a file which staff added shows as new
        accepted = AcceptedRepair(
            diff(replace(work.submission, files={**empty, **work.submission.files}), copy),
            raw_mark({**result.criteria, **from_tutors}, result.rules),
            choice.penalty,
            choice.reason,
            by_staff=bool(choice.files),
        )
        if choice.files and not result.started:
            work = _noted(work, Note(NoteKind.REPAIR_BROKEN, "The copy that staff edited does not load."))
        if result.unconfirmed and accepted.worth > (work.score or 0):
            work = replace(work, unconfirmed=replace(result.unconfirmed, of_copy=True))
        return replace(work, accepted=accepted)


def copy_name(assignment: Assignment) -> str:
    """Of the file that staff write for a student who has nothing to grade."""
    return assignment.file or "edited.py"


def edited(assignment: Assignment, submission: Submission, files: Mapping[str, bytes]) -> Submission:
    """With `files` in place of those of the same names. Where there was nothing to grade, it is the first."""
    entry = submission.entry or (assignment.file if assignment.file in files else next(iter(files)))
    return replace(submission, files={**submission.files, **files}, entry=entry)


def without_cases(assignment: Assignment, dropped: Collection[str]) -> Assignment:
    """Each criterion keeps its weight, which its other checks share."""
    if not dropped:
        return assignment
    cases = tuple(each for each in assignment.cases if each.id not in dropped)
    return replace(assignment, cases=cases, hidden_cases=sum(each.hidden for each in cases))


def why_not_dropped(assignment: Assignment, dropped: Collection[str]) -> str | None:
    """The marks that nobody could earn without these cases, if there are any."""
    left = without_cases(assignment, dropped)
    lost = [name for name in assignment.rubric if assignment.checks[name] and not left.checks[name]]
    if assignment.right_implementations and not left.right_implementations:
        # Tests catch a wrong implementation only if they pass a right one.
        lost += (name for case in left.cases if case.tests for step in case.steps for name in step.marks)
    if not lost:
        return None
    return f"Without {listed(sorted(dropped), most=30)}, nobody could earn the marks for {lost[0]}."


def _repair_choice(agreement: Agreement, terms: StudentTerms) -> AcceptRepair | RefuseRepair | None:
    """A decision on this student stands in the place of the policy's rule for everyone."""
    if RefuseRepair().question in agreement.disputed:
        return None
    own: list[AcceptRepair | RefuseRepair] = [
        *agreement.actions(AcceptRepair),
        *agreement.actions(RefuseRepair),
    ]
    return own[0] if own else terms.repairs


def _is_left_to_the_search(choice: AcceptRepair | RefuseRepair | None, marked: SubmissionResult) -> bool:
    if not isinstance(choice, AcceptRepair) or choice.edit_of(marked.submission.digest):
        return False
    return marked.submission.entry is not None and marked.score is not None and not marked.passed


def _with_tutors_marks(
    assignment: Assignment, result: SubmissionResult, agreement: Agreement
) -> SubmissionResult:
    given = {each.criterion: each.marks for each in agreement.actions(GiveMark)}
    weights = {name: assignment.rubric[name] for name in assignment.by_tutor if name in given}
    credits = [Credit(name, given[name], weight, "tutor") for name, weight in weights.items()]
    return replace(
        result.with_criteria(add_up(weights, credits)),
        credits=(*result.credits, *credits),
        items=agreement.items,
        marked_by={
            each.action.criterion: each.author
            for each in agreement.counting
            if isinstance(each.action, GiveMark)
        },
        awaited=tuple(name for name in assignment.by_tutor if name not in given),
    )


def _with_comments(result: SubmissionResult, agreement: Agreement) -> SubmissionResult:
    comments, annotations = [], []
    for decision in agreement.counting:
        if isinstance(comment := decision.action, Comment):
            if line := StudentCode(result.submission).annotate(
                comment.file, comment.line, comment.text, decision.by
            ):
                annotations.append(line)
            else:
                comments.append(comment.text)
    return replace(result, comments=tuple(comments), annotations=tuple(annotations))


def _noted(result: SubmissionResult, note: Note) -> SubmissionResult:
    return replace(result, notes=(*result.notes, note))
