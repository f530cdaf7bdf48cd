"""`grader export` changes the marks' cells and no other byte."""

import argparse
import json

import pytest
from downloads import write_tree

from grader.cli import export
from grader.model.errors import GraderError

CANVAS = "Student,ID,Section,Tally (7)\nPoints Possible,,,10\nA,1,S,{}\n"


def record(id="1", final="17/2", note=None, missing=False):
    notes = [{"kind": note, "text": f"a note of {note}"}] if note else []
    who = {"id": id, "name": "", "identifiers": {"canvas_id": id, "username": f"u{id}"}}
    return who | {"final_exact": final, "missing": missing, "notes": notes, "adjustments": []}


@pytest.fixture
def fill(tmp_path):
    def fill(sheet, *options, records=None, command="grade", notes=()):
        results = {
            "format": 1,
            "command": command,
            "assignment": "tally",
            "title": "Tally",
            "max_score": 10.0,
            "notes": notes,
        }
        write_tree(
            tmp_path,
            {"s.csv": sheet, "results.json": json.dumps(results | {"submissions": records or [record()]})},
        )
        parser = argparse.ArgumentParser()
        export.configure(parser)
        assert export.run(parser.parse_args([str(tmp_path), str(tmp_path / "s.csv"), *options])) == 0
        filled = (tmp_path / "s-filled.csv").read_bytes()
        return filled if isinstance(sheet, bytes) else filled.decode()

    return fill


@pytest.mark.parametrize(
    ("sheet", "old", "new"),
    [
        (CANVAS, "", "8.50"),
        (CANVAS, "3", "8.50"),
        (
            '\ufeffMarks;;\r\n\r\nStudent;ID;Section;Tally (7);Quiz (8)\r\n"A; ""x""\r\ny";1; =1+1 ;{};2,5',
            "",
            "8,50",
        ),
        (
            'Username,Quiz |8,Tally [Total Pts: up to 10 Score] |7\n"u1","2,5",{}\nu2,"",""\n\n',
            '""',
            '"8,50"',
        ),
        ("Username,Tally Points Grade,End-of-Line Indicator\r#u1,{},#\r", "", "8.50"),
        ('Username,Sections,Tally |7\nu1,"1,2",{}\n', "", "8.50"),
        ("Identifier;Username;Grade;Maximum grade\nParticipant 5;u1;{};10,00\n", "", "8,50"),
        ("Student,ID,Section,Quiz (5),Tally\nA,1,S,7,{}\n", "", "8.50"),
        ("Username,Tally comments,Lab |7\nu1,Good,{}\n", "", "8.50"),
        ("Username,Name,Tally |7\nu1{}\n", "", ",,8.50"),
        ('Username,Note,Tally |7\nu1,5" disk,{}\nu2,x,\n', "Needs Grading", "8.50"),
    ],
)
def test_only_the_cell_changes(fill, sheet, old, new):
    assert fill(sheet.format(old)) == sheet.format(new)


def test_utf16_stays_utf16(fill):
    sheet = '"Username"\t"Tally |7"\r\n"u1"\t"{}"\r\n'
    assert fill(sheet.format("").encode("utf-16")) == sheet.format("8.50").encode("utf-16")


@pytest.mark.parametrize(
    ("final", "cell"), [("107/40", "2.68"), ("1/8", "0.13"), ("0.12499", "0.12"), ("0", "0.00")]
)
def test_marks_are_rounded_half_up(fill, final, cell):
    assert fill(CANVAS.format(""), records=[record(final=final)]) == CANVAS.format(cell)


def test_another_maximum_needs_a_decision_and_is_rounded_after_scaling(fill):
    sheet, records = CANVAS.replace("10", "100"), [record(final="20/3")]
    with pytest.raises(GraderError, match="out of 100, but the marks are out of 10"):
        fill(sheet.format(""))
    assert fill(sheet.format(""), "--scale", records=records) == sheet.format("66.67")
    assert fill(sheet.format(""), "--no-scale", records=records) == sheet.format("6.67")


def test_a_maximum_that_is_no_number_is_an_error(fill):
    with pytest.raises(GraderError, match=":2: the maximum '#REF!'"):
        fill(CANVAS.format("").replace("10", "#REF!"))


def test_doubt_about_the_column_is_an_error(fill):
    sheet = "Username,Lab 1 |7,Lab 10 |8\nu1,{},\n"
    with pytest.raises(GraderError, match=r"--column from: 'Lab 1 \|7', 'Lab 10 \|8'"):
        fill(sheet.format(""))
    assert fill(sheet.format(""), "--column", "lab 1") == sheet.format("8.50")


def test_everyone_who_is_left_out_is_named_with_the_reason(fill, capsys):
    sheet = "Username,Tally |7\nu1,EX\nu2,5\nu3,{0}\nu4,\nu5,{0}\nu6,{1}\n"
    records = [record("1"), record("2", None), record("3", "0", "no-submission", missing=True)]
    records += [record("4", "0", "several-candidates", missing=True), record("6"), record("9")]
    assert fill(sheet.format("", "1"), records=records) == sheet.format("", "8.50")
    said = capsys.readouterr().out
    for line in (
        "u1: excused",
        "u2: the grader failed",
        "u3: no submission",
        "u4: a note",
        "u5: no submission",
    ):
        assert line in said
    assert "u6: 1 was replaced by 8.5" in said and "9: mark 8.5; not in the sheet" in said
    assert fill(sheet.format("", ""), "--missing", "zero", records=records) == sheet.format("0.00", "8.50")


def test_a_locked_moodle_grade_is_left(fill):
    sheet = "Identifier,Username,Grade,Maximum grade,Grade can be changed\nParticipant 5,u1,,10.00,No\n"
    assert fill(sheet) == sheet


def test_a_student_who_is_excused_in_one_of_two_rows_is_left(fill):
    sheet = "Username,Tally |7\nu1,\nu1,EX\n"
    assert fill(sheet) == sheet


def test_what_may_make_a_mark_wrong_is_repeated(fill, capsys):
    notes = [{"kind": "stray-entry", "text": "emailed belongs to no student"}]
    fill(CANVAS.format(""), records=[record(note="unreadable")], notes=notes)
    said = capsys.readouterr().out
    assert "emailed belongs to no student" in said and "a note of unreadable" in said


def test_a_row_with_the_id_but_another_name_is_worth_a_look(fill, capsys):
    fill(CANVAS.format(""), records=[record() | {"name": "Other Person"}])
    assert "1 (A): The id matches, but" in capsys.readouterr().out


def test_only_a_copy_of_the_gradebook_is_written_over(fill, tmp_path):
    write_tree(tmp_path, {"grades.csv": "id,name\n1,A\n"})
    for name in "grades.csv", "results.json":
        with pytest.raises(GraderError, match="is not a gradebook with 'Tally"):
            fill(CANVAS.format(""), "--out", str(tmp_path / name))
    assert (tmp_path / "grades.csv").read_text() == "id,name\n1,A\n"
    assert fill(CANVAS.format("")) == fill(CANVAS.format("1"))


def test_the_figure_from_a_check_is_no_mark(fill):
    with pytest.raises(GraderError, match="Marks come from `grader grade`"):
        fill(CANVAS.format(""), command="check")
