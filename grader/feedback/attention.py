"""The "needs a human" list: the marks that somebody should look at, why, and what to do next."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from grader.feedback.cards import Feedback
from grader.feedback.lookalikes import LookAlikeFinder
from grader.model.assignment import Assignment
from grader.model.files import program_at
from grader.model.notes import UNSEEN_WORK, NoteKind
from grader.model.results import CaseResult, SubmissionResult, format_mark
from grader.model.text import clipped, counted

ALMOST_EVERYBODY = Fraction(4, 5)
MIN_STUDENTS = 5  # among fewer, a case that all fail says little
MAX_TEXT = 1_000  # characters

# Each of these says why a mark is 0, so the list of zeros takes its place.
CAUSES_OF_ZERO = ("past-cut-off", "no-code", "did-not-load")
# An accepted repair deals with these, and a mark that staff gave themselves with the rest as well.
RESOLVED_BY_REPAIR = ("did-not-load", "missing-package")
RESOLVED_BY_MARK = (
    *(*RESOLVED_BY_REPAIR, *CAUSES_OF_ZERO, *UNSEEN_WORK),
    *("zero", "no-submission", "timeout", "cut-short", "near-limit", "same-answer", "hidden-only"),
)


@dataclass(frozen=True)
class Flag:
    """One reason to look at one student."""

    student: str
    text: str  # whole sentences
    evidence: str = "mark"  # the id of the place on their staff page that shows it
    others: tuple[str, ...] = ()  # the students who share it
    at_stake: Fraction = Fraction()  # the marks that a repair earns


@dataclass(frozen=True)
class FlagGroup:
    """One reason for a look, and everyone it applies to. For staff."""

    kind: str  # a stable name for programs; a Note's kind, if it comes from notes
    title: str
    advice: str  # what to do next
    entries: tuple[Flag, ...] = ()  # the most at stake first, then by student
    cases: tuple[tuple[str, str], ...] = ()  # (id, a sentence on that case), in library order

    @property
    def students(self) -> tuple[str, ...]:
        return tuple(student for entry in self.entries for student in (entry.student, *entry.others))


class FlagCollector:
    """Fed one result at a time, in any order. A student's later result takes the place of the earlier."""

    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment
        self._entries: dict[str, dict[str, Flag]] = {}  # by student, then by kind
        self._failed: dict[str, list[str]] = {}  # ids of cases, by student
        self._judged: dict[str, list[str]] = {}  # likewise, those that were run
        self._copies = LookAlikeFinder(program_at(assignment.starter) if assignment.starter else b"")

    def add(self, result: SubmissionResult, feedback: Feedback) -> None:
        student = result.submission.id
        self._entries[student] = flags_of(result, feedback)
        self._copies.add(result.submission)
        if any(each.passed for each in result.cases):  # the other programs fail every case, good or bad
            unjudged = ("passed", "not-run", "grader-error")
            self._failed[student] = [each.case.id for each in result.cases if each.verdict not in unjudged]
            self._judged[student] = [
                each.case.id for each in result.cases if each.verdict not in unjudged[1:]
            ]

    def groups(self) -> tuple[FlagGroup, ...]:
        """The most urgent first."""
        by_kind = defaultdict(list)
        for _, entries in sorted(self._entries.items()):
            for kind, entry in entries.items():
                by_kind[kind].append(entry)
        for alike in self._copies.found():
            text = f"{alike.file} is {'the same byte for byte' if alike.verbatim else 'alike'}."
            by_kind["look-alike"].append(Flag(alike.students[0], text, "code", alike.students[1:]))
        for same_kind in by_kind.values():
            same_kind.sort(key=lambda entry: -entry.at_stake)
        found = [FlagGroup(kind, *reason_for(kind), tuple(entries)) for kind, entries in by_kind.items()]
        if cases := tuple(self._failed_by_most()):
            found.append(FlagGroup("failed-by-most", *reason_for("failed-by-most"), cases=cases))
        return tuple(sorted(found, key=lambda each: (urgency(each.kind), each.kind)))

    def _failed_by_most(self) -> Iterator[tuple[str, str]]:
        runs = Counter(case for cases in self._judged.values() for case in cases)
        failures = Counter(case for cases in self._failed.values() for case in cases)
        for case in self._assignment.cases:
            working = runs[case.id]
            if working >= MIN_STUDENTS and failures[case.id] >= ALMOST_EVERYBODY * working:
                yield (
                    case.id,
                    f"Failed by {failures[case.id]} of the {working} programs that ran it and pass any case.",
                )


