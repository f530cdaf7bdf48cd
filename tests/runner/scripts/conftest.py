import textwrap

import pytest
import tiny

from grader import load_assignment
from grader.runner.run_and_mark import grade_one


@pytest.fixture
def library(tmp_path):
    """Writes a library whose work is the script task.py. `files` lie beside the cases."""

    def write(cases, extra="", files=None):
        folder = tiny.write_library(tmp_path / "library", "cases:\n" + textwrap.dedent(cases), extra)
        description = folder / "assignment.yaml"
        description.write_text(description.read_text().replace("defines: solve\n", ""))
        for name, content in (files or {}).items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return folder

    return write


@pytest.fixture
def bench(request):
    """The usual runner, unless the test names others by indirect parameters."""
    return request.getfixturevalue(getattr(request, "param", "runner"))


@pytest.fixture
def graded(library, bench):
    """The result of one case, given as its keys between braces, for this program."""

    def grade(source, keys, extra="", files=None, **siblings):
        assignment = load_assignment(library(f"- {{id: a, {keys}}}", extra, files))
        return grade_one(assignment, tiny.submission(source, **siblings), bench).cases[0]

    return grade
