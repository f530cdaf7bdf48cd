"""DataFrames, Series and arrays as answers."""

import numpy as np
import pandas as pd
import pytest
import tiny

import grader
from grader.assignment import load_assignment
from grader.judge.comparison.values import compare_values
from grader.model.assignment import EXACT, Compare, Tolerance
from grader.model.literal import literal
from grader.model.values import Value, value_of

TABLE = pd.DataFrame({"n": [1, 2, 3], "x": [0.5, None, 2.0]}, index=["a", "b", "c"])
NUMBERED = TABLE.reset_index(drop=True)


def differs(expected, actual, compare=EXACT):
    return compare_values("Value", Value(literal(expected)), Value(literal(actual)), compare)


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (TABLE, "DataFrame(columns=['n', 'x'], index=['a', 'b', 'c'], data=[[1, 0.5], [2, None], [3, 2.0]])"),
        (pd.Series(pd.to_datetime(["2024-01-02", None])), "Series(data=['2024-01-02 00:00:00', None])"),
        (TABLE.groupby(["n", "x"]).size().head(1), "Series(index=[(1, 0.5)], data=[1])"),
        (pd.DataFrame(columns=["n"]), "DataFrame(columns=['n'], data=[])"),
        (np.array([[1.5, np.nan]]), "array([[1.5, float('nan')]])"),
        ([np.arange(2), np.array(["a"])], "[array([0, 1]), array(['a'])]"),
    ],
    ids=range(6),
)
def test_each_has_one_spelling_that_reads_back(value, text):
    assert literal(value) == literal(value_of(text)) == text
    assert Value(text).is_plain


@pytest.mark.parametrize(
    "text", ["DataFrame(columns=[1], data=[1])", "Series(index=[1], data=[])", "array(3)", "array()"]
)
def test_a_forged_table_is_no_value(text):
    assert not Value(text).is_plain


@pytest.mark.parametrize(
    ("actual", "summary"),
    [
        (TABLE.assign(n=[1, 2, 4]), "It differs in 1 of its 6 values."),
        (TABLE.astype(object).T, "It is transposed: its rows should be its columns."),
        (TABLE[::-1], "It has the right rows, but in another order."),
        (TABLE[["x", "n"]], "It has the right columns, but in another order."),
        (NUMBERED, "Its values are right, but its rows have other labels."),
        (TABLE[["n"]], "It lacks the column x."),
        (TABLE[1:], "It has 2 rows of 2 columns, and should have 3 rows of 2 columns."),
        (TABLE["n"], "It is a Series where a DataFrame is expected."),
    ],
    ids=range(8),
)
def test_the_diff_says_how_it_differs(actual, summary):
    assert differs(TABLE, actual).summary == summary


def test_only_the_wrong_cells_are_marked():
    def marked(*arguments):
        return [
            (cell.expected, cell.actual) for row in differs(*arguments).table for cell in row if cell.is_wrong
        ]

    near = TABLE.assign(n=[1, 2, 4], x=[0.5001, None, 2.0])
    assert marked(TABLE, near, Compare(tolerance=Tolerance(0.01))) == [("3", "4")]
    assert marked(TABLE, TABLE[1:]) == [("a", None), ("1", None), ("0.5", None)]
    long = np.arange(1000)
    assert marked(long, np.where(long == 900, -1, long)) == [("900", "-1")]


def test_compare_loosens_tables_as_it_does_other_values():
    anyhow = Compare(order="any")
    assert not differs(TABLE, TABLE[::-1][["x", "n"]], anyhow)
    assert not differs(NUMBERED, NUMBERED[::-1], anyhow)
    assert differs(TABLE, TABLE.set_axis(["c", "b", "a"]), anyhow)
    assert differs(TABLE, TABLE.assign(n=[3, 2, 1]), anyhow)
    assert differs(np.eye(2), np.eye(2)[:1], anyhow)
    assert differs(np.arange(2), np.arange(2.0))
    assert not differs({"k": np.arange(2)}, {"k": np.arange(2.0)}, Compare(types="any"))
    assert differs(np.arange(2), [0, 1], Compare(types="any"))


def test_a_large_table_is_recorded_in_a_file_and_an_oversized_one_holds_the_mark(command, tmp_path):
    source = "import numpy as np\ndef solve(n):\n    return np.arange(n * {}).reshape(n, -1)\n"
    cases = "cases:\n" + "".join(
        f"- id: n{n}\n  steps:\n  - run: solve({n})\n    marks: only\n" for n in (2, 300)
    )
    library = tiny.write_library(tmp_path / "library", cases, "reference: reference.py")
    (library / "reference.py").write_text(source.format(2))
    assert command("record", library).returncode == 0
    (file,) = (library / "expected").iterdir()
    assert file.read_text().startswith("array(\n  [[0, 1],\n   [2, 3],\n")
    assert load_assignment(library).cases[0].steps[0].answers[0].returns == "array([[0, 1], [2, 3]])"
    work = tiny.write_cohort(
        tmp_path / "work", right=source.format(2), wide=source.format(3), vast=source.format(10**4)
    )
    graded = grader.grade(work, library, out=tmp_path / "out", repairs=False)
    assert graded.finals == {"right": 1, "wide": 0, "vast": None}
    assert '<table class="got">' in (tmp_path / "out/students/wide.html").read_text()
    assert "too large to compare" in (tmp_path / "out/students/vast.html").read_text()
