"""A second solution, which follows the task word for word and shares no idea with the reference.

It works on sets of segments, merges groups that overlap, and sweeps for dead ends until none is left.
"""

import re

INCORRECT = "Incorrect input."
NOT_A_LABYRINTH = "Input does not represent a labyrinth."


def solve(text):
    """The error's message, or the six counts."""
    rows = [row for row in re.split(r"\r?\n", text.replace(" ", "")) if row]
    if len(rows) not in range(2, 42) or len({len(row) for row in rows}) > 1:
        return INCORRECT
    if not all(re.fullmatch("[0-3]{2,31}", row) for row in rows):
        return INCORRECT
    if re.search("[23]", rows[-1]) or any(re.search("[13]$", row) for row in rows):
        return NOT_A_LABYRINTH
    return count(rows)


def count(rows):
    walls = walls_of(rows)
    squares = [sides(y, x) - walls for y in range(len(rows) - 1) for x in range(len(rows[0]) - 1)]
    border = set()
    for square in squares:
        border ^= square  # a segment inside the grid belongs to two squares, and so drops out
    areas = [group for group in merged(squares) if any(square & border for square in group)]
    accessible = [square for area in areas for square in area]
    left, removed, closed = accessible, [], set()
    while dead := [square for square in left if len(square - closed) <= 1]:
        left = [square for square in left if len(square - closed) > 1]
        removed += dead
        closed.update(*dead)
    paths = [group for group in merged(left) if all(len(square - closed) == 2 for square in group)]
    return (
        len(border),
        len(merged(walls)),
        len(squares) - len(accessible),
        len(areas),
        len(merged(removed)),
        len(paths),
    )


def walls_of(rows):
    digits = [(y, x, digit) for y, row in enumerate(rows) for x, digit in enumerate(row)]
    across = {frozenset({(y, x), (y, x + 1)}) for y, x, digit in digits if digit in "13"}
    return across | {frozenset({(y, x), (y + 1, x)}) for y, x, digit in digits if digit in "23"}


def rows_of(walls, height, width):
    def digit(y, x):
        return (frozenset({(y, x), (y, x + 1)}) in walls) + 2 * (frozenset({(y, x), (y + 1, x)}) in walls)

    return ["".join(str(digit(y, x)) for x in range(width)) for y in range(height)]


def sides(y, x):
    corners = [(y, x), (y, x + 1), (y + 1, x + 1), (y + 1, x)]
    return frozenset(frozenset({corners[k - 1], corners[k]}) for k in range(4))


def merged(sets):
    """Groups of the sets, in which any two that share a member are together."""
    groups = []
    for each in sets:
        members, parts = set(each), [each]
        for group in [group for group in groups if not group[0].isdisjoint(each)]:
            groups.remove(group)
            members |= group[0]
            parts += group[1]
        groups.append((members, parts))
    return [parts for _, parts in groups]


def counts_in(report):
    """Read six printed lines back into numbers."""
    words = [line.split()[3] for line in report.splitlines()]
    return tuple(0 if word == "no" else int(word) if word.isdigit() else 1 for word in words)


def expected_by(case):
    answer = case.steps[0].answers[0]
    return answer.raises.message if answer.raises else counts_in(answer.prints)


def text_of(assignment, case):
    return {**assignment.files, **case.files}.get(case.steps[0].run.split("'")[1])
