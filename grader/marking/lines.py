"""Output as lines, and the marks that its lines earn."""

from fractions import Fraction


def split_lines(text: str) -> list[str]:
    """Only a newline ends a line, and a missing final one is no difference."""
    return text.removesuffix("\n").split("\n") if text else []


def earned_by_line(expected: list[str], printed: list[str], interrupted: bool) -> tuple[Fraction | int, ...]:
    """What each expected line earns. Extra lines cost, so printing every possible answer earns nothing."""
    extra = len(printed) + interrupted - len(expected)
    if extra >= len(expected):
        return (0,) * len(expected)
    worth = 1 - Fraction(extra, len(expected)) if extra > 0 else 1
    if len(printed) == len(expected):
        return tuple(worth if want == got else 0 for want, got in zip(expected, printed, strict=True))
    found = _aligned(expected, printed)
    return tuple(worth if position in found else 0 for position in range(len(expected)))


def _aligned(expected: list[str], printed: list[str]) -> set[int]:
    """The positions in `expected` of a longest common subsequence, which difflib does not promise to find."""
    longest = [[0] * (len(printed) + 1) for _ in range(len(expected) + 1)]
    for i in reversed(range(len(expected))):
        for j in reversed(range(len(printed))):
            same = expected[i] == printed[j]
            longest[i][j] = longest[i + 1][j + 1] + 1 if same else max(longest[i + 1][j], longest[i][j + 1])
    found, i, j = set(), 0, 0
    while i < len(expected) and j < len(printed):
        if expected[i] == printed[j]:
            found.add(i)
            i, j = i + 1, j + 1
        elif longest[i][j + 1] >= longest[i + 1][j]:
            j += 1
        else:
            i += 1
    return found
