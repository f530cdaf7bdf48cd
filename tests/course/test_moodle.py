"""Moodle's worksheet: extensions, overrides, reopened attempts, groups, and its own word on lateness."""

from datetime import datetime
from fractions import Fraction

import pytest
from downloads import POLICY, RIGHT, TALLY, WRONG, kinds, moodle_time, worksheet, write_tree

from grader.course import open_course
from grader.course.assessment import Assessor, Student
from grader.course.decisions.ledger import Ledger
from grader.model.errors import GraderError
from grader.model.results import SubmissionResult

SUBMITTED = "Submitted for grading"
OVERDUE = "No submission - Assignment is overdue by: 55 days 3 hours"


def april(day, hour=17):
    return moodle_time(datetime(2026, 4, day, hour))


@pytest.fixture
def assess(tmp_path):
    """The result and the cohort's notes for participant 1, whose two classmates handed in nothing."""

    def assess(status, time, due=None, policy=POLICY, usual=3):
        rows = [[1, "A B", status, due or april(usual), time]]
        rows += ([number, "C D", OVERDUE, april(usual), "-"] for number in (2, 3))
        if due:
            sheet = worksheet(rows, "Full name", "Status", "Due date")
        else:
            sheet = worksheet([[*row[:3], row[4]] for row in rows], "Full name", "Status")
        files = {"d/A B_1_assignsubmission_file/tally.py": RIGHT, "w.csv": sheet, "p.yaml": policy}
        course = open_course(
            write_tree(tmp_path, files) / "d", TALLY, tmp_path / "w.csv", tmp_path / "p.yaml"
        )
        student = course.submissions[0]
        marked = SubmissionResult(student, (), {"all": Fraction(8)}, Fraction(8), notes=student.notes)
        return Assessor(TALLY, None, Ledger([]), None).assess(
            Student(marked, course.terms[student.id])
        ), course

    return assess


def extension(day):
    return f"Extension granted until: {april(day)}"


@pytest.mark.parametrize(
    ("status", "time", "due", "final", "notes"),
    [
        (SUBMITTED, april(3), None, "8", []),
        (f"{SUBMITTED} - 30 secs late", april(3), None, "7.5", ["late"]),
        (f"{SUBMITTED} - 1 day 3 hours late - Graded", april(4, 20), None, "7", ["late"]),
        (f"{SUBMITTED} - {extension(10)}", april(9), None, "8", ["extension"]),
        (f"{SUBMITTED} - 2 hours late - {extension(10)}", april(10, 19), None, "7.5", ["extension", "late"]),
        (SUBMITTED, april(9), april(10), "8", ["extension"]),
        (f"{SUBMITTED} - {extension(12)}", april(11), april(10), "8", ["extension"]),
        (f"{SUBMITTED} - 1 day late", april(2), april(1), "7.5", ["extension", "late"]),
        ("Draft (not submitted)", april(2), None, "8", ["draft"]),
    ],
)
def test_the_worksheet_gives_each_student_their_due_time(assess, status, time, due, final, notes):
    result, course = assess(status, time, due)
    assert (result.final, kinds(result)) == (Fraction(final), notes)
    assert "platform-zone" not in kinds(course)


def test_the_time_of_a_reopening_is_not_that_of_the_earlier_work(assess):
    result, _ = assess("Reopened", april(20), None)
    assert (result.final, kinds(result)) == (None, ["earlier-attempt", "time-unknown"])


def test_the_policys_word_for_a_student_wins(assess):
    policy = POLICY + "students: {1: {extension: 5 days}}"
    result, _ = assess(f"{SUBMITTED} - {extension(10)}", april(9), policy=policy)
    assert (result.final, kinds(result)) == (Fraction("7.5"), ["extension", "late"])


def test_an_extension_takes_nothing_from_a_later_due_time_in_the_policy(assess):
    policy = POLICY.replace("04-03", "04-12") + "platform_zone: Australia/Sydney\n"
    assert assess(f"{SUBMITTED} - 1 day late - {extension(10)}", april(11), policy=policy)[0].final == 8


def test_the_platforms_usual_due_time_is_no_override(assess):
    result, course = assess(SUBMITTED, april(2), april(4), usual=4)
    assert (kinds(result), kinds(course)) == ([], ["platform-zone"])


@pytest.mark.parametrize(
    ("status", "time"),
    [(SUBMITTED, april(3, 19)), (f"{SUBMITTED} - 23 hours late", april(4, 19))],
)
def test_times_in_another_zone_are_noticed(assess, status, time):
    result, course = assess(status, time)
    assert "late-in-doubt" in kinds(result) and "platform_zone" in course.notes[0].text
    result, course = assess(status, time, policy=POLICY + "platform_zone: Pacific/Kiritimati")
    assert "late-in-doubt" not in kinds(result) and not course.notes


def test_a_policy_that_allows_the_last_minute_is_flagged_but_not_in_doubt(assess):
    result, _ = assess(f"{SUBMITTED} - 30 secs late", april(3), policy=POLICY.replace("17:00", "17:00:59"))
    assert (result.final, kinds(result)) == (8, ["late-disputed"])


def test_an_extension_that_cannot_be_read_is_an_error(assess):
    with pytest.raises(GraderError, match=r"w\.csv:2: 'freitag' is not a date"):
        assess(f"{SUBMITTED} - Extension granted until: Freitag", april(9))


def work_of(tmp_path, files, sheet):
    write_tree(tmp_path, {f"d/{name}": data for name, data in files.items()} | {"w.csv": sheet})
    course = open_course(tmp_path / "d", TALLY, tmp_path / "w.csv")
    return {each.id: each.files.get("tally.py") for each in course.submissions}


@pytest.mark.parametrize("joint", "/_")
def test_anonymous_groups_whose_ids_are_other_students_numbers(tmp_path, joint):
    groups = {1: "Group 3", 2: "Idle", 3: "Red_Team", 4: "Red_Team", 5: "Default group", 6: "Group 3"}
    sheet = worksheet([[number, group, "-"] for number, group in groups.items()], "Group")
    work = {"Red Team_1": RIGHT, "Group 3_2": WRONG, "Default group": RIGHT + b"#"}
    files = {f"{name}_assignsubmission_file{joint}tally.py": code for name, code in work.items()}
    expected = {"1": WRONG, "2": None, "3": RIGHT, "4": RIGHT, "5": RIGHT + b"#", "6": WRONG}
    assert work_of(tmp_path, files, sheet) == expected


def test_a_group_that_the_worksheet_does_not_name_goes_to_no_one(tmp_path):
    files = {"Red_1_assignsubmission_file/tally.py": RIGHT}
    assert work_of(tmp_path, files, worksheet([[1, "-"]])) == {"1": None, "1~2": RIGHT}


def test_groups_that_differ_only_in_punctuation_stay_apart(tmp_path):
    sheet = worksheet([[1, "1.1", "-"], [2, "11", "-"]], "Group")
    assert work_of(tmp_path, {"11_1_assignsubmission_file/tally.py": RIGHT}, sheet) == {"1": None, "2": RIGHT}


def test_anonymous_participants_in_another_language(tmp_path):
    files = {"Teilnehmerin_7_assignsubmission_file/tally.py": RIGHT}
    assert work_of(tmp_path, files, "Identifier,Grade\nTeilnehmer/in 7,\n") == {"7": RIGHT}
