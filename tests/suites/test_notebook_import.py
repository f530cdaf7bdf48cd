"""Importing the tests of an otter or nbgrader notebook."""

import json

import pytest

import grader
from grader.assignment import load_assignment
from grader.model.notebook import write_notebook


def written(path, *cells):
    """Each cell is its kind, its source, and any further keys."""
    notebook = json.loads(write_notebook(*(cell[:2] for cell in cells)))
    for cell, (_, _, *more) in zip(notebook["cells"], cells, strict=True):
        cell.update(*more)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(notebook))
    return path


def question(name, solution, *tests, settings=""):
    def test(source, shown):
        return (
            "code",
            source,
            {"outputs": [{"output_type": "execute_result", "data": {"text/plain": [shown]}}]},
        )

    return (
        ("raw", f"# BEGIN QUESTION\nname: {name}\n{settings}"),
        ("code", solution),
        *(("raw", "# BEGIN TESTS"), *(test(*each) for each in tests), ("raw", "# END TESTS")),
        ("raw", "# END QUESTION"),
    )


def marks(tmp_path, library, **students):
    for name, cells in students.items():
        written(tmp_path / "class" / name / "lab-1.ipynb", *cells)
    graded = grader.grade(tmp_path / "class", library, out=tmp_path / "out", repairs=False)
    return graded.scores, graded.finals


@pytest.fixture
def imported(command, tmp_path):
    def imported(*cells):
        done = command(
            "import", written(tmp_path / "source/lab-1.ipynb", *cells), "--out", tmp_path / "library"
        )
        assert "passes every case" in done.stdout, done.stdout + done.stderr
        assert "can confirm every test" in done.stdout
        return load_assignment(tmp_path / "library")

    return imported


def test_otters_questions_run_where_they_stand(imported, tmp_path):
    (tmp_path / "source").mkdir()
    (tmp_path / "source/seven.txt").write_text("7")
    library = imported(
        *question("q2", "x = 2", ("x", "2"), ("# HIDDEN\nx * 1234", "2468"), settings="points: 4"),
        *question("q10", "x = int(open('seven.txt').read())", ("x == 7", "np.True_")),
        *question("essay", "", settings="manual: true\npoints: 3"),
    )
    assert (dict(library.rubric), library.by_tutor) == ({"q2": 4, "q10": 1, "essay": 3}, ("essay",))
    assert b"1234" not in b"".join(library.suite.public_files.values())
    right = ("code", "x = 2"), ("code", "grader.check('q2')"), ("code", "x = 7")
    scores, _ = marks(
        tmp_path, library, right=right, no_check=right[::2], wrong=(("code", "x = 3"), *right[1:])
    )
    assert scores == {"right": 5, "no_check": 1, "wrong": 1}


def test_a_students_copy_of_an_nbgrader_test_counts_for_nothing(imported, tmp_path):
    def test(source, points=2):
        return (
            "code",
            source,
            {"metadata": {"nbgrader": {"grade": True, "grade_id": "twice", "points": points}}},
        )

    hidden = "### BEGIN HIDDEN TESTS\nassert twice(321) == 642\n### END HIDDEN TESTS"
    right, wrong = ("code", "def twice(n): return 2 * n"), ("code", "def twice(n): return n + 2")
    library = imported(right, test(f"assert twice(2) == 4\n{hidden}"))
    assert b"321" not in b"".join(library.suite.public_files.values())
    _, finals = marks(tmp_path, library, right=(right, test("1 / 0")), forged=(wrong, test(right[1], 99)))
    assert finals == {"right": 2, "forged": 0}


def test_a_notebook_without_tests_is_refused(command, tmp_path):
    done = command(
        "import", written(tmp_path / "lab.ipynb", ("code", "x = 1")), "--out", tmp_path / "library"
    )
    assert "holds no tests" in done.stderr
    assert not (tmp_path / "library").exists()
