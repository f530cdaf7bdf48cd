"""Two texts under `compare`: whether they are the same answer, and if not, which lines differ."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import lru_cache, partial
from itertools import groupby, zip_longest
from typing import NamedTuple

from grader.judge.comparison.alignment import align, by_line
from grader.judge.comparison.pairing import MAX_TRIES, is_close, pair_off
from grader.model.assignment import Compare
from grader.model.mismatch import Channel, LineKind, Mismatch, Stretch, split_lines

# A sign that follows a letter or a digit is a hyphen or an operator, as in 2024-01.
_SIGN = r"(?:(?<![\w.])[-+])?"
_EXPONENT = r"[eE][-+]?[0-9]+"
_DIGITS = rf"[0-9]+(?:\.[0-9]+|\.(?={_EXPONENT}))?|(?<![\w.])\.[0-9]+"
NUMBER = re.compile(f"({_SIGN}(?:{_DIGITS})(?:{_EXPONENT})?)")
# A row of an array as numpy prints it, such as `[1. 2.]`, and the points in it that no digit follows.
_ARRAY = re.compile(r"\[[-+0-9.,ej\s]*")
_BARE_POINT = re.compile(r"(?<=[0-9])\.(?![0-9.])")
MAX_DIGITS = 4000  # Python refuses to read much longer integers

_AMID_NUMBERS = re.compile(r"(?<=[0-9])\s+(?=\.?[0-9])|(?<=[0-9]\.)\s+(?=[0-9])")


def with_whole_decimals(line: str) -> str:
    """`[2.]` becomes `[2.0]`. Outside brackets, such a point may as well be a full stop."""
    return _ARRAY.sub(lambda row: _BARE_POINT.sub(".0", row[0]), line) if "[" in line else line


def bare_points(line: str) -> set[int]:
    """The places of the points that `with_whole_decimals` completes."""
    return {
        point.start() for row in _ARRAY.finditer(line) for point in _BARE_POINT.finditer(line, *row.span())
    }


def read_number(text: str) -> int | float:
    """A whole number keeps every digit."""
    whole = text.lstrip("+-").isdigit() and len(text) <= MAX_DIGITS
    return int(text) if whole else float(text)


class TrailingDots(NamedTuple):
    """The dots straight after a number. In `2.` the dot may be a full stop, or the number's own point."""

    dots: int
    after_decimal: bool  # whether the number has its point or an exponent already

    def is_same(self, other: "TrailingDots") -> bool:
        """So `2.` meets both `2.0` and `2.0.`, but `2` meets neither `2.` nor `2.0.`."""
        fewer, more = sorted((self, other))
        spare = fewer.after_decimal and not more.after_decimal
        return more.dots == fewer.dots or (spare and more.dots == fewer.dots + 1)


class NormalLine(NamedTuple):
    """A line without what does not count. With no tolerance, its numbers stay among its words."""

    text: str
    words: tuple[str, ...]  # before, between and after the numbers and their stops
    numbers: tuple[int | float, ...] = ()
    stops: tuple[TrailingDots, ...] = ()  # one for each number

    def rank(self) -> tuple[tuple[str, ...], tuple[int | float, ...]]:
        return self.words, self.numbers


def normal_line(line: str, compare: Compare) -> NormalLine:
    if compare.spaces == "trailing":
        line = line.rstrip()
    if compare.tolerance is None:
        text = folded(line, compare)
        return NormalLine(text, (text,))
    pieces = NUMBER.split(with_whole_decimals(line))  # while the spaces still keep the numbers apart
    first, *others = (folded(piece, compare) for piece in pieces[::2])
    words = [each.lstrip(".") for each in others]
    stops = tuple(
        TrailingDots(len(each) - len(word), not number.lstrip("+-").isdigit())
        for number, each, word in zip(pieces[1::2], others, words, strict=True)
    )
    return NormalLine(
        folded(line, compare, True), (first, *words), tuple(map(read_number, pieces[1::2])), stops
    )


def folded(text: str, compare: Compare, numbers_apart: bool = False) -> str:
    """With `numbers_apart`, one space stays between two numbers, so that `2.5 30` is not `2.53 0`."""
    if compare.spaces == "any":
        pieces = _AMID_NUMBERS.split(text) if numbers_apart else [text]
        text = " ".join(["".join(piece.split()) for piece in pieces])
    return text.casefold() if compare.case == "any" else text


def same_line(one: NormalLine, other: NormalLine, compare: Compare) -> bool:
    if one.text == other.text:
        return True
    if compare.tolerance is None or one.words != other.words:
        return False
    close = (is_close(a, b, compare.tolerance) for a, b in zip(one.numbers, other.numbers, strict=True))
    return all(close) and (one.stops == other.stops or all(map(TrailingDots.is_same, one.stops, other.stops)))


def counted_lines(lines: list[str], compare: Compare) -> list[int]:
    """The indices of all but the blank lines that do not count."""
    if compare.spaces == "any":
        return [index for index, line in enumerate(lines) if line.strip()]
    end = len(lines)
    while compare.spaces == "trailing" and end and not lines[end - 1].strip():
        end -= 1
    return list(range(end))


