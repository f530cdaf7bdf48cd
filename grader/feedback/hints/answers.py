"""A step that ended as it should, with the wrong output or value."""

import re
from dataclasses import dataclass, field

from grader.clipping import clipped
from grader.feedback.hints.slips import slip, spacing
from grader.feedback.hints.survey import Survey
from grader.feedback.hints.symptom import Symptom, code
from grader.feedback.hints.types import wrong_type
from grader.feedback.subject import subject
from grader.model.mismatch import Mismatch, split_lines
from grader.model.results import StepResult
from grader.model.values import as_string

FLOOD = 200  # with this many lines too many, the others are not worth reading


def wrong_answer(survey: Survey, step: StepResult) -> list[Symptom]:
    if symptom := _wrong_channel(step) or _no_str(step) or _same_answer(survey, step):
        return [symptom]
    found = []
    for mismatch in reversed(step.mismatches):  # a wrong value matters more than a stray print
        if mismatch.reason:
            found.append(plainly_wrong(step, reason=mismatch.reason))
        elif mismatch.channel == "output":
            found += _wrong_output(step, mismatch)
        else:
            found += _wrong_value(step, mismatch)
    return found or [plainly_wrong(step)]


def plainly_wrong(step: StepResult, line: int | None = None, reason: str = "") -> Symptom:
    """There is no more to tell than the diff shows, or than the matcher's `reason`."""
    hints = (reason,) if reason else ()
    marks = step.step.marks
    if marks:
        criterion = marks[line or 0]
        return Symptom("wrong-answer", f"Wrong answer for {criterion}", hints, criterion, line=line)
    name = subject(step.answer.run)
    return Symptom("wrong-answer", f"Wrong answer from {name}", hints, name)


def _wrong_channel(step: StepResult) -> Symptom | None:
    """The right answer, which came the wrong way."""
    answer, printed, returned = step.answer, step.outcome.printed, step.outcome.returned
    name = subject(answer.run)
    has_returned_it = returned == answer.returns and returned != "None"
    if printed and not answer.prints and not has_returned_it and _spells(answer.returns, printed):
        hint = f"{code(name)} prints its answer. Hand it back with `return`, and print nothing."
        title = "The answer is printed where it should be returned"
        return Symptom("printed-not-returned", title, (hint,), variant=name)
    if answer.prints and not printed and returned != "None" and _spells(returned, answer.prints):
        hint = f"{code(name)} returns the right answer, but should `print` it."
        title = "The answer is returned where it should be printed"
        return Symptom("returned-not-printed", title, (hint,), variant=name)
    return None


def _spells(value: str | None, output: str) -> bool:
    """Whether printing the value would give this output."""
    if value is None:
        return False
    text = as_string(value) or value
    return split_lines(output) in (split_lines(text), split_lines(text + "\n"))


def _no_str(step: StepResult) -> Symptom | None:
    """Python's own text for an object, which it gives where the class has none."""
    if subject(step.answer.run) != "__str__":
        return None
    text = step.outcome.printed or as_string(step.outcome.returned or "") or ""
    match = re.fullmatch(r"<(?:\w+\.)*(\w+) object at [^>]*>\n?", text[:300])
    if match is None:
        return None
    hint = "Define `__str__`, with exactly that spelling."
    return Symptom("undefined-name", f"{clipped(match[1])} has no __str__", (hint,), "__str__")


def _same_answer(survey: Survey, step: StepResult) -> Symptom | None:
    if not step.outcome.printed and step.outcome.returned == "None":
        return None  # that is no answer at all
    if step.step.marks not in survey.constant:
        return None
    hint = "The inputs differ and so do their right answers. Check that your code uses the input it is given."
    return Symptom("same-answer", "The same answer for every input", (hint,))


@dataclass
class _Differences:
    """The lines that a mismatch holds to be wrong, by the index of the expected line where there is one."""

    changed: dict[int, tuple[str, str]] = field(default_factory=dict)  # expected, then actual
    missing: dict[int, str] = field(default_factory=dict)
    extra: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, mismatch: Mismatch) -> "_Differences":
        expected, actual = split_lines(mismatch.expected), split_lines(mismatch.actual)
        found = cls()
        for stretch in mismatch.alignment:
            if stretch.kind == "changed":
                for i, j in zip(stretch.expected, stretch.actual, strict=True):
                    found.changed[i] = expected[i], actual[j]
            elif stretch.kind == "missing":
                found.missing |= {i: expected[i] for i in stretch.expected}
            elif stretch.kind == "extra":
                found.extra += actual[stretch.actual.start : stretch.actual.stop]
        return found

    @property
    def only_blank_lines(self) -> bool:
        return not self.changed and not any(map(str.strip, [*self.missing.values(), *self.extra]))

    @property
    def only_order(self) -> bool:
        expected = sorted(line for line, _ in self.changed.values())
        actual = sorted(line for _, line in self.changed.values())
        return not self.missing and not self.extra and expected == actual

    def slips(self) -> list[Symptom] | None:
        """One for each changed line, or None if some line is wrong by more than a slip."""
        found = []
        for expected, actual in self.changed.values():
            symptom = slip(expected, actual)
            if symptom is None:
                return None
            found.append(symptom)
        return found


def _wrong_output(step: StepResult, mismatch: Mismatch) -> list[Symptom]:
    if not mismatch.actual:
        return [Symptom("no-output", "Nothing is printed", ("This code should print its answer.",))]
    lines = _Differences.of(mismatch)
    if lines.only_blank_lines:
        return [spacing("You have a blank line too many." if lines.extra else "A blank line is missing.")]
    extra = [_extra_lines(lines.extra)] if lines.extra else []
    if len(lines.extra) > FLOOD:
        return extra
    if step.step.by_line:
        return extra + _line_by_line(step, lines)
    slips = lines.slips()
    if slips is None or lines.missing:
        return [plainly_wrong(step)]
    return extra + slips


def _line_by_line(step: StepResult, lines: _Differences) -> list[Symptom]:
    """Each line is a check of its own, so each wrong one gets a symptom."""
    if lines.only_order:
        hint = "Print them in the order expected."
        return [Symptom("order", "The right lines in the wrong order", (hint,))]
    found = []
    for index, (expected, actual) in lines.changed.items():
        symptom = slip(expected, actual) or plainly_wrong(step, index)
        found.append(symptom._replace(line=index))
    for index, expected in lines.missing.items():
        criterion = step.step.marks[index]
        hint = f"There is no line for {criterion}, such as {code(expected)}"
        title = "Lines are missing from the output"
        found.append(Symptom("missing-output", title, (hint,), variant=criterion, line=index))
    return found


def _extra_lines(lines: list[str]) -> Symptom:
    shown = next((line for line in lines if line.strip()), None)
    if shown is None:
        return spacing("You have a blank line too many.")
    hints = (
        f"You print {code(shown)}, which is not asked for.",
        "Remove banners and debugging prints, or send them to `file=sys.stderr`, which is never compared.",
    )
    return Symptom("extra-output", "More is printed than is asked for", hints)


def _wrong_value(step: StepResult, mismatch: Mismatch) -> list[Symptom]:
    expected, actual = step.answer.returns or "", step.outcome.returned or ""
    if as_string(expected) is None or as_string(actual) is None:
        return [wrong_type(expected, actual) or plainly_wrong(step)]
    lines = _Differences.of(mismatch)
    if lines.only_blank_lines:
        return [spacing("Your text has a newline too many." if lines.extra else "Your text lacks a newline.")]
    slips = lines.slips()
    if slips is None or lines.missing or lines.extra:
        return [plainly_wrong(step)]
    return slips