def flags_of(result: SubmissionResult, feedback: Feedback) -> dict[str, Flag]:
    """Why one student needs a human, by kind. Whatever staff have resolved is left out."""
    entries = {}
    for kind, text, evidence in (*_from_notes(result), *_from_runs(result, feedback)):  # a run tells more
        entries[kind] = Flag(result.submission.id, clipped(text, MAX_TEXT), evidence)
    if repair := result.repair:
        edits = " ".join(f"{edit.text.rstrip('.')} ({edit.place})." for edit in repair.edits)
        before, least = format_mark(repair.score - repair.gain), "at least " if repair.cut_short else ""
        text = clipped(
            f"From {before} to {least}{_marks(repair.score)}{_lateness(result)}. {edits}", MAX_TEXT
        )
        at_stake = Fraction() if _has_note(result, NoteKind.PAST_CUT_OFF) else repair.gain
        entries["repair"] = Flag(result.submission.id, text, "repair", at_stake=at_stake)
    if "missing-package" in entries:
        entries.pop("did-not-load", None)
    if _is_zero(result) and "no-submission" not in entries:
        entries["zero"] = entries.get("no-code") or _zero(result, feedback)
        for kind in CAUSES_OF_ZERO:
            entries.pop(kind, None)
    resolved = _resolved(result) - {each.kind for each in result.held}
    return {kind: entry for kind, entry in entries.items() if kind not in resolved}


def _resolved(result: SubmissionResult) -> set[str]:
    """The kinds that staff have dealt with. An adjustment is how they mark work that would get 0."""
    manual = [each.amount for each in result.adjustments if each.manual]
    by_rule = sum((each.amount for each in result.adjustments if not each.manual), Fraction())
    resolved = set(result.dismissed)
    if manual and sum(manual) >= 0 and (result.score or 0) + by_rule <= 0:
        resolved.update(RESOLVED_BY_MARK)
    if result.accepted:
        resolved.update(RESOLVED_BY_REPAIR)
    if result.accepted or _has_note(result, NoteKind.REPAIR_REFUSED):
        resolved.add("repair")
    return resolved


def _has_note(result: SubmissionResult, kind: NoteKind) -> bool:
    return any(note.kind == kind for note in result.notes)


def _lateness(result: SubmissionResult) -> str:
    """What stands between a repaired mark and the gradebook, as the end of a sentence."""
    if _has_note(result, NoteKind.PAST_CUT_OFF):
        return ", but the work is past the cut-off, so the repair would change no final mark"
    return ", before any late penalty" if _has_note(result, NoteKind.LATE) else ""


def _is_zero(result: SubmissionResult) -> bool:
    """Work that nobody has seen has no mark yet, so it is no zero."""
    if result.submission.entry is None and any(note.kind in UNSEEN_WORK for note in result.notes):
        return False
    return result.final == 0 or (result.score == 0 and not result.accepted)


def _zero(result: SubmissionResult, feedback: Feedback) -> Flag:
    student = result.submission.id
    if earned := result.accepted.score if result.accepted else result.score:
        reasons = " ".join(f"{each.reason.rstrip('.')}." for each in result.adjustments if each.amount < 0)
        return Flag(student, clipped(f"The work earned {_marks(earned)}. {reasons}", MAX_TEXT))
    if not feedback.problems:
        return Flag(student, "It earned nothing.")
    costliest = feedback.problems[0]
    text = f"{costliest.title}. {costliest.contrast}." if costliest.contrast else f"{costliest.title}."
    if len(feedback.problems) > 1:
        text = f"Of {len(feedback.problems)} problems, this costs the most: {text}"
    if result.repair:
        text += f" With a repair it earns {_marks(result.repair.score)}{_lateness(result)}."
    return Flag(student, clipped(text, MAX_TEXT), "problem-1")


def _from_notes(result: SubmissionResult) -> Iterator[tuple[str, str, str]]:
    texts = defaultdict(list)
    for note in result.notes:
        if note.needs_human or note.kind == NoteKind.NO_SUBMISSION:
            texts[note.kind].append(note.text)
    for reason in result.held:  # most of a class waits for its tutors, and the queue has a part for that
        if reason.kind != NoteKind.AWAITING_TUTOR and reason.text not in texts[reason.kind]:
            texts[reason.kind].append(reason.text)
    for kind, sentences in texts.items():
        yield kind, " ".join(sentences), "mark"


