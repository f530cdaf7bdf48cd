"""Near misses: a line that says the right thing in not quite the right characters."""

import re
import unicodedata
from functools import lru_cache

from grader.feedback.hints.symptom import Symptom, code
from grader.feedback.hints.wording import COUNT_WORDS, MAX_LENGTH, WORD, Wordings, numbers_in, pattern
from grader.marking.align import common_ends

PUNCTUATION = re.compile("[.,:;!?'\"()\\-\u2010-\u2015\u2018-\u201f\u2026]")
SIGN = re.compile(r"[<>=+*/%]")
IDLE_ZEROS = re.compile(r"(?<=\d)(?:\.0+|(\.\d*[1-9])0+)(?!\.?\d)")
EXACTLY = "Text is compared exactly, character by character."


def near_miss(expected: str, actual: str, wordings: Wordings, criterion: str | None) -> Symptom | None:
    if max(len(expected), len(actual)) > MAX_LENGTH:
        return None
    if expected.rstrip() == actual.rstrip():
        return spacing(_line_end(expected, actual))
    if not WORD.search(expected):  # in a drawing, spaces and punctuation are the answer itself
        spread = expected.strip() and actual.rstrip() == " ".join(expected).rstrip()
        return spacing("Your line has a space between its characters.") if spread else None
    if numbers_in(expected) != numbers_in(actual):
        return _notation(expected, actual) or _count_in_other_words(expected, actual, wordings, criterion)
    if wordings.knows(actual):  # it is another answer, however alike the two look
        return None
    return (
        _characters(expected, actual)
        or _spelling(expected, actual)
        or _count_in_other_words(expected, actual, wordings, criterion)
    )


def spacing(hint: str) -> Symptom:
    return Symptom("whitespace", "Only the whitespace is wrong", (hint, EXACTLY), variant=hint)


def _line_end(expected: str, actual: str) -> str:
    if len(actual) < len(expected):
        return "Your line lacks the whitespace that the expected line ends with."
    ending = actual[len(actual.rstrip()) :]
    name = {" ": "a space", "\t": "a tab", "\r": "a carriage return", "\n": "a newline"}.get(
        ending, "whitespace"
    )
    return f"Your line ends with {name} that should not be there."


@lru_cache(maxsize=1024)
def _characters(expected: str, actual: str) -> Symptom | None:
    if _squeezed(expected) == _squeezed(actual):
        return spacing(_replacement(expected, actual))._replace(variant=_edit(expected, actual))
    if expected.lower() == actual.lower():
        kind, title = "letter-case", "Only the letter case is wrong"
    elif PUNCTUATION.sub("", expected) == PUNCTUATION.sub("", actual):
        kind, title = "punctuation", "Only the punctuation is wrong"
    elif _visible(expected) == _visible(actual):
        kind, title = "invisible", "Only invisible or look-alike characters are wrong"
    elif _bare(expected) == _bare(actual):
        kind, title = "punctuation", "Only punctuation, spacing or letter case is wrong"
    else:
        return None
    hint = _replacement(expected, actual)
    return Symptom(kind, title, (hint, EXACTLY), title if "," in title else "", variant=pattern(hint))


def _edit(expected: str, actual: str) -> str:
    """What changes, and after which word: the same wherever one slip shows, whatever follows it."""
    head, tail = common_ends(expected, actual)
    start = expected.rfind(" ", 0, max(head - 1, 0)) + 1
    return pattern(f"{expected[start : len(expected) - tail]}|{actual[head : len(actual) - tail]}")


def _notation(expected: str, actual: str) -> Symptom | None:
    """Equal numbers with more or fewer zeros after the point."""
    if pattern(expected) != pattern(actual) or IDLE_ZEROS.sub(r"\1", expected) != IDLE_ZEROS.sub(
        r"\1", actual
    ):
        return None
    hints = (f"Write {code(expected)} where you have {code(actual)}", EXACTLY)
    return Symptom("wording", "The right number with the wrong decimal places", hints, "decimals")


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _visible(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKC", text) if c.isprintable())


def _bare(text: str) -> str:
    return _squeezed(PUNCTUATION.sub("", text)).lower()


def _replacement(expected: str, actual: str) -> str:
    """The change to make, widened to whole words."""
    head, tail = common_ends(expected, actual)
    if head == len(actual) and PUNCTUATION.fullmatch(expected[head:]):
        return f"The final {code(expected[head:])} is missing."
    if expected == actual.lstrip():
        return "Your line starts with whitespace that should not be there."
    start = expected.rfind(" ", 0, max(head - 1, 0)) + 1
    after = expected.find(" ", len(expected) - tail + 1)
    rest = len(expected) - after if after >= 0 else 0
    right, wrong = expected[start : len(expected) - rest], actual[start : len(actual) - rest]
    return f"Write {code(right)} where you have {code(wrong)}."


@lru_cache(maxsize=1024)
def _spelling(expected: str, actual: str) -> Symptom | None:
    """One slip in one word of a sentence."""
    words, others = expected.split(" "), actual.split(" ")
    if len(words) != len(others) or len(words) < 2:
        return None
    differing = [pair for pair in zip(words, others, strict=True) if pair[0] != pair[1]]
    if len(differing) != 1:
        return None
    right, wrong = differing[0]
    head, tail = common_ends(right, wrong)
    one, other = right[head : len(right) - tail], wrong[head : len(wrong) - tail]
    slip = max(len(one), len(other)) == 1 or (len(one) == 2 and one == other[::-1])
    if not slip or len(right) < 4 or not (one + other).isalpha():
        return None
    hint = f"Write {code(right)} where you have {code(wrong)}, in {code(expected)}"
    return Symptom("spelling", "One word is spelt differently", (hint, EXACTLY), variant=right)


def _count_in_other_words(
    expected: str, actual: str, wordings: Wordings, criterion: str | None
) -> Symptom | None:
    count = wordings.count(expected, criterion)
    numbers = numbers_in(actual)
    if numbers and numbers == numbers_in(expected):
        same = _alike(expected, actual)
    elif count is None or count != wordings.count(actual, criterion):
        same = False
    else:
        same = _alike(expected, actual) and (bool(numbers) or _count_place(expected, actual))
    if not same or pattern(expected) == pattern(actual):
        return None
    hint = f"Write {code(expected)} where you have {code(actual)}"
    title = (
        "The right number in the wrong wording"
        if count is not None
        else "The right numbers in the wrong wording"
    )
    return Symptom("wording", title, (hint, EXACTLY), variant=pattern(expected))


def _alike(expected: str, actual: str) -> bool:
    """Whether two lines are attempts at one sentence, and neither negates the other."""
    one, other = (set(WORD.findall(pattern(line).lower())) for line in (expected, actual))
    signs = SIGN.findall(expected) == SIGN.findall(actual)
    return signs and "not" not in one ^ other and (len(one) <= 1 or 3 * len(one & other) >= len(one))


def _count_place(expected: str, actual: str) -> bool:
    """Whether both state their count at about the same word, and not in some later clause."""
    places = (
        next(
            (i for i, word in enumerate(WORD.findall(line.lower())) if word in COUNT_WORDS or word.isdigit()),
            -9,
        )
        for line in (expected, actual)
    )
    return abs(next(places) - next(places)) <= 1
