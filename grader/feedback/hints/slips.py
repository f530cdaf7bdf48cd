"""Slips: a line that differs from the right one only in whitespace, letter case or punctuation."""

import re
import unicodedata
from functools import lru_cache

from grader.feedback.symptom import Symptom, code
from grader.matchers.align import common_ends

MAX_LENGTH = 400  # of a line that is read as a sentence
NUMBER = re.compile(r"(?:(?<!\w)-)?(?:\d+(?:[.,]\d+)*|(?<!\w)\.\d+)")
PUNCTUATION = re.compile("[.,:;!?'\"()\\-\u2010-\u2015\u2018-\u201f\u2026]")
ENDINGS = {" ": "a space", "\t": "a tab", "\r": "a carriage return", "\n": "a newline"}
EXACTLY = "Even a small difference like this makes the answer wrong."


def slip(expected: str, actual: str) -> Symptom | None:
    if max(len(expected), len(actual)) > MAX_LENGTH:
        return None
    return _slip(expected, actual)


def wording(expected: str, actual: str) -> Symptom | None:
    """For a line that is marked on its own: its numbers are right, and so are most of its words."""
    numbers, words = NUMBER.findall(expected), set(expected.split())
    if len(actual) > MAX_LENGTH or not numbers or numbers != NUMBER.findall(actual):
        return None
    if 2 * len(words.intersection(actual.split())) <= len(words):
        return None
    hints = (_replacement(expected.rstrip(), actual.rstrip()), EXACTLY)
    return Symptom("wording", "The right number in the wrong words", hints, variant=_edit(expected, actual))


def spacing(hint: str) -> Symptom:
    return Symptom("whitespace", "Wrong whitespace", (hint, EXACTLY), variant=hint)


@lru_cache(maxsize=1024)  # students print the same few lines
def _slip(expected: str, actual: str) -> Symptom | None:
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
    """What changes, and after which word: the same wherever one slip shows."""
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