def _from_runs(result: SubmissionResult, feedback: Feedback) -> Iterator[tuple[str, str, str]]:
    """The kind, a sentence and the evidence. These cover hidden cases, of which no note may tell."""
    if result.score is None:
        yield "grader-error", result.fault or "The grader failed.", "mark"
    for number, problem in enumerate(feedback.problems, 1):
        if problem.kind in ("did-not-load", "missing-package"):
            yield problem.kind, f"{problem.title}.", f"problem-{number}"
        elif problem.kind == "same-answer":
            yield problem.kind, f"It shows in {counted(len(problem.cases), 'case')}.", f"problem-{number}"

    def link(case: CaseResult) -> str:
        return f"case-{result.cases.index(case) + 1}"

    if doubted := result.unconfirmed:
        where = " of the repaired copy" if doubted.of_copy else ""
        text = f"A second run{where} did not confirm {_named(doubted.cases)}: {_marks(doubted.marks)} in all."
        yield "unconfirmed", text, "unconfirmed"
    if refused := _refused(result):
        yield "confinement", refused_in(result), link(refused[0])
    if slow := [each for each in result.cases if each.verdict == "timeout" and result.started]:
        yield "timeout", f"Timed out in {_named(slow)}.", link(slow[0])
    if close := [each for each in result.cases if each.near_limit]:
        yield "near-limit", f"Ended within 20% of the time limit in {_named(close)}.", link(close[0])
    failed = [each for each in result.cases if not each.passed]
    public = any(not each.case.hidden for each in result.cases)
    if public and failed and result.score is not None and all(each.case.hidden for each in failed):
        lost = _marks(sum((each.cost for each in feedback.problems), Fraction()))
        yield "hidden-only", f"Lost {lost} in {_named(failed)}.", link(failed[0])


def refused_in(result: SubmissionResult) -> str:
    """For staff alone, since it covers the hidden cases too. The student's note covers the rest."""
    refused = _refused(result)
    if not refused or refused[0].observation is None:
        return ""
    first = refused[0].observation.refusals[0]
    return f"The sandbox blocked something in {_named(refused)}. The program first tried to {first}."


def _refused(result: SubmissionResult) -> list[CaseResult]:
    return [each for each in result.cases if each.observation and each.observation.refusals]


def _marks(amount: Fraction) -> str:
    shown = format_mark(amount)
    return "1 mark" if shown == "1" else f"{shown} marks"


def _named(results: Sequence[CaseResult]) -> str:
    more = f" and {len(results) - 3} more" if len(results) > 3 else ""
    return ", ".join(each.case.id for each in results[:3]) + more


class Reason(NamedTuple):
    title: str
    advice: str  # whole sentences; `code` stands between backticks


_MARK_IT = "To give a mark yourself, even a 0, add an adjustment in `grader review` or in the policy."
_DISMISS = "Then dismiss this in `grader review`, or with `dismiss` in the policy."
_SAY_WHOSE = "Say whose work it is with `is` in the policy, and grade again."

