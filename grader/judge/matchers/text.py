"""Two texts under `compare`: whether they are the same answer, and if not, which lines are to blame."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby, zip_longest
from typing import NamedTuple

from grader.judge.matchers.align import align
from grader.judge.matchers.lines import Form, counted_lines, form_of, forms_of, same_line
from grader.judge.matchers.matcher import by_line
from grader.judge.matchers.pairing import MAX_TRIES, pair_off
from grader.model.compare import Compare
from grader.model.mismatch import Channel, LineKind, Mismatch, Stretch, split_lines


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
    wanted, got = forms_of(expected, compare), forms_of(actual, compare)
    if len(wanted) != len(got):
        return False
    if compare.order == "any":
        return len(_pairs(wanted, got, compare, max_tries=0)) == len(wanted)
    return all(same_line(one, other, compare) for one, other in zip(wanted, got, strict=True))


def _rows(wanted: list[str], got: list[str], compare: Compare) -> list[_Row]:
    """For the lines that count."""
    wanted_at, got_at = counted_lines(wanted, compare), counted_lines(got, compare)
    forms = {line: form_of(line, compare) for line in {*wanted, *got}}
    expected = [forms[wanted[index]] for index in wanted_at]
    actual = [forms[got[index]] for index in got_at]
    arrange = _in_any_order if compare.order == "any" else _in_order
    return [
        _Row(kind, None if i is None else wanted_at[i], None if j is None else got_at[j])
        for kind, i, j in arrange(expected, actual, compare)
    ]


def _in_order(expected: list[Form], actual: list[Form], compare: Compare) -> Iterator[_Row]:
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


def _in_any_order(expected: list[Form], actual: list[Form], compare: Compare) -> Iterator[_Row]:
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
    expected: Sequence[Form], actual: Sequence[Form], compare: Compare, max_tries: int = MAX_TRIES
) -> dict[int, int]:
    same = partial(same_line, compare=compare)
    return pair_off(expected, actual, same, Form.rank, max_tries, compare.tolerance)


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
