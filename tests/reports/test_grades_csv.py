import csv
from fractions import Fraction

import pytest
from reports.shouting import FIRST_WORD, adjusted, graded, missing, report, unmarked

from grader.model.final import Adjustment


def rows(out, results, delimiter=","):
    report(out, results)
    with (out / "grades.csv").open(encoding="utf-8", newline="") as stream:
        return list(csv.reader(stream, delimiter=delimiter))


def test_a_row_for_each_student(tmp_path):
    late = adjusted(graded("007", name="Accénted Näme"), (Adjustment("Late", Fraction(-1, 8)),))
    assert rows(tmp_path, [unmarked("d"), missing("c"), graded("b", FIRST_WORD), late]) == [
        ["id", "words", "phrases", "total", "final", "name", "status", "adjustments"],
        ["007", "4", "6", "10", "9.88", "Accénted Näme", "graded", "Late (-0.12)"],
        ["b", "4", "0", "4", "4", "", "graded", ""],
        ["c", "0", "0", "0", "0", "", "missing", ""],
        ["d", "", "", "", "", "", "grader-error", ""],
    ]


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize(
    "text", ["=1+1", "+1", "-1+1", "@A1", "\t=1", " =1", "a;=1", "a\t=1", "a\n=1", 'a;"=1']
)
def test_no_cell_is_a_formula_however_a_spreadsheet_splits_the_row(tmp_path, text, delimiter):
    result = adjusted(graded(text, name=text), (Adjustment(text, Fraction(1)),))
    cells = [cell for row in rows(tmp_path, [result], delimiter) for cell in row]
    assert not [cell for cell in cells if cell.lstrip().startswith(("=", "+", "-", "@"))]


def test_commas_quotes_and_dashes_inside_a_name_survive(tmp_path):
    name = 'Double-Barrelled, "Quoted"'
    assert rows(tmp_path, [graded("a", name=name)])[1][5] == name