@lru_cache(64)  # in a search for partners, one long string can be tried against many
def normal_lines(text: str, compare: Compare) -> tuple[NormalLine, ...]:
    lines = split_lines(text)
    return tuple(normal_line(lines[index], compare) for index in counted_lines(lines, compare))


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


class _Row(NamedTuple):
    """One row of a diff, with the index of its line on each side."""

    kind: LineKind
    expected: int | None
    actual: int | None


def compare_texts(
    channel: Channel, label: str, expected: str, actual: str, compare: Compare
) -> Mismatch | None:
    """The student's text is shown as it is. The expected one follows it in whatever does not count."""
    if expected == actual:
        return None
    wanted, got = split_lines(expected), split_lines(actual)
    if not compare.loosens_lines and compare.order != "any":
        return None if wanted == got else by_line(channel, label, expected, actual)
    rows = _rows(wanted, got, compare)
    if all(row.kind == "same" for row in rows):
        return None
    rows = list(_with_blank_lines(rows, len(got)))
    origins = tuple(row.expected for row in rows if row.kind != "extra")
    shown = "".join("\n" if origin is None else f"{wanted[origin]}\n" for origin in origins)
    return Mismatch(channel, label, shown, actual, tuple(_stretches(rows)), compare=compare, origins=origins)


def same_text(expected: str, actual: str, compare: Compare) -> bool:
    """Whether `compare_texts` would find no difference, without the work of showing one."""
    wanted, got = normal_lines(expected, compare), normal_lines(actual, compare)
    if len(wanted) != len(got):
        return False
    if compare.order == "any":
        return len(_pairs(wanted, got, compare, max_tries=0)) == len(wanted)
    return all(same_line(one, other, compare) for one, other in zip(wanted, got, strict=True))


def _rows(wanted: list[str], got: list[str], compare: Compare) -> list[_Row]:
    """For the lines that count."""
    wanted_at, got_at = counted_lines(wanted, compare), counted_lines(got, compare)
    forms = {line: normal_line(line, compare) for line in {*wanted, *got}}
    expected = [forms[wanted[index]] for index in wanted_at]
    actual = [forms[got[index]] for index in got_at]
    arrange = _in_any_order if compare.order == "any" else _in_order
    return [
        _Row(kind, None if i is None else wanted_at[i], None if j is None else got_at[j])
        for kind, i, j in arrange(expected, actual, compare)
    ]


def _in_order(expected: list[NormalLine], actual: list[NormalLine], compare: Compare) -> Iterator[_Row]:
    keys = [form.text for form in actual]
    if compare.tolerance is not None and len(expected) != len(actual):
        # The alignment looks for equal lines, so a line that is near enough goes by the expected text.
        for j, i in _pairs(expected, actual, compare).items():
            keys[j] = expected[i].text
    for stretch in align([form.text for form in expected], keys):
        for i, j in zip_longest(stretch.expected, stretch.actual):
            if i is None or j is None:
                yield _Row(stretch.kind, i, j)
            else:
                yield _Row("same" if same_line(expected[i], actual[j], compare) else "changed", i, j)


def _in_any_order(expected: list[NormalLine], actual: list[NormalLine], compare: Compare) -> Iterator[_Row]:
    """In the student's order. The lines that have no equal are then aligned among themselves."""
    pairs = _pairs(expected, actual, compare)
    lacking = sorted(set(range(len(expected))) - set(pairs.values()))
    spare = [j for j in range(len(actual)) if j not in pairs]
    rows = defaultdict(list, {j: [_Row("same", i, j)] for j, i in pairs.items()})
    for kind, i, j in _in_order([expected[i] for i in lacking], [actual[j] for j in spare], compare):
        row = _Row(kind, None if i is None else lacking[i], None if j is None else spare[j])
        rows[len(actual) if row.actual is None else row.actual].append(row)
    for place in sorted(rows):
        yield from rows[place]


def _pairs(
    expected: Sequence[NormalLine], actual: Sequence[NormalLine], compare: Compare, max_tries: int = MAX_TRIES
) -> dict[int, int]:
    same = partial(same_line, compare=compare)
    return pair_off(expected, actual, same, NormalLine.rank, max_tries, compare.tolerance)


def _with_blank_lines(rows: Iterable[_Row], lines: int) -> Iterator[_Row]:
    """Each of the student's lines that did not count gets a row, in which nothing is wrong."""
    done = 0
    for row in rows:
        if row.actual is not None:
            yield from (_Row("same", None, j) for j in range(done, row.actual))
            done = row.actual + 1
        yield row
    yield from (_Row("same", None, j) for j in range(done, lines))


def _stretches(rows: Iterable[_Row]) -> Iterator[Stretch]:
    i = j = 0
    for kind, run in groupby(rows, lambda row: row.kind):
        stretch = Stretch(kind, i, j, len(list(run)))
        i, j = stretch.expected.stop, stretch.actual.stop
        yield stretch
