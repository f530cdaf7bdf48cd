import shutil
from dataclasses import replace
from textwrap import dedent

import pytest

from grader.assignment import load_assignment
from grader.model.submission import Submission
from grader.runner.run_and_mark import grade_one


def as_bytes(content):
    return content if isinstance(content, bytes) else dedent(content).lstrip("\n").encode()


class Imported:
    def __init__(self, folder, process, runner):
        self.folder, self.status, self.said = folder, process.returncode, process.stdout + process.stderr
        self.runner = runner

    @property
    def assignment(self):
        return load_assignment(self.folder)

    @property
    def cases(self):
        return {case.id: case for case in self.assignment.cases}

    @property
    def hidden(self):
        return [case.id for case in self.assignment.cases if case.hidden]

    def edit(self, name, old, new):
        text = (self.folder / name).read_text("utf-8")
        assert old in text
        (self.folder / name).write_text(text.replace(old, new), "utf-8")

    def submission(self, source, others=None):
        file = self.assignment.file
        files = {file: source, **(others or {})}
        return Submission("student", {name: as_bytes(content) for name, content in files.items()}, file)

    def grade(self, source, others=None, **limits):
        assignment = self.assignment
        assignment = replace(assignment, limits=replace(assignment.limits, **limits))
        return grade_one(assignment, self.submission(source, others), self.runner)

    def verdicts(self, source, others=None, **limits):
        return {each.case.id: each.verdict for each in self.grade(source, others, **limits).cases}


@pytest.fixture
def imported(tmp_path, command, runner):
    """Writes the files, and imports the one that is named, or else their folder."""

    def run(files, name="", *flags, anew=True):
        if anew:
            shutil.rmtree(tmp_path / "out", ignore_errors=True)
        for each, content in files.items():
            path = tmp_path / "given" / each
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(as_bytes(content))
        arguments = ("import", name or ".", "--out", tmp_path / "out", "--jobs", "1", *flags)
        return Imported(tmp_path / "out", command(*arguments, cwd=tmp_path / "given"), runner)

    return run
