"""For docs/reference/measurements.md. Run `python tests/feedback/measure_shrinking.py`."""

import runpy
from collections import Counter
from pathlib import Path
from statistics import median

from grader.assignment import load_assignment
from grader.feedback.cards import input_size
from grader.feedback.smallest_inputs import explain
from grader.model.submission import Submission
from grader.runner import Runner
from grader.runner.run_and_mark import grade_one
from grader.submissions import read_submission

ROOT = Path(__file__).parents[2]


def from_largest_failure(assignment, submission, runner):
    """Explain only the largest case that the submission answers wrongly."""
    failed = [
        each.case for each in grade_one(assignment, submission, runner).cases if each.verdict == "failed"
    ]
    if not failed:
        return
    alone = assignment.with_cases([max(failed, key=input_size)])
    yield from explain(alone, grade_one(alone, submission, runner), runner, count=0).explanations


def shape(case):
    rows = next(iter({**case.files, **case.given}.values())).strip("\n").split("\n")
    return len(rows), len(rows[0])


def report(title, found):
    shapes = [shape(each.failure.case) for each in found]
    print(f"{title}: {len(found)} failures")
    print("  characters before, median:", median(each.size_before for each in found))
    print("  characters after, median:", median(each.size_after for each in found))
    print("  5 x 5 or smaller:", sum(max(each) <= 5 for each in shapes))
    print("  runs, median and most:", median(each.runs for each in found), max(each.runs for each in found))
    print("  shapes:", ", ".join(f"{h} x {w}: {n}" for (h, w), n in sorted(Counter(shapes).items())))


def labyrinth(runner):
    assignment = load_assignment("labyrinth")
    full_size = assignment.with_cases(case for case in assignment.cases if input_size(case) >= 41 * 31)
    mistakes = runpy.run_path(str(ROOT / "tests/cases/labyrinth/mistakes.py"))
    found = []
    for name in mistakes["COUNTING"]:
        source = mistakes["with_mistake"](assignment, name).encode()
        found += from_largest_failure(
            full_size, Submission(name, {"labyrinth.py": source}, "labyrinth.py"), runner
        )
    report(f"Labyrinth, {len(mistakes['COUNTING'])} programs", found)


def perfect_maze(runner):
    assignment = load_assignment("perfect-maze")
    samples = [
        read_submission(path, assignment) for path in sorted((ROOT / "submissions/perfect-maze").glob("*/"))
    ]
    found = [each for sample in samples for each in from_largest_failure(assignment, sample, runner)]
    report(f"Perfect maze, {len(samples)} programs", found)


if __name__ == "__main__":
    with Runner() as runner:
        labyrinth(runner)
        perfect_maze(runner)
