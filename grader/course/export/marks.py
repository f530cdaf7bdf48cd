"""The final marks of a graded cohort, read back from its results.json."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

from grader.model.errors import GraderError
from grader.model.final import HoldReason
from grader.model.notes import Note, NoteKind
from grader.model.submission import Submission
from grader.reports.results_json import final_of, held_reasons, read_results

# Each of these can leave a row with the wrong mark, so `export` repeats them.
_WARNINGS = (
    NoteKind.NO_TIMES,
    NoteKind.STRAY_ENTRY,
    NoteKind.STRAY_WORK,
    NoteKind.GARBLED_NAMES,
    NoteKind.PLATFORM_ZONE,
    NoteKind.DECISION_CUT_SHORT,
    NoteKind.DECISIONS_UNPLACED,
)
# The notes of a student on the roster for whom the download held nothing.
_ABSENT = (NoteKind.NO_SUBMISSION, NoteKind.UNCERTAIN_MATCH, NoteKind.REOPENED, NoteKind.NOT_IN_DOWNLOAD)


@dataclass(frozen=True)
class Mark:
    student: Submission  # without files
    final: Fraction | None  # exact; None while it is held
    missing: bool  # whether there was nothing to grade
    adjusted: bool
    page: str = ""  # the student's, from the reports' folder
    held: tuple[HoldReason, ...] = ()
    digest: str = ""  # of the submission
    open_repair: Fraction | None = None  # the raw mark with a repair that nobody has decided on
    by_hand: bool = False  # whether adjustments alone give the mark, since no program was run

    @property
    def handed_in(self) -> bool:
        return not any(map(self.has_note, _ABSENT))

    def has_note(self, kind: NoteKind) -> bool:
        return any(note.kind == kind for note in self.student.notes)


@dataclass(frozen=True)
class CohortMarks:
    assignment: str
    title: str
    maximum: Fraction
    students: Sequence[Mark]
    warnings: Sequence[str]  # about the cohort as a whole
    has_stray_work: bool  # whether an entry that belongs to no student may be somebody's work
    by_tutor: Sequence[str] = ()  # the criteria that tutors mark


def read_marks(path: Path) -> CohortMarks:
    """`path` is a results.json, or the folder that holds it."""
    path = path / "results.json" if path.is_dir() else path
    try:
        results = read_results(path)
        if results.get("command") == "check":
            raise GraderError(f"{path} comes from `grader check`. Marks come from `grader grade`.")
        students = [_mark(each) for each in results["submissions"]]
        notes = [Note(each["kind"], each["text"]) for each in results.get("notes", ())]
        return CohortMarks(
            results["assignment"],
            results["title"],
            Fraction(str(results["max_score"])),
            students,
            warnings=[note.text for note in notes if note.kind in _WARNINGS],
            has_stray_work=any(note.kind == NoteKind.STRAY_WORK for note in notes),
            by_tutor=list(results.get("by_tutor", ())),
        )
    except OSError as error:
        raise GraderError(
            f"Cannot read {path}: {error.strerror}. Name the folder that `grader grade` wrote."
        ) from None
    except (ValueError, KeyError, TypeError, AttributeError, ZeroDivisionError):
        raise GraderError(f"{path} is not the results.json that `grader grade` writes.") from None


def _mark(record: Mapping[str, Any]) -> Mark:
    notes = tuple(Note(each["kind"], each["text"]) for each in record["notes"])
    student = Submission(
        record["id"], name=record["name"], identifiers=dict(record["identifiers"]), notes=notes
    )
    return Mark(
        student,
        final_of(record),
        record["missing"],
        bool(record["adjustments"]),
        record.get("page") or "",
        held_reasons(record),
        record.get("digest", ""),
        _open_repair(record, notes),
        bool(record["missing"] and record["adjustments"] and not record.get("accepted_repair")),
    )


def _open_repair(record: Mapping[str, Any], notes: Sequence[Note]) -> Fraction | None:
    is_refused = any(note.kind == NoteKind.REPAIR_REFUSED for note in notes)
    is_decided = record.get("accepted_repair") or is_refused or "repair" in record.get("dismissed", ())
    return Fraction(str(record["repair"]["score"])) if record.get("repair") and not is_decided else None
