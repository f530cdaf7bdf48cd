"""A toolkit that has nothing to do with mazes."""

from grader.model.assignment import Answer, Case, Step
from grader.toolkit import Picture


def case_of(rows):
    stars = "".join(rows).count("*")
    phrase = {0: "no star", 1: "a single star"}.get(stars, f"{stars} stars")
    answer = Answer("Tally('sky.txt').report()", f"The sky has {phrase}.\nRows counted: {len(rows)}\n")
    return Case("sky", (Step((answer,), ("stars", "rows"), True),), {"sky.txt": "\n".join(rows) + "\n"})


def rows_of(case):
    return "".join(case.files.values()).split()


def generate(assignment, random):
    return case_of(
        ["".join(random.choices("*..", k=random.randint(1, 9))) for _ in range(random.randint(1, 9))]
    )


def shrink(assignment, case):
    rows = rows_of(case) if case.steps[0].by_line else []
    for r, row in enumerate(rows):
        if len(rows) > 1:
            yield case_of(rows[:r] + rows[r + 1 :])
        for c in range(len(row) if len(row) > 1 else 0):
            yield case_of([*rows[:r], row[:c] + row[c + 1 :], *rows[r + 1 :]])


def draw(assignment, case, focus):
    return Picture("<svg></svg>", "The sky at night.", "\n".join(rows_of(case)).replace("*", "★"))
