"""A small graded class, for the tests of decisions and of the review app."""

import json
import shutil
from contextlib import contextmanager

import pytest
import tiny

import grader
from grader.pipeline.graded_cohort import GradedCohort

RIGHT = "def solve(n):\n    return 2 * n\n"
SLIP = "def solve(n)\n    return 2 * n\n"
HALF = "def solve(n):\n    return 2 * n if n < 3 else 0\n"


class Class:
    """Three students with 8 marks for four cases, and 2 from a tutor."""

    def __init__(self, folder, library):
        self.folder, self.library, self.out = folder, library, folder / "out"

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    def grade(self, policy=None, marks=None, **options):
        if policy is not None:
            options["policy"] = self.write("policy.yaml", f"format: 1\n{policy}")
        if marks is not None:
            options["marks"] = self.write("marks.csv", marks)
        return grader.grade(self.folder / "work", self.library, out=self.out, jobs=1, **options)

    def opened(self):
        return GradedCohort(self.out)

    @contextmanager
    def apart(self, tutor):
        """Meanwhile, that tutor's file of decisions has not arrived."""
        path = self.out / "decisions" / f"{tutor}.jsonl"
        away = path.rename(self.folder / path.name)
        yield
        away.rename(path)

    def record(self, student):
        records = json.loads((self.out / "results.json").read_bytes())["submissions"]
        return next(each for each in records if each["id"] == student)

    def notes(self, student):
        return {note["kind"]: note["text"] for note in self.record(student)["notes"]}

    def page(self, student):
        return (self.out / "students" / f"{student}.html").read_text(encoding="utf-8")


@pytest.fixture(scope="session")
def graded_once(tmp_path_factory):
    library = tiny.write_doubling(tmp_path_factory.mktemp("library") / "tiny")
    description = library / "assignment.yaml"
    rubric = "{only: 8, style: {marks: 2, by: tutor}}"
    description.write_text(description.read_text().replace("{only: 1}", rubric))
    cohort = Class(tmp_path_factory.mktemp("class"), library)
    tiny.write_cohort(cohort.folder / "work", right=RIGHT, slip=SLIP, half=HALF)
    cohort.grade()
    return cohort


@pytest.fixture
def cohort(graded_once, tmp_path):
    shutil.copytree(graded_once.folder, tmp_path / "class")
    return Class(tmp_path / "class", graded_once.library)
