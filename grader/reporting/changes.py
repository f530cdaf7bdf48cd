"""Whose marks a regrade changed, against the results.json that it replaces."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from grader.errors import GraderError
from grader.model.assignment import Assignment
from grader.model.results import format_mark
from grader.reporting.results_json import read_without_cases
from grader.reporting.row import Row


@dataclass(frozen=True)
class Marks:
    """As results.json holds them. Both are None after a fault of the grader."""

    score: float | None
    final: float | None


@dataclass(frozen=True)
class MarkChange:
    id: str
    before: Marks | None  # None for a student who is new to the cohort
    after: Marks | None  # None for one who has left it

    @property
    def description(self) -> str:
        if self.before is None:
            return f"new to the cohort, with {_shown(self.after.final if self.after else None)}"
        if self.after is None:
            return f"no longer in the cohort; had {_shown(self.before.final)}"
        final = _from_to(self.before.final, self.after.final)
        raw = _from_to(self.before.score, self.after.score)
        return final if raw == final else f"{final} (raw mark: {raw})"

    def __str__(self) -> str:
        return f"{self.id}: {self.description}"


def earlier_marks(path: Path, assignment: Assignment) -> dict[str, Marks] | None:
    """The marks of the last finished run: empty if there was none, None if its file cannot be understood."""
    if not path.exists():
        return {}
    document = read_without_cases(path)
    if document is None:
        return None
    if document.get("command") == "check":
        return {}
    if document.get("assignment") != assignment.name:
        raise GraderError(
            f"{path.parent} holds the marks of another assignment, {document.get('assignment')!r}. "
            "Choose another folder with --out, or delete that one."
        )
    try:
        return {
            str(each["id"]): Marks(_number(each["score"]), _number(each.get("final", each["score"])))
            for each in document["submissions"]
        }
    except (KeyError, TypeError, ValueError, OverflowError):
        return None


def mark_changes(earlier: Mapping[str, Marks], rows: Iterable[Row]) -> list[MarkChange]:
    """By id. A first run changes nothing."""
    now = {row.id: Marks(_number(row.score), _number(row.final)) for row in rows}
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
    return "no mark" if mark is None else format_mark(Fraction(repr(mark)))
