"""Whose marks a regrade changed, against the results.json that it replaces."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from grader.model.notes import Note, NoteKind
from grader.model.results import format_mark
from grader.reports.results_json import Json, final_of
from grader.reports.summary import Summary

LEFT_OUT = ("policy-left-out", "roster-left-out", "marks-left-out")  # kinds of Note


@dataclass(frozen=True)
class RawAndFinal:
    score: float | None  # None after a fault of the grader, or for work that it has not seen
    final: float | None  # None while it is held

    @classmethod
    def of(cls, row: Summary) -> "RawAndFinal":
        return cls(None if row.is_unseen else _number(row.score), _number(row.final))

    @classmethod
    def read(cls, record: Json) -> "RawAndFinal":
        final = final_of(record)
        is_unseen = record.get("missing") and final is None
        return cls(None if is_unseen else _number(record["score"]), _number(final))


@dataclass(frozen=True)
class MarkChange:
    id: str
    before: RawAndFinal | None  # None for a student who is new to the cohort
    after: RawAndFinal | None  # None for one who has left it

    @property
    def description(self) -> str:
        if self.before is None:
            final = self.after.final if self.after else None
            return f"new to the cohort, {'and held' if final is None else f'with {_shown(final)}'}"
        if self.after is None:
            was = "was held" if self.before.final is None else f"had {_shown(self.before.final)}"
            return f"no longer in the cohort; {was}"
        change = _from_to(self.before.final, self.after.final)
        if self.before.score is None or self.after.score is None:
            return change
        raw = _from_to(self.before.score, self.after.score)
        return change if raw == change else f"{change} (raw mark: {raw})"

    def __str__(self) -> str:
        return f"{self.id}: {self.description}"


def earlier_marks(document: Json) -> dict[str, RawAndFinal] | None:
    """The marks that a results.json gave a cohort. None if they cannot be understood."""
    if document.get("command") == "check":
        return {}
    try:
        return {str(each["id"]): RawAndFinal.read(each) for each in document["submissions"]}
    except (KeyError, TypeError, ValueError, OverflowError, AttributeError, ZeroDivisionError):
        return None


def regrade_warnings(
    earlier: Json | None, roster: Path | None, policy: Path | None, marks: Sequence[Path] = ()
) -> list[Note]:
    """What staff must know before they take the changes of marks at their word."""
    if earlier is None:
        return []
    if earlier_marks(earlier) is None:
        text = (
            "The results.json that was in this folder could not be read, so changes of marks are not listed."
        )
        return [Note(NoteKind.EARLIER_RESULTS_UNREADABLE, text)]
    warnings = []
    if policy is None and (used := _policy_used(earlier)):
        text = (
            f"The last run in this folder used {used}, and this one has no --policy. Its late penalties, "
            "extensions and adjustments are gone from these marks. To keep them, grade again with --policy."
        )
        warnings.append(Note(NoteKind.POLICY_LEFT_OUT, text))
    if roster is None and earlier.get("roster"):
        text = (
            f"The last run in this folder used the roster {earlier['roster']}, and this one has no --roster. "
            "Its ids, names and submission times are gone from these marks, as are students who handed "
            "nothing in. To keep them, grade again with --roster."
        )
        warnings.append(Note(NoteKind.ROSTER_LEFT_OUT, text))
    if left_out := Counter(map(str, earlier.get("marks") or ())) - Counter(path.name for path in marks):
        text = (
            f"The last run in this folder used the tutors' marks in {', '.join(left_out)}, and this one does "
            "not. To keep those marks and comments, grade again with --marks for each sheet."
        )
        warnings.append(Note(NoteKind.MARKS_LEFT_OUT, text))
    return warnings


def _policy_used(earlier: Json) -> str | None:
    if earlier.get("policy"):
        return f"the policy {earlier['policy']}"
    # Release 1.0 did not record its policy, but nothing else adjusts a mark.
    adjusted = "policy" not in earlier and any(each.get("adjustments") for each in earlier["submissions"])
    return "a policy" if adjusted else None


def mark_changes(earlier: Mapping[str, RawAndFinal], rows: Iterable[Summary]) -> list[MarkChange]:
    """By id. A first run changes nothing."""
    now = {row.id: RawAndFinal.of(row) for row in rows}
    pairs = (MarkChange(id, earlier.get(id), now.get(id)) for id in sorted({*earlier, *now}))
    return [pair for pair in pairs if earlier and pair.before != pair.after]


def _number(mark: Fraction | float | None) -> float | None:
    return None if mark is None else float(Fraction(mark))  # Fraction refuses NaN and infinity


def _from_to(before: float | None, after: float | None) -> str:
    if before == after:
        return f"still {_shown(after)}"
    if _shown(before) == _shown(after):  # rounding must not make a change look like none
        return f"{before:.6g} -> {after:.6g}"
    return f"{_shown(before)} -> {_shown(after)}"


def _shown(mark: float | None) -> str:
    # Through its shortest spelling, so that 1.005 rounds as the exact mark did.
    return "held" if mark is None else format_mark(Fraction(repr(mark)))