# By kind, which is that of a Note wherever there is one. The most urgent come first.
REASONS = {
    "grader-error": Reason("The grader failed", "Fix the cause and grade again."),
    "conflict": Reason("Staff disagree", "Agree on one decision, and remove the other."),
    "decision-lapsed": Reason(
        "A decision is out of date",
        "Look at the new work, and keep or remove each decision in `grader review`. To keep one in the "
        "policy or a sheet, give the digest at the foot of the student's page as its `submission`.",
    ),
    "decisions-unplaced": Reason(
        "A decision may belong to this student",
        "Grade with the roster that was used when it was made, or keep or remove it in `grader review`.",
    ),
    "decision-missing": Reason(
        "A saved comment is missing",
        "Get the missing decisions file from the tutor who saved it, or remove the comment.",
    ),
    "unconfirmed": Reason(
        "A pass may be forged",
        "Compare the two runs, and read the code: an honest program can differ too. If the passes should not "
        f"count, take their marks off with an adjustment. {_DISMISS}",
    ),
    "commit-in-doubt": Reason(
        "The commit's time is in doubt",
        f"Give the true time as `submitted` in the policy, or check that the commit's is right. {_DISMISS}",
    ),
    "not-shown": Reason(
        "A table or picture is damaged or too large",
        f"Run the program yourself to see what it gives. {_DISMISS}",
    ),
    "uncommitted": Reason(
        "The clone has uncommitted changes",
        "To grade a commit, clone it afresh. Otherwise check when it was handed in.",
    ),
    "repair-pending": Reason("The search for a repair is not finished", "Let `grader grade` finish."),
    "awaiting-tutor": Reason("Waiting for a tutor's mark", "Give it in `grader review`, or in a sheet."),
    "code-not-run": Reason(
        "Code was handed in, but not run",
        f"Name the file to grade with `file` in the policy, or accept an edited copy. {_MARK_IT}",
    ),
    "unreadable": Reason(
        "Handed in, but not all of it could be read",
        f"Open the upload yourself. Put a readable copy in the download, and grade again. {_MARK_IT}",
    ),
    "refused": Reason(
        "Handed in, but over a limit",
        f"Remove the unneeded files from your copy of the upload, and grade again. {_MARK_IT}",
    ),
    "several-candidates": Reason(
        "Several files could be the work", "Name the one to grade with `file` in the policy, and grade again."
    ),
    "reopened": Reason(
        "Reopened, so the work is not in the download",
        f"Fetch the earlier attempt from the platform, add it to the download, and grade again. {_MARK_IT}",
    ),
    "not-in-download": Reason(
        "Handed in, but not in the download",
        f"Download the submissions again with no filter, and grade again. {_MARK_IT}",
    ),
    "uncertain-match": Reason("A submission may belong to this student", _SAY_WHOSE),
    "late-in-doubt": Reason(
        "It is unclear how late the work is",
        "State `platform_zone` in the policy, or give the student's `submitted` time there.",
    ),
    "time-unknown": Reason(
        "It is not known when the work was handed in",
        "Give the time in the roster's `Submitted at` column, or as the student's `submitted` in the policy.",
    ),
    "failed-by-most": Reason(
        "Cases that almost everybody fails",
        "Check each against the task. If it is wrong or unfair, fix it in the library and grade again.",
    ),
    "zero": Reason(
        "Marks of zero",
        f"Look at each before the marks go out, since one small mistake can cost everything. {_MARK_IT}",
    ),
    "repair": Reason(
        "A small repair earns marks",
        "Each repair was run on a copy, and counts only once it is accepted. "
        "Accept or refuse it in `grader review` or in the policy.",
    ),
    "repair-broken": Reason("An edited copy does not load", "Correct that copy, and grade again."),
    "no-repair": Reason(
        "A repair is accepted, but none was found",
        "Accept an edited copy instead, or remove the decision.",
    ),
    "missing-package": Reason(
        "A package is missing",
        "If the task allows it, install it and grade again. If it is the student's own file, ask for it.",
    ),
    "confinement": Reason(
        "The sandbox blocked something that the program tried",
        "Read what it tried. If the task needs that, the mark may be too low. If not, ask why it was tried.",
    ),
    "did-not-load": Reason("The program could not be loaded", f"Read the error. {_MARK_IT}"),
    "not-on-roster": Reason("Graded, but not on the roster", _SAY_WHOSE),
    "no-student": Reason("Graded, but nobody is named as its author", _SAY_WHOSE),
    "other-name": Reason(
        "Handed in under another name", "Check who handed it in, and confirm that with `is` in the policy."
    ),
    "late-disputed": Reason(
        "The platform and the policy disagree on lateness",
        "If the policy is wrong, give the student an `extension` or a `submitted` time there.",
    ),
    "late-without-time": Reason(
        "Late, but with no penalty", "Give the policy a `due` time, and the student a `submitted` time."
    ),
    "draft": Reason(
        "A draft was graded", f"If drafts do not count, take the marks off with an adjustment. {_DISMISS}"
    ),
    "earlier-attempt": Reason(
        "An earlier attempt was graded", "Check on the platform that this is the attempt that counts."
    ),
    "other-candidates": Reason(
        "Another file could be the work", "Name the right one with `file` in the policy, and grade again."
    ),
    "garbled-names": Reason(
        "File names could not be read", "Unpack the upload with its own encoding, and grade again."
    ),
    "wrong-file-name": Reason(
        "The file has the wrong name", f"It lost no marks for that. Any penalty is an adjustment. {_DISMISS}"
    ),
    "too-large": Reason(
        "The file is over the size limit",
        f"It lost no marks for that. Any penalty is an adjustment. {_DISMISS}",
    ),
    "look-alike": Reason(
        "Identical but for comments, layout and names",
        "This does not prove copying. Read the code side by side. Students are not told. "
        "To find partial copies, give the output of `grader collect` to JPlag or Dolos.",
    ),
    "cut-short": Reason(
        "Stopped early after too many timeouts",
        "The cases that were not run earned nothing. Grade again without `--max-timeouts` to run them.",
    ),
    "timeout": Reason(
        "Timeouts",
        "See where the time went. If the limit is too tight, grade again with a longer `--timeout`.",
    ),
    "near-limit": Reason(
        "Close to the time limit", "Another machine could give another mark. Consider a longer `--timeout`."
    ),
    "same-answer": Reason(
        "The same answer for different inputs", "Read the code, since any marks here may come from a guess."
    ),
    "no-submission": Reason(
        "Nothing was handed in, which earns zero",
        "Check for an extension or a withdrawal. `grader export --missing zero` writes these zeros.",
    ),
    "hidden-only": Reason(
        "Public cases passed but hidden ones failed",
        "These students had no warning. Check that the task states what those cases test.",
    ),
}


def reason_for(kind: str) -> Reason:
    """A kind of note that is not in the table is still shown."""
    return REASONS.get(kind) or Reason(kind.replace("-", " ").capitalize(), "Read the note on each page.")


def urgency(kind: str) -> int:
    """Lower for the more urgent. A kind that is not in the table ranks with the timeouts."""
    return list(REASONS).index(kind if kind in REASONS else "timeout")
