"""Rows and columns swapped. One reversed answer can be chance, so every other step must agree."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property

from grader.feedback.hints.symptom import Symptom, code
from grader.feedback.literals import as_grid, as_pair, as_string, atoms
from grader.model.assignment import Case
from grader.model.results import CaseResult, StepResult

POSITION = re.compile(r"\((\d{1,4}), (\d{1,4})\)")


class Swaps:
    def __init__(self, results: Sequence[CaseResult]) -> None:
        self._results = results

    def in_pair(self, expected: str, actual: str) -> Symptom | None:
        if not (_is_reversed(expected, actual) and self._in_pairs):
            return None
        hint = (
            f"You give {code(actual)} for {code(expected)}, and every such pair is the other way round. "
            "If it is a position, row and column are swapped."
        )
        return Symptom("swapped", "The right two numbers in the wrong order", (hint,), "pair")

    def in_lookup(self, case: Case, step: StepResult) -> Symptom | None:
        if not (_looks_up_reversed(case, step) and self._in_lookups):
            return None
        return _at_reversed(step, "Asked about `(a, b)`, your code looks at row b, column a.")

    def in_write(self, result: CaseResult, step: StepResult) -> Symptom | None:
        if not (_writes_reversed(result) and self._in_writes):
            return None
        return _at_reversed(step, "Told to change `(a, b)`, your code goes to row b, column a.")

    @cached_property
    def _in_pairs(self) -> bool:
        steps = (step for result in self._results for step in result.steps)
        return _agree(_is_reversed(step.answer.returns or "", step.outcome.returned or "") for step in steps)

    @cached_property
    def _in_lookups(self) -> bool:
        return _agree(_looks_up_reversed(each.case, step) for each in self._results for step in each.steps)

    @cached_property
    def _in_writes(self) -> bool:
        """Writing what is already there looks like writing nothing, so that alone proves no swap."""
        findings = [(each, _writes_reversed(each)) for each in self._results]
        agreeing = (each for each, found in findings if found)
        seen = any(_text_of(each) != "".join(_cells(each.case).values()) for each in agreeing)
        return (seen or self._in_lookups) and _agree(found for _, found in findings)


def _at_reversed(step: StepResult, what: str) -> Symptom:
    hints = (what, "The row comes first.")
    return Symptom(
        "swapped", "Row and column are swapped", hints, "position", what, raised=step.outcome.raised
    )


def transposed(expected: str, actual: str) -> Symptom | None:
    if (
        expected.count(",") != actual.count(",")
        or not (rows := as_grid(expected))
        or not (other := as_grid(actual))
    ):
        return None
    if rows != ["".join(column) for column in zip(*other, strict=False)]:
        return None
    hint = "Each of your inner lists holds a column, where it should hold a row."
    return Symptom("swapped", "Rows and columns are swapped", (hint,), "grid")


def _agree(findings: Iterable[bool | None]) -> bool:
    telling = [finding for finding in findings if finding is not None]
    return len(telling) >= 2 and all(telling)


def _is_reversed(expected: str, actual: str) -> bool | None:
    """None if the two cannot tell."""
    pair = as_pair(expected)
    other = pair and as_pair(actual)
    return other == pair[::-1] if pair and other and pair[0] != pair[1] else None


def _looks_up_reversed(case: Case, step: StepResult) -> bool | None:
    """For a step whose answer is the characters of a given text at the positions that it names."""
    if len(case.given) != 1 or not step.answer.returns:
        return None
    positions = _positions(step)
    if not positions:
        return None
    rows = "".join(case.given.values()).split("\n")
    right = _characters(rows, positions)
    swapped = _characters(rows, [position[::-1] for position in positions])
    if right != atoms(step.answer.returns) or right == swapped:
        return None
    if swapped is None:
        return _is_out_of_range(step)
    return atoms(step.outcome.returned or "") == swapped


def _writes_reversed(result: CaseResult) -> bool | None:
    """For a case whose last answer is its given text, changed at positions that its steps name."""
    named = {position for step in result.steps for position in _positions(step)}
    if not named or len(result.case.given) != 1:
        return None
    cells, expected = _cells(result.case), _joined(result.case.steps[-1].answers[0].returns)
    if len(expected) != len(cells):
        return None
    written = {place: new for place, new in zip(cells, expected, strict=True) if new != cells[place]}
    swapped = {(column, row): new for (row, column), new in written.items()}
    if swapped == written or not named.issuperset(written):
        return None
    if not swapped.keys() <= cells.keys():
        return _is_out_of_range(result.steps[-1])
    return _text_of(result) == "".join((cells | swapped).values())


def _positions(step: StepResult) -> list[tuple[int, int]]:
    return [(int(row), int(column)) for row, column in POSITION.findall(step.answer.run)]


def _cells(case: Case) -> dict[tuple[int, int], str]:
    rows = "".join(case.given.values()).split("\n")
    return {(r, c): character for r, row in enumerate(rows) for c, character in enumerate(row)}


def _text_of(result: CaseResult) -> str:
    return _joined(result.steps[-1].outcome.returned)


def _joined(value: str | None) -> str:
    """The strings in a value, end to end."""
    return "".join(as_string(atom) or "" for atom in atoms(value or ""))


def _is_out_of_range(step: StepResult) -> bool:
    return step.outcome.raised is not None and step.outcome.raised.name == "IndexError"


def _characters(rows: Sequence[str], positions: Iterable[tuple[int, int]]) -> list[str] | None:
    try:
        return [repr(rows[row][column]) for row, column in positions]
    except IndexError:
        return None
