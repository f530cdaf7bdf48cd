"""A step that printed the wrong thing: which lines are wrong, and which statements printed them."""

from dataclasses import dataclass

from grader.feedback.hints.contrast import versus
from grader.feedback.hints.slips import slip, spacing, wording
from grader.feedback.hints.survey import Survey
from grader.feedback.hints.wrong import plainly_wrong, returner
from grader.feedback.symptom import MAX_LINES_TRACED, Pointer, Symptom, code, printers, quoted_line
from grader.model.compare import Compare
from grader.model.mismatch import Mismatch, split_lines
from grader.model.observation import Outcome
from grader.model.results import StepResult

FLOOD = 200  # with this many lines too many, the others are not worth reading


@dataclass
class Differences:
    """The lines that a mismatch holds to be wrong, by their indexes."""

    expected: list[str]
    actual: list[str]
    changed: dict[int, int]  # expected -> actual
    missing: list[int]
    extra: list[int]
    compare: Compare

    @classmethod
    def of(cls, mismatch: Mismatch) -> "Differences":
        found = cls(
            split_lines(mismatch.expected), split_lines(mismatch.actual), {}, [], [], mismatch.compare
        )
        for stretch in mismatch.alignment:
            if stretch.kind == "changed":
                found.changed.update(zip(stretch.expected, stretch.actual, strict=True))
            elif stretch.kind == "missing":
                found.missing += stretch.expected
            elif stretch.kind == "extra":
                found.extra += stretch.actual
        return found

    @property
    def only_blank_lines(self) -> bool:
        lines = [*(self.expected[i] for i in self.missing), *(self.actual[j] for j in self.extra)]
        return not self.changed and not any(map(str.strip, lines))

    @property
    def only_order(self) -> bool:
        return sorted(self.expected) == sorted(self.actual)

    def slip(self, index: int) -> Symptom | None:
        """In a changed line of ours. No slip is named if it could be a difference that did not count."""
        expected, actual = self.expected[index], self.actual[self.changed[index]]
        if not self.compare.loosens_lines:
            return slip(expected, actual)
        if self.compare.spaces == "any" or self.compare.case == "any" or self.compare.tolerance:
            return None
        return slip(expected.rstrip(), actual.rstrip())

    def slips(self) -> dict[int, Symptom] | None:
        """By the index of each changed line of ours, or None if some line is wrong by more than a slip."""
        found = {}
        for i in self.changed:
            symptom = self.slip(i)
            if symptom is None:
                return None
            found[i] = symptom
        return found


def wrong_output(survey: Survey, step: StepResult, mismatch: Mismatch) -> list[Symptom]:
    # Lines can be traced only in the very text that was printed.
    outcome = step.outcome if mismatch.actual == step.outcome.printed else Outcome()
    if not mismatch.actual:
        return [Symptom("no-output", "Nothing is printed").pointing(returner(survey, step))]
    lines = Differences.of(mismatch)
    if lines.only_blank_lines:
        hint = "You have a blank line too many." if lines.extra else "A blank line is missing."
        return [spacing(hint).pointing(printers(outcome, lines.extra))]
    if lines.only_order:
        symptom = Symptom("order", "The right lines in the wrong order")
        return [symptom.pointing(printers(outcome, [*lines.changed.values(), *lines.extra]))]
    if len(lines.extra) > FLOOD:
        return _too_many(outcome, lines)
    if line_checks := survey.line_checks(step):
        origins = {i: mismatch.origin(i) for i in (*lines.changed, *lines.missing)}
        checks = {i: line_checks[origin] for i, origin in origins.items() if origin is not None}
        return _too_many(outcome, lines) + _line_by_line(survey, step, outcome, lines, checks)
    slips = lines.slips()
    if slips is None or lines.missing:
        wrong = sorted([*lines.changed.values(), *lines.extra])
        return [plainly_wrong(survey, step).pointing(printers(outcome, wrong[:1]))]
    return _too_many(outcome, lines) + [_at_line(each, outcome, lines, i) for i, each in slips.items()]


def _line_by_line(
    survey: Survey, step: StepResult, outcome: Outcome, lines: Differences, checks: dict[int, int]
) -> list[Symptom]:
    """Each wrong line gets a symptom. `checks` has the check that it belongs to."""
    found = []
    for i, j in lines.changed.items():
        right, wrong = lines.expected[i], lines.actual[j]
        # A line that is out of its place can hold the right number by chance.
        in_place = not lines.missing and wrong not in lines.expected
        in_place = in_place and not lines.compare.loosens_lines
        symptom = lines.slip(i) or (wording(right, wrong) if in_place else None)
        symptom = symptom or plainly_wrong(survey, step, checks[i])
        found.append(_at_line(symptom, outcome, lines, i)._replace(check=checks[i]))
    for i in lines.missing:
        contrast = f"leaves out {quoted_line(lines.expected[i])}"
        title = "Lines are missing from the output"
        found.append(Symptom("missing-output", title, check=checks[i], contrast=contrast))
    return found


def _at_line(symptom: Symptom, outcome: Outcome, lines: Differences, index: int) -> Symptom:
    own = lines.changed[index]
    contrast = versus("prints", lines.expected[index], lines.actual[own])
    return symptom._replace(contrast=contrast).pointing(printers(outcome, [own]))


def _too_many(outcome: Outcome, lines: Differences) -> list[Symptom]:
    """An extra line either repeats one that belongs, or is new."""
    extra = set(lines.extra)
    belonging = {text: j for j, text in enumerate(lines.actual) if j not in extra and text.strip()}
    copies = {j: belonging[lines.actual[j]] for j in lines.extra if lines.actual[j] in belonging}
    new = [j for j in lines.extra if j not in copies]
    found = [_new_lines(outcome, lines, new)] if new else []
    if copies:
        contrast = f"prints {code(lines.actual[min(copies)])} too often"
        symptom = Symptom("repeated-output", "Output is repeated", contrast=contrast)
        found.append(symptom.pointing(_repeaters(outcome, copies)))
    return found


def _new_lines(outcome: Outcome, lines: Differences, new: list[int]) -> Symptom:
    shown = next((lines.actual[j] for j in new if lines.actual[j].strip()), None)
    if shown is None:
        symptom = spacing("You have a blank line too many.")._replace(contrast="also prints a blank line")
    else:
        hint = "Print only what the task asks for. What goes to `file=sys.stderr` is never compared."
        title = "More is printed than is asked for"
        symptom = Symptom("extra-output", title, (hint,), contrast=f"also prints {code(shown)}")
    return symptom.pointing(printers(outcome, new[:MAX_LINES_TRACED]))


def _repeaters(outcome: Outcome, copies: dict[int, int]) -> list[Pointer]:
    """Where the two ways to the first repeated line differ: the statements themselves, or their callers."""
    pointers = [each for line in sorted(min(copies.items())) for each in printers(outcome, [line])[:1]]
    if len(pointers) < 2:
        return pointers
    first, second = (list(each.stack) for each in pointers)
    while first and second and first[-1] == second[-1]:
        del first[-1], second[-1]
    said = pointers[0].remark
    if first and second:
        return [Pointer(tuple(first), said), Pointer(tuple(second), "This printed it again.")]
    if first or second:
        return [Pointer(tuple(first or second), f"{said} once too often.")]
    return [pointers[0]._replace(remark=f"{said} more than once.")]
