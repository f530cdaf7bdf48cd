"""For how many mistakes that only hidden cases show does `--explain` find an input?

For docs/reference/measurements.md. Run `python tests/feedback/measure_search.py`.
"""

import runpy
from dataclasses import replace
from pathlib import Path

from grader.assignment import load_assignment
from grader.feedback.smallest_inputs import SECONDS, InputSearch
from grader.model.submission import Submission
from grader.runner import Runner
from grader.runner.run_and_mark import grade_one

TESTS = Path(__file__).parents[1]
LABYRINTH = runpy.run_path(str(TESTS / "cases/labyrinth/mistakes.py"))
HIDDEN_ONLY = runpy.run_path(str(TESTS / "feedback/hidden_only.py"))["HIDDEN_ONLY"]


def programs(assignment):
    """Edits of the reference. Most of those in labyrinth/mistakes.py fail a public case, so do not count."""
    reference = assignment.reference.read_text(encoding="utf-8")
    for name, edits in HIDDEN_ONLY[assignment.name].items():
        source = reference
        for old, new in zip(edits[::2], edits[1::2], strict=True):
            assert source.count(old) == 1, (name, old)
            source = source.replace(old, new)
        yield name, source
    if assignment.name == "labyrinth":
        for name in LABYRINTH["MISTAKES"]:
            yield name, LABYRINTH["with_mistake"](assignment, name)


def measure(assignment, runner):
    """Each search ends at its first find, which is not shrunk."""
    assignment = replace(assignment, limits=replace(assignment.limits, seconds=SECONDS))
    found = []
    for name, source in programs(assignment):
        file = assignment.reference.name
        submission = Submission(name, {file: source.encode()}, file)
        public = grade_one(assignment.public(), submission, runner, max_timeouts=1)
        if public.passed and not grade_one(assignment, submission, runner, max_timeouts=1).passed:
            found.append(any(InputSearch(assignment, submission, runner).find()))
            print(f"  {'found' if found[-1] else 'NOT FOUND'}: {name}", flush=True)
    print(f"{assignment.title}: an input for {sum(found)} of {len(found)} mistakes")


if __name__ == "__main__":
    with Runner() as runner:
        for name in HIDDEN_ONLY:
            measure(load_assignment(name), runner)
