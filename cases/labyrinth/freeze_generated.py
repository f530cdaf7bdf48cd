"""Write the two files of generated cases. Run it again only to change them: grading reads the YAML."""

import importlib
import textwrap
from collections.abc import Iterator
from pathlib import Path
from random import Random

from grader.toolkit import import_file

FOLDER = Path(__file__).resolve().parent
SEED = 9021
# For each file, its heading and the sizes in squares. Each size is made once in each style.
FILES = {
    "11-generated.yaml": ("small", [(4, 5), (6, 4), (5, 8), (8, 7), (7, 12), (13, 9), (19, 14)]),
    "13-generated-large.yaml": ("large", [(40, 30)]),
}
TOPICS = {"small": "a random grid below the full size", "large": "a full-size grid"}
ABOUT = {"scattered": "Walls scattered at random", "corridors": "Random winding corridors"}
CASE = """\
  - id: {id}
    about: {about}, in {rows} rows of {columns} digits.
    topic: {topic}
    hidden: true
    files:
      {name}: |
{text}
    steps:
      - run: Labyrinth('{name}').display_features()
        prints: |
{report}
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]
"""

generating = importlib.import_module(import_file(FOLDER / "toolkit/__init__.py").__name__ + ".generating")
reference = import_file(FOLDER.parents[1] / "reference/labyrinth.py")


def rich_rows(style: str, random: Random, height: int, width: int) -> list[str]:
    """A labyrinth with at least two of every feature. Answers of 0 and 1 are common enough in the rest."""
    while True:
        rows: list[str] = getattr(generating, style)(random, height, width).rows()
        if min(map(len, reference.Features(rows).in_order())) >= 2:
            return rows


def cases(label: str, sizes: list[tuple[int, int]]) -> Iterator[str]:
    random = Random(f"{SEED}-{label}")
    recipes = ((style, size) for size in sizes for style in ABOUT)
    for number, (style, size) in enumerate(recipes, 1):
        rows = rich_rows(style, random, *size)
        yield CASE.format(
            id=f"generated-{label}-{number:02}",
            about=ABOUT[style],
            topic=TOPICS[label],
            rows=len(rows),
            columns=len(rows[0]),
            name=f"{random.choice(('plan', 'grid', 'maze', 'data'))}_{random.randrange(1000, 9999)}.txt",
            text=textwrap.indent("\n".join(rows), " " * 8),
            report=textwrap.indent(reference.Features(rows).report(), " " * 10),
        )


def contents() -> dict[str, str]:
    heading = "# Seeded random labyrinths, for unforeseen mistakes. Written by freeze_generated.py.\n"
    return {name: f"{heading}cases:\n" + "\n".join(cases(*recipe)) for name, recipe in FILES.items()}


if __name__ == "__main__":
    for name, text in contents().items():
        (FOLDER / name).write_bytes(text.encode())
