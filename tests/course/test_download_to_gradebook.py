"""A messy download becomes a filled gradebook with two commands."""

import json
import zipfile
from decimal import ROUND_HALF_UP, Decimal

import pytest
from downloads import DELAYS, HABITS, LAYOUTS, MARK_COLUMN, RIGHT, TALLY, make_course, rows_of

from grader.course import open_course

COURSE = ("--assignment", "tally", "--roster", "gradebook.csv", "--policy", "policy.yaml")


def cell_for(student):
    if student.final is None:
        return ""
    exact = Decimal(student.final.numerator) / student.final.denominator
    return str(exact.quantize(Decimal("0.01"), ROUND_HALF_UP))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_student_is_accounted_for(command, tmp_path, layout):
    # The smaller class still has every habit with every delay.
    size = 200 if layout == "canvas" else len(HABITS) * len(DELAYS)
    students = make_course(tmp_path, layout, size)

    graded = command("grade", "download.zip", *COURSE, cwd=tmp_path)
    assert graded.returncode == 0, graded.stderr
    exported = command("export", "reports/tally", "gradebook.csv", cwd=tmp_path)
    assert exported.returncode == 0, exported.stderr

    expected = rows_of(tmp_path / "gradebook.csv")
    for row, student in zip(expected[-size:], students, strict=True):
        row[MARK_COLUMN] = cell_for(student)
    assert rows_of(tmp_path / "gradebook-filled.csv") == expected

    left = [each for each in students if each.final is None]
    assert f"Left unchanged ({len(left)})" in exported.stdout
    assert all(each.last in exported.stdout for each in left)
    assert "Graded, but not found in the sheet (1)" in exported.stdout
    results = json.loads((tmp_path / "reports/tally/results.json").read_text())
    assert len(results["submissions"]) == size + 1
    assert all(each["notes"] for each in results["submissions"] if each["missing"])
    assert {"stray-entry", "not-on-roster"} <= {note["kind"] for note in results["notes"]}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_unpacked_folder_reads_the_same(tmp_path, layout):
    make_course(tmp_path, layout, size=30)
    with zipfile.ZipFile(tmp_path / "download.zip") as archive:
        # Only a folder is read as a clone.
        archive.extractall(
            tmp_path / "download", [name for name in archive.namelist() if ".git/" not in name]
        )
    course = (TALLY, tmp_path / "gradebook.csv", tmp_path / "policy.yaml")
    assert open_course(tmp_path / "download", *course) == open_course(tmp_path / "download.zip", *course)


def test_collect_writes_what_would_be_graded(command, tmp_path):
    students = make_course(tmp_path, "canvas", size=13)
    done = command("collect", "download.zip", *COURSE, "--out", "tidy", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    folders = {path.name for path in (tmp_path / "tidy").iterdir()}
    assert folders == {each.number for each in students if each.final is not None} | {"5013"}
    assert (tmp_path / "tidy" / students[2].number / "helper.py").read_bytes() == RIGHT
    assert all(each.number in done.stdout for each in students if each.final is None)

    again = command("collect", "download.zip", *COURSE, "--out", "tidy", cwd=tmp_path)
    assert (again.returncode, "already exists" in again.stderr) == (2, True)


def test_no_mark_is_exported_when_a_deadline_could_not_be_applied(command, tmp_path):
    make_course(tmp_path, "moodle-folders", size=3)
    command("grade", "download.zip", "--assignment", "tally", "--policy", "policy.yaml", cwd=tmp_path)
    exported = command("export", "reports/tally", "gradebook.csv", cwd=tmp_path)
    assert "No submission time is known" in exported.stdout and "Filled 0 of 3" in exported.stdout
