"""What counts of a line of text, under `compare`."""

import re
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

from grader.judge.matchers.numbers import NUMBER, bare_points, is_close, read_number, with_whole_decimals
from grader.model.compare import Compare
from grader.model.mismatch import split_lines

_AMID_NUMBERS = re.compile(r"(?<=[0-9])\s+(?=\.?[0-9])|(?<=[0-9]\.)\s+(?=[0-9])")


class Stop(NamedTuple):
    """The dots straight after a number. In `2.` the dot may be a full stop, or the number's own point."""

    dots: int
    after_decimal: bool  # whether the number has its point or an exponent already

    def is_same(self, other: "Stop") -> bool:
        """So `2.` meets both `2.0` and `2.0.`, but `2` meets neither `2.` nor `2.0.`."""
        fewer, more = sorted((self, other))
        spare = fewer.after_decimal and not more.after_decimal
        return more.dots == fewer.dots or (spare and more.dots == fewer.dots + 1)


class Form(NamedTuple):
    """A line without what does not count. With no tolerance, its numbers stay among its words."""

    text: str
    words: tuple[str, ...]  # before, between and after the numbers and their stops
    numbers: tuple[int | float, ...] = ()
    stops: tuple[Stop, ...] = ()  # one for each number

    def rank(self) -> tuple[tuple[str, ...], tuple[int | float, ...]]:
        return self.words, self.numbers


def form_of(line: str, compare: Compare) -> Form:
    if compare.spaces == "trailing":
        line = line.rstrip()
    if compare.tolerance is None:
        text = folded(line, compare)
        return Form(text, (text,))
    pieces = NUMBER.split(with_whole_decimals(line))  # while the spaces still keep the numbers apart
    first, *others = (folded(piece, compare) for piece in pieces[::2])
    words = [each.lstrip(".") for each in others]
    stops = tuple(
        Stop(len(each) - len(word), not number.lstrip("+-").isdigit())
        for number, each, word in zip(pieces[1::2], others, words, strict=True)
    )
    return Form(folded(line, compare, True), (first, *words), tuple(map(read_number, pieces[1::2])), stops)


def folded(text: str, compare: Compare, numbers_apart: bool = False) -> str:
    """With `numbers_apart`, one space stays between two numbers, so that `2.5 30` is not `2.53 0`."""
    if compare.spaces == "any":
        pieces = _AMID_NUMBERS.split(text) if numbers_apart else [text]
        text = " ".join(["".join(piece.split()) for piece in pieces])
    return text.casefold() if compare.case == "any" else text


def same_line(one: Form, other: Form, compare: Compare) -> bool:
    if one.text == other.text:
        return True
    if compare.tolerance is None or one.words != other.words:
        return False
    close = (is_close(a, b, compare.tolerance) for a, b in zip(one.numbers, other.numbers, strict=True))
    return all(close) and (one.stops == other.stops or all(map(Stop.is_same, one.stops, other.stops)))


def counted_lines(lines: list[str], compare: Compare) -> list[int]:
    """The indices of all but the blank lines that do not count."""
    if compare.spaces == "any":
        return [index for index, line in enumerate(lines) if line.strip()]
    end = len(lines)
    while compare.spaces == "trailing" and end and not lines[end - 1].strip():
        end -= 1
    return list(range(end))


@lru_cache(64)  # in a search for partners, one long string can be tried against many
def forms_of(text: str, compare: Compare) -> tuple[Form, ...]:
    lines = split_lines(text)
    return tuple(form_of(lines[index], compare) for index in counted_lines(lines, compare))


def counted_changes(one: str, other: str, compare: Compare) -> tuple[set[int], set[int]]:
    """For a diff: the positions in each line where it differs from the other in a way that counts."""
    left, right = _tokens(one, compare), _tokens(other, compare)
    left_keys = [folded(token[0], compare) for token in left]
    right_keys = [folded(token[0], compare) for token in right]
    if compare.tolerance is not None:
        numbers = [key for key in left_keys if NUMBER.fullmatch(key)]
        places = [index for index, key in enumerate(right_keys) if NUMBER.fullmatch(key)]
        for number, place in zip(numbers, places, strict=False):
            if is_close(read_number(number), read_number(right_keys[place]), compare.tolerance):
                right_keys[place] = number
    changes: tuple[set[int], set[int]] = set(), set()
    for tag, i1, i2, j1, j2 in SequenceMatcher(None, left_keys, right_keys, autojunk=False).get_opcodes():
        if tag != "equal":
            changes[0].update(at for token in left[i1:i2] for at in range(*token.span()))
            changes[1].update(at for token in right[j1:j2] for at in range(*token.span()))
    return changes


def _tokens(line: str, compare: Compare) -> list[re.Match[str]]:
    # Where spaces do not count, neither do the ends of words.
    others = r"\S" if compare.spaces == "any" else r"[^\W\d]+|."
    if compare.spaces == "trailing":
        line = line.rstrip()
    points = bare_points(line) if compare.tolerance else set()
    tokens = re.finditer(f"{NUMBER.pattern}|{others}", line, re.DOTALL)
    return [token for token in tokens if token.start() not in points]
