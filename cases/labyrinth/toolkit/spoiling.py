"""Ways to turn the rows of a labyrinth into a file that must be refused."""

from collections.abc import Callable
from random import Random

MOST_ROWS, MOST_DIGITS = 41, 31
STRAYS = "abxO-+.,;#_/|"
SEPARATORS = ",;|.-"


def spoil(random: Random, rows: list[str]) -> list[str]:
    """Often with two faults, since the task says which error comes first."""
    overhangs = random.choice((0, 0, 0, 1, 1, 2))
    overhang = random.choice((wall_off_the_right, wall_off_the_bottom))
    for _ in range(overhangs):
        rows = overhang(random, rows)
    if not overhangs:
        return random.choice(INCORRECT)(random, rows)
    return random.choice((too_small, too_large, *INCORRECT))(random, rows) if random.random() < 0.4 else rows


def somewhere(random: Random, length: int) -> int:
    """An index, and often one at an end, which is where loops go wrong."""
    return random.choice((0, max(length - 2, 0), length - 1, length - 1, random.randrange(length)))


def with_row(rows: list[str], y: int, row: str) -> list[str]:
    return [*rows[:y], row, *rows[y + 1 :]]


def with_character(rows: list[str], y: int, x: int, character: str) -> list[str]:
    return with_row(rows, y, rows[y][:x] + character + rows[y][x + 1 :])


def wall_off_the_right(random: Random, rows: list[str]) -> list[str]:
    return with_character(rows, somewhere(random, len(rows)), len(rows[0]) - 1, random.choice("13"))


def wall_off_the_bottom(random: Random, rows: list[str]) -> list[str]:
    return with_character(rows, len(rows) - 1, somewhere(random, len(rows[0])), random.choice("23"))


def wrong_character(random: Random, rows: list[str]) -> list[str]:
    """In the place of a digit."""
    y, x = somewhere(random, len(rows)), somewhere(random, len(rows[0]))
    return with_character(rows, y, x, random.choice(random.choice(("456789", "459", STRAYS))))


def extra_character(random: Random, rows: list[str]) -> list[str]:
    """Beside a digit, so that a program that passes over it sees a good grid. int() accepts some of these."""
    y = somewhere(random, len(rows))
    digits = list(rows[y])
    x = somewhere(random, len(digits))
    form = random.choice(("-{}", "+{}", "{}.", "{}" + random.choice(STRAYS)))
    digits[x] = form.format(digits[x])
    spaced = with_row([" ".join(row) for row in rows], y, " ".join(digits))
    return random.choice((spaced, [row.replace(" ", "") for row in spaced]))


def separated_digits(random: Random, rows: list[str]) -> list[str]:
    separator = random.choice(SEPARATORS)
    return [separator.join(row) for row in rows]


def line_of_text(random: Random, rows: list[str]) -> list[str]:
    y = somewhere(random, len(rows) + 1)
    return [*rows[:y], random.choice(STRAYS) * random.choice((1, len(rows[0]))), *rows[y:]]


def ragged_row(random: Random, rows: list[str]) -> list[str]:
    y = somewhere(random, len(rows))
    return with_row(rows, y, random.choice((rows[y][1:], rows[y] + "0")))


def moved_digit(random: Random, rows: list[str]) -> list[str]:
    """Two ragged rows, with the right number of digits between them."""
    y = somewhere(random, len(rows) - 1)
    return [*rows[:y], rows[y] + rows[y + 1][0], rows[y + 1][1:], *rows[y + 2 :]]


def too_small(random: Random, rows: list[str]) -> list[str]:
    return random.choice(([], ["", "  "], rows[-1:], [row[-1] for row in rows]))


def too_large(random: Random, rows: list[str]) -> list[str]:
    """By one row or one digit."""
    too_tall = ["0" * len(rows[0])] * (MOST_ROWS + 1 - len(rows)) + rows
    too_wide = [row.rjust(MOST_DIGITS + 1, "0") for row in rows]
    return random.choice((too_tall, too_wide))


INCORRECT: tuple[Callable[[Random, list[str]], list[str]], ...] = (
    *(wrong_character, extra_character, ragged_row, too_large) * 2,
    separated_digits,
    line_of_text,
    moved_digit,
    too_small,
)
