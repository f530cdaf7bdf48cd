"""What counts of a line of text, under `compare`."""

import re
from difflib import SequenceMatcher
from typing import NamedTuple

from grader.matchers.numbers import NUMBER, is_close, read_number
from grader.model.compare import Compare
from grader.model.mismatch import split_lines


class Form(NamedTuple):
    """A line without what does not count. With no tolerance, its numbers stay among its words."""

    text: str
    words: tuple[str, ...]  # before, between and after the numbers
    numbers: tuple[int | float, ...]

    def rank(self) -> tuple[tuple[str, ...], tuple[int | float, ...]]:
        return self.words, self.numbers


def form_of(line: str, compare: Compare) -> Form:
    if compare.spaces == "trailing":
        line = line.rstrip()
    text = folded(line, compare)
    if compare.tolerance is None:
        return Form(text, (text,), ())
    pieces = NUMBER.split(line)  # while the spaces still keep the numbers apart
    words = tuple(folded(piece, compare) for piece in pieces[::2])
    return Form(text, words, tuple(map(read_number, pieces[1::2])))


def folded(text: str, compare: Compare) -> str:
    if compare.spaces == "any":
        text = "".join(text.split())
    return text.casefold() if compare.case == "any" else text


def same_line(one: Form, other: Form, compare: Compare) -> bool:
    if one.text == other.text:
        return True
    if compare.tolerance is None or one.words != other.words:
        return False
    return all(is_close(a, b, compare.tolerance) for a, b in zip(one.numbers, other.numbers, strict=True))


def counted_lines(lines: list[str], compare: Compare) -> list[int]:
    """The indices of all but the blank lines that do not count."""
    if compare.spaces == "any":
        return [index for index, line in enumerate(lines) if line.strip()]
    end = len(lines)
    while compare.spaces == "trailing" and end and not lines[end - 1].strip():
        end -= 1
    return list(range(end))


def forms_of(text: str, compare: Compare) -> list[Form]:
    lines = split_lines(text)
    return [form_of(lines[index], compare) for index in counted_lines(lines, compare)]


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
    return list(re.finditer(f"{NUMBER.pattern}|{others}", line, re.DOTALL))
