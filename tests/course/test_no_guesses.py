"""From the download to the gradebook: a student gets the right mark, or a blank with a reason."""

import errno
import json
from types import SimpleNamespace

import pytest
from downloads import LIBRARY, POLICY, RIGHT, WRONG, rows_of, worksheet, write_tree, zipped

CANVAS = "Student,ID,Section,Tally (7)\nPoints Possible,,,10\nOne,5011,S,\nTwo,5012,S,{}\n"
IDS = "id,Tally\na,\nb,\n"


@pytest.fixture(params=["with the roster", "without"])
def export(request, command, tmp_path):
    """The last column's cells after `export --missing zero`, and what that command said."""

    def export(files, sheet, column=-1):
        write_tree(tmp_path / "d", files)
        write_tree(tmp_path, LIBRARY | {"s.csv": sheet})
        roster = ["--roster", "s.csv"] if request.param == "with the roster" else []
        graded = command("grade", "d", "--assignment", "tally", *roster, cwd=tmp_path)
        assert graded.returncode == 0, graded.stderr
        done = command("export", "reports/tally", "s.csv", "--missing", "zero", cwd=tmp_path)
        assert done.returncode == 0, done.stderr
        return [row[column] for row in rows_of(tmp_path / "s-filled.csv")[-2:]], done.stdout

    return export


@pytest.mark.parametrize(
    ("files", "sheet", "cells", "said"),
    [
        (
            {"one_5011_88_tally.py": RIGHT, "gone_5013_89_tally.py": RIGHT},
            CANVAS,
            ["10.00", "0.00"],
            "given 0",
        ),
        ({"anon_aB3xZ_880431_tally.py": RIGHT}, CANVAS, ["", ""], "anon_aB3xZ, may be this student's"),
        ({"team1_5011_880431_tally.py": RIGHT}, CANVAS, ["10.00", ""], "a teammate's 0 would replace"),
        ({"one_5011_88_tally.py": RIGHT}, CANVAS.format("N/A"), ["10.00", "N/A"], "Canvas takes no mark"),
        ({"one_5011_88_tally.py": RIGHT}, CANVAS.format("7"), ["10.00", "7"], "the cell holds 7"),
        ({"a/tally.py": RIGHT, "notes.txt": ""}, IDS, ["10.00", "0.00"], "given 0"),
        ({"a/tally.py": RIGHT, "bb/tally.py": RIGHT}, IDS, ["10.00", ""], "such as bb"),
        ({"a/tally.py": RIGHT, "c/tally.py": RIGHT, "tally.py": RIGHT}, IDS, ["10.00", ""], "in tally.py"),
        ({"one_5011_88_tally.py": RIGHT, "emailed.7z": "7z"}, CANVAS, ["10.00", ""], "belongs to no one"),
        ({"a/tally.py": RIGHT, "b/work.7z": "7z"}, IDS, ["10.00", ""], "work.7z"),
        ({"a/tally.py": RIGHT, "b/tally.ipynb": "{}"}, IDS, ["10.00", ""], "tally.ipynb is damaged"),
        ({"a/tally.py": RIGHT, "b/tally.pdf": "%PDF"}, IDS, ["10.00", "0.00"], "given 0"),
        ({"a/tally.py": RIGHT, "b/notes.txt": "I ran out of time."}, IDS, ["10.00", "0.00"], "given 0"),
        ({"a/tally.py": RIGHT, "b/tally.txt": RIGHT}, IDS, ["10.00", ""], "may be in tally.txt"),
        ({"a/tally.py": RIGHT, "b/answer": RIGHT, "b/test.py": ""}, IDS, ["10.00", ""], "answer"),
        ({"a.py": RIGHT, "b.txt": RIGHT}, IDS, ["10.00", ""], "may be in b.txt"),
        (
            {"one_5011_88_tally.py": RIGHT, "two_5012_text.html": b"<p>" + RIGHT},
            CANVAS,
            ["10.00", ""],
            "text",
        ),
        (
            {"one_5011_88_tally.py": RIGHT, "two_5012_89_tally.py": RIGHT},
            CANVAS.format("complete"),
            ["10.00", "complete"],
            "the cell holds complete",
        ),
        ({"one_5011_88_tally.py": RIGHT}, CANVAS.format("B+"), ["10.00", "B+"], "the cell holds B+"),
        (
            {"a/tally.py": RIGHT, "b/tally.py": RIGHT},
            "id,Tally\na,-\nb,Needs Grading\n",
            ["10.00"] * 2,
            "2 of 2",
        ),
        (
            {"a/tally.py": RIGHT},
            "id,Submitted at,Tally\na,,\nb,2026-03-01 10:00,\n",
            ["10.00", ""],
            "none was found",
        ),
        ({"team_5011_5012_880431_tally.py": RIGHT}, CANVAS, ["", "10.00"], "may be in a group"),
        ({"one_5011_5012_880431_tally.py": RIGHT}, CANVAS, ["10.00", "0.00"], "given 0"),
        ({"team_5011_5099_880431_tally.py": RIGHT}, CANVAS, ["", ""], "may be this student's"),
        ({"a/tally.py": RIGHT, "b.tar.xz": "xz"}, IDS, ["10.00", ""], "b.tar.xz"),
        ({"Red_1_assignsubmission_file/tally.py": RIGHT}, IDS, ["", ""], "may be this student's"),
    ],
)
def test_a_zero_is_written_only_where_no_work_can_be_that_students(export, files, sheet, cells, said):
    written, output = export(files, sheet.format(""))
    assert written == cells and said in output


