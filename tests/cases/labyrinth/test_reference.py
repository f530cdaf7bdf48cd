import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cases.labyrinth import naive

quick = settings(max_examples=150, derandomize=True, deadline=None, database=None)

PUBLISHED = {
    1: (12, 8, 2, 4, 3, 1),
    2: (20, 4, 4, 13, 11, 5),
    3: (2, 2, 0, 1, 8, 1),
    4: (11, 2, 0, 3, 0, 0),
    5: (2, 1, 0, 2, 2, 0),
    6: (78, 69, 220, 34, 175, 4),
}


@st.composite
def grids(draw):
    height, width = draw(st.integers(2, 8)), draw(st.integers(2, 8))
    random, density = draw(st.randoms(use_true_random=True)), draw(st.sampled_from([0.3, 0.5, 0.6, 0.8]))

    def digit(y, x):
        right, down = (random.random() < density for _ in range(2))
        return str((right and x < width - 1) + 2 * (down and y < height - 1))

    return ["".join(digit(y, x) for x in range(width)) for y in range(height)]


@pytest.fixture(scope="module")
def solve(reference):
    def solve(text):
        try:
            grid = reference.read_grid(text.splitlines(keepends=True))
        except reference.LabyrinthError as error:
            return str(error)
        return naive.counts_in(reference.Features(grid).report())

    return solve


@pytest.mark.parametrize("number", PUBLISHED)
def test_published_answers(labyrinth, reference, number, tmp_path, capsys):
    path = tmp_path / "example.txt"
    path.write_text(labyrinth.files[f"labyrinth_{number}.txt"])
    reference.Labyrinth(str(path)).display_features()
    assert naive.counts_in(capsys.readouterr().out) == PUBLISHED[number]


@quick
@given(grids())
def test_agrees_with_the_naive_solution(solve, rows):
    assert solve("\n".join(rows)) == naive.count(rows)


@quick
@given(st.lists(st.text("0001234 x", max_size=3) | st.text("0123", min_size=2, max_size=2), max_size=4))
def test_refuses_what_the_naive_solution_refuses(solve, lines):
    assert solve("\n".join(lines)) == naive.solve("\n".join(lines))


@quick
@given(grids())
def test_turning_or_mirroring_changes_no_count(solve, rows):
    height, width = len(rows), len(rows[0])

    def moved(move, *size):
        return naive.rows_of({frozenset(move(*end) for end in wall) for wall in naive.walls_of(rows)}, *size)

    turned = moved(lambda y, x: (x, height - 1 - y), width, height)
    mirrored = moved(lambda y, x: (y, width - 1 - x), height, width)
    assert solve("\n".join(turned)) == solve("\n".join(mirrored)) == solve("\n".join(rows))


def test_bytes_that_are_not_text_are_incorrect_input(reference, tmp_path):
    (tmp_path / "binary.txt").write_bytes(b"00\n0\xff\n")
    with pytest.raises(reference.LabyrinthError, match="Incorrect input"):
        reference.Labyrinth(str(tmp_path / "binary.txt"))
