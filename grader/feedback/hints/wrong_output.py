"""A step that printed the wrong thing: which lines are wrong, how, and which statements printed them."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from grader.feedback.hints.survey import Survey, plainly_wrong, returner
from grader.feedback.symptoms import MAX_LINES_TRACED, Pointer, Symptom, code, printers, quoted_line
from grader.judge.comparison.alignment import common_ends
from grader.model.assignment import EXACT, Compare
from grader.model.mismatch import Mismatch, split_lines
from grader.model.observation import Outcome
from grader.model.results import StepResult

FLOOD = 200  # with this many lines too many, the others are not worth reading

MAX_LENGTH = 400  # of a line that is read as a sentence
NUMBER = re.compile(r"(?:(?<!\w)-)?(?:\d+(?:[.,]\d+)*|(?<!\w)\.\d+)")
PUNCTUATION = re.compile("[.,:;!?'\"()\\-\u2010-\u2015\u2018-\u201f\u2026]")
ENDINGS = {" ": "a space", "\t": "a tab", "\r": "a carriage return", "\n": "a newline"}
SPELT_OUT = {"0": {"no", "none", "zero"}, "1": {"a", "an", "one", "single", "unique"}}
EXACTLY = "Even a small difference like this makes the answer wrong."

WIDTH = 90  # of each value
ERROR_WIDTH = 140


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

    def typo(self, index: int) -> Symptom | None:
        """In a changed line of ours. No typo is named if it could be a difference that did not count."""
        expected, actual = self.expected[index], self.actual[self.changed[index]]
        if not self.compare.loosens_lines:
            return typo(expected, actual)
        if self.compare.spaces == "any" or self.compare.case == "any" or self.compare.tolerance:
            return None
        return typo(expected.rstrip(), actual.rstrip())

    def typos(self) -> dict[int, Symptom] | None:
        """By the index of each changed line of ours, or None if some line is wrong by more than a typo."""
        found = {}
        for i in self.changed:
            symptom = self.typo(i)
            if symptom is None:
                return None
            found[i] = symptom
        return found


def wrong_output(survey: Survey, step: StepResult, mismatch: Mismatch) -> list[Symptom]:
    # Lines can be traced only in the very text that was printed.
    outcome = step.outcome if mismatch.actual == step.outcome.printed else Outcome()
    if not mismatch.actual:
        symptom = Symptom("no-output", "Nothing is printed")
        return [symptom if step.outcome.gave_none else symptom.pointing(returner(survey, step))]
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
    typos = lines.typos()
    if typos is None or lines.missing:
        wrong = sorted([*lines.changed.values(), *lines.extra])
        return [plainly_wrong(survey, step).pointing(printers(outcome, wrong[:1]))]
    return _too_many(outcome, lines) + [_at_line(each, outcome, lines, i) for i, each in typos.items()]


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
        symptom = lines.typo(i) or (wording(right, wrong) if in_place else None)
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


# Typos: a line that differs from the right one only in whitespace, letter case or punctuation.


def typo(expected: str, actual: str) -> Symptom | None:
    if max(len(expected), len(actual)) > MAX_LENGTH:
        return None
    return _typo(expected, actual)


def wording(expected: str, actual: str) -> Symptom | None:
    """For a line that is marked on its own: its numbers are right, and so are most of its words."""
    words = set(expected.split())
    numbers = NUMBER.findall(expected) or _in_words(words.difference(actual.split()))
    if len(actual) > MAX_LENGTH or not numbers or numbers != NUMBER.findall(actual):
        return None
    if 2 * len(words.intersection(actual.split())) <= len(words):
        return None
    hints = (_replacement(expected.rstrip(), actual.rstrip()), EXACTLY)
    return Symptom("wording", "The right number in the wrong words", hints, variant=_edit(expected, actual))


def _in_words(words: set[str]) -> list[str]:
    """The one number that is spelt out among them, as in "no gate" or "a single gate"."""
    numbers = {number for number, spellings in SPELT_OUT.items() if spellings & words}
    return list(numbers) if len(numbers) == 1 else []


def spacing(hint: str) -> Symptom:
    return Symptom("whitespace", "Wrong whitespace", (hint, EXACTLY), variant=hint)


@lru_cache(maxsize=1024)  # students print the same few lines
def _typo(expected: str, actual: str) -> Symptom | None:
    if expected.rstrip() == actual.rstrip():
        return spacing(_line_end(expected, actual))
    # In a drawing or a number, spaces and punctuation are the answer itself.
    if not re.search(r"\w", expected) or NUMBER.findall(expected) != NUMBER.findall(actual):
        return None
    hints = (_replacement(expected, actual), EXACTLY)
    edit = _edit(expected, actual)
    if _squeezed(expected) == _squeezed(actual):
        return Symptom("whitespace", "Wrong whitespace", hints, variant=edit)
    if expected.lower() == actual.lower():
        return Symptom("letter-case", "Wrong letter case", hints, variant=edit)
    if PUNCTUATION.sub("", expected) == PUNCTUATION.sub("", actual):
        return Symptom("punctuation", "Wrong punctuation", hints, variant=NUMBER.sub("0", hints[0]))
    if _visible(expected) == _visible(actual):
        return Symptom("invisible", "Invisible or look-alike characters", hints, variant=edit)
    if _bare(expected) == _bare(actual):
        return Symptom("punctuation", "Wrong punctuation, spacing or letter case", hints, "mixed", edit)
    return None


def _line_end(expected: str, actual: str) -> str:
    if len(actual) < len(expected):
        return "Your line lacks the whitespace that the expected line ends with."
    ending = actual[len(actual.rstrip()) :]
    return f"Your line ends with {ENDINGS.get(ending, 'whitespace')} that should not be there."


def _replacement(expected: str, actual: str) -> str:
    """The change to make, widened to whole words."""
    head, tail = common_ends(expected, actual)
    if head == len(actual) and PUNCTUATION.fullmatch(expected[head:]):
        return f"The final {code(expected[head:])} is missing."
    if expected == actual.lstrip():
        return "Your line starts with whitespace that should not be there."
    start = _word_before(expected, head)
    after = expected.find(" ", len(expected) - tail + 1)
    rest = len(expected) - after if after >= 0 else 0
    right, wrong = expected[start : len(expected) - rest], actual[start : len(actual) - rest]
    return f"Write {code(right)} where you have {code(wrong)}."


def _edit(expected: str, actual: str) -> str:
    """What changes, and after which word: the same wherever one typo shows."""
    head, tail = common_ends(expected, actual)
    right = expected[_word_before(expected, head) : len(expected) - tail]
    wrong = actual[head : len(actual) - tail]
    return NUMBER.sub("0", f"{right}|{wrong}")


def _word_before(line: str, index: int) -> int:
    """Where the word starts that holds the character before `index`, or that this space follows."""
    return line.rfind(" ", 0, max(index - 1, 0)) + 1


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _visible(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKC", text) if c.isprintable())


def _bare(text: str) -> str:
    return _squeezed(PUNCTUATION.sub("", text)).lower()


# What a step did and what it should have done, in half a sentence.


def contrast(step: StepResult) -> str:
    """On the mismatch that matters most, and there on the first difference."""
    by_channel = {mismatch.channel: mismatch for mismatch in step.mismatches}
    raised, wanted = step.outcome.raised, step.answer.raises
    if "ending" in by_channel:
        return _ending(step, by_channel["ending"])
    if raised and not wanted:
        return ""
    if (value := by_channel.get("value")) and not value.reason:
        if value.summary:
            return f"is wrong: {value.summary[0].lower()}{value.summary[1:-1]}"
        if step.answer.returns is None or step.outcome.returned_in_order or value.compare != EXACT:
            return versus("gives", value.expected.removesuffix("\n"), value.actual.removesuffix("\n"))
        return versus("gives", step.answer.returns, step.outcome.returned or "")
    if (output := by_channel.get("output")) and not output.reason:
        return _first_line(output, "prints")
    if (file := by_channel.get("files")) and not file.reason:
        return _first_line(file, "writes")
    return ""


def versus(verb: str, expected: str, actual: str) -> str:
    """Long values are cut around their first difference."""
    first, _ = common_ends(expected, actual)
    around = first if first > WIDTH - 10 else 0
    right, wrong = (code(text, WIDTH, around) if text else "a blank line" for text in (expected, actual))
    return f"{verb} {wrong} where {right} is expected"


def _ending(step: StepResult, mismatch: Mismatch) -> str:
    raised, wanted = step.outcome.raised, step.answer.raises
    if mismatch.reason:
        return ""
    if step.outcome.exit_status is not None and not step.outcome.crashed:
        return f"exits where {code(str(wanted), WIDTH)} is expected" if wanted else "exits"
    if raised and wanted:
        return versus("raises", str(wanted), str(raised))
    if raised:
        return f"raises {code(str(raised), ERROR_WIDTH)}"
    if step.outcome.interrupted:
        return ""
    return f"raises nothing where {code(str(wanted), WIDTH)} is expected"


def _first_line(mismatch: Mismatch, verb: str) -> str:
    expected, actual = split_lines(mismatch.expected), split_lines(mismatch.actual)
    for stretch in mismatch.alignment:
        if stretch.kind == "changed":
            return versus(verb, expected[stretch.expected_start], actual[stretch.actual_start])
        if stretch.kind == "missing":
            return f"leaves out {quoted_line(expected[stretch.expected_start], WIDTH)}"
        if stretch.kind == "extra":
            return f"also {verb} {quoted_line(actual[stretch.actual_start], WIDTH)}"
    return ""