@pytest.mark.parametrize(
    ("status", "cell", "said"),
    [
        ("Reopened", "", "reopened"),
        ("Submitted for grading", "", "The platform lists work"),
        ("No submission", "0.00", "given 0"),
    ],
)
def test_moodle_knows_of_work_that_the_download_lacks(export, status, cell, said):
    sheet = worksheet(
        [[1, "A B", "Submitted for grading", "-"], [2, "C D", status, "-"]], "Full name", "Status"
    )
    written, output = export({"A B_1_assignsubmission_file/tally.py": RIGHT}, sheet, column=3)
    assert written == ["10.00", cell] and said in output


def test_each_member_of_an_anonymous_group_gets_its_mark(export):
    rows = [[1, "Submitted for grading", "Blue", "-"], [2, "Submitted for grading", "Red_Team", "-"]]
    files = {
        "Red Team_1_assignsubmission_file_tally.py": RIGHT,
        "Blue_2_assignsubmission_file_tally.py": WRONG,
    }
    assert export(files, worksheet(rows, "Status", "Group"), column=3)[0] == ["6.67", "10.00"]


@pytest.mark.parametrize(
    "sheet",
    [
        "roster_identifier,github_username,group_name,Tally\n1,a,Hawks,\n2,b,Night Owls,\n3,c,Night Owls,\n",
        "roster_identifier,student_repository_name,Tally\n1,lab1-hawks,\n2,lab1-night-owls,\n3,lab1-night-owls,\n",
    ],
)
@pytest.mark.parametrize("others", [{}, {"lab1-hawks/tally.py": WRONG}])
def test_a_teams_repository_goes_to_each_member(export, sheet, others):
    assert export({"lab1-night-owls/tally.py": RIGHT} | others, sheet)[0] == ["10.00", "10.00"]


def test_a_penalty_that_moodle_contradicts_is_not_exported(command, tmp_path):
    rows = [[1, "A B", "Submitted for grading - 23 hours late", "Saturday, 4 April 2026, 7:00 PM"]]
    files = {"d/A B_1_assignsubmission_file/tally.py": RIGHT, "p.yaml": POLICY}
    write_tree(tmp_path, LIBRARY | files | {"s.csv": worksheet(rows, "Full name", "Status")})
    command("grade", "d", "--assignment", "tally", "--roster", "s.csv", "--policy", "p.yaml", cwd=tmp_path)
    done = command("export", "reports/tally", "s.csv", cwd=tmp_path)
    assert "Filled 0 of 1" in done.stdout and "platform_zone" in done.stdout


def test_a_full_disk_during_intake_is_no_mark_and_is_not_kept(command, tmp_path, monkeypatch):
    def full_disk():
        raise OSError(errno.ENOSPC, "No space left on device")

    def grade():
        done = command("grade", "d", "--assignment", "tally", cwd=tmp_path)
        records = json.loads((tmp_path / "reports/tally/results.json").read_text())["submissions"]
        return done, [each["final"] for each in records]

    write_tree(tmp_path, LIBRARY | {"d/a/w.zip": zipped({"tally.py": RIGHT}), "d/b/tally.py": RIGHT})
    with monkeypatch.context() as patch:
        patch.setattr("grader.submissions.archives.tempfile", SimpleNamespace(TemporaryFile=full_disk))
        done, marks = grade()
    assert (done.returncode, marks) == (2, [None, 10]) and "No space left" in done.stderr
    assert grade()[1] == [10, 10]


def test_grades_csv_has_the_rosters_ids_and_no_final_mark_for_unseen_work(command, tmp_path):
    files = {"d/lab1-ab/tally.py": RIGHT, "d/lab1-cd/work.7z": "7z"}
    write_tree(tmp_path, LIBRARY | files | {"s.csv": "Student number,GitHub username\n007,ab\n008,cd\n"})
    command("grade", "d", "--assignment", "tally", "--roster", "s.csv", cwd=tmp_path)
    header, *rows = rows_of(tmp_path / "reports/tally/grades.csv")
    columns = [header.index(name) for name in ("id", "final", "student_id", "github")]
    assert [[row[n] for n in columns] for row in rows] == [
        ["lab1-ab", "10", "007", "ab"],
        ["lab1-cd", "", "008", "cd"],
    ]
