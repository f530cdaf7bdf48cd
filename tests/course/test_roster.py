"""Reading class lists, and matching submissions with them."""

from datetime import datetime

import pytest
from downloads import RIGHT, TALLY, WRONG, kinds, write_tree

from grader.course import open_course
from grader.course.roster.class_list import read_roster
from grader.course.roster.people import Person
from grader.model.errors import GraderError


@pytest.fixture
def roster(tmp_path):
    return lambda text: read_roster(write_tree(tmp_path, {"list.csv": text}) / "list.csv")


@pytest.fixture
def enrol(tmp_path):
    def enrol(paths, roster, students=""):
        files = paths if isinstance(paths, dict) else dict.fromkeys(paths, RIGHT)
        write_tree(tmp_path / "d", files)
        write_tree(tmp_path, {"r.csv": roster, "p.yaml": f"format: 1\nstudents: {students}"})
        return open_course(tmp_path / "d", TALLY, tmp_path / "r.csv", tmp_path / "p.yaml")

    return enrol


def summary(course):
    return {each.id: kinds(each) for each in course.submissions}


@pytest.mark.parametrize(
    "text",
    [
        "id,name\n007,Accénted Näme\n",
        "Student,Name,Mark\n---,---,---\n007.0,Accénted Näme,3\nTotal,,3\n",
        "\ufeffID;NAME\r\n007;Accénted Näme",
        "sep=;\nClass list, term 1;\n;\n Id ; Name \n\n 007 ; Accénted\u00a0Näme \n;\n",
        "Name\tID\nAccénted Näme\t007\n".encode("utf-16"),
        'id, name\r"007", "Accénted Näme"\r',
        'First name,Surname,ID,\nAccénted,Näme,="007",\nAccénted,Näme,\'007,\n',
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(roster, text):
    assert roster(text).people == [Person("Accénted Näme", {"id": "007"})]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ("id,name\n", "lists no students"),
        ("007,Some Name\n", "no heading says who"),
        ("id,name\n1,Name, Some\n", ":2: the row has more cells"),
        ('id,name\n1,"Some\n2,Other\n', ":2: a quotation mark is never closed"),
        ("id,name\n1,A\n\n1,B\n", ":4: 1 is also on line 2"),
        ("id,name\n1.23457E+11,A\n", ":2: a spreadsheet has rounded"),
        ("id,name\n1,Näme\n".encode("cp1252"), "CSV UTF-8"),
        (b"PK\3\4", "workbook"),
    ],
)
def test_a_list_that_cannot_be_read_names_the_cause(roster, text, cause):
    with pytest.raises(GraderError, match=cause):
        roster(text)


@pytest.mark.parametrize(
    "text",
    [
        "ID,Role,State\n1,Student,Missing\n2,Student,Submitted\n",
        "ID,Name,Forum\n1,Muted,\n2,A B,Muted\n",
        "Student,ID,Section,Lab (7)\n,,,Manual Posting\n Points Possible,,,10\nA,1,S,\nB,2,S,\n",
    ],
)
def test_a_word_in_a_cell_costs_no_student_their_row(roster, text):
    assert [each.id for each in roster(text).people] == ["1", "2"]


def test_day_and_month_are_told_apart_only_by_evidence(roster):
    sheet = "id,submitted\n1,01/02/2026 9:00\n2,-\n"
    with pytest.raises(GraderError, match=r":2: .* day first or month first"):
        roster(sheet).times()
    assert roster(sheet + "3,01/13/2026 9:00").times()[:2] == [datetime(2026, 1, 2, 9), None]
    assert roster(sheet + "3,13/01/2026 9:00").times()[0] == datetime(2026, 2, 1, 9)
    with pytest.raises(GraderError, match=r":4: 'soon' is not a date"):
        roster(sheet + "3,soon").times()


def test_the_missing_and_the_unknown_are_both_there(enrol):
    course = enrol(["Z1/tally.py", "z3/tally.py"], "id,name\nz1,A B\nz2,C D\n")
    assert summary(course) == {"Z1": [], "z2": ["no-submission"], "z3": ["not-on-roster"]}
    assert course.submissions[0].name == "A B" and "z3" in course.notes[0].text


def test_ids_that_differ_in_zeros_are_not_taken_for_one(enrol):
    course = enrol(["007/tally.py", "08/tally.py", "8/tally.py"], "id\n7\n08\n8\n")
    assert summary(course) == {"007": ["not-on-roster"], "7": ["uncertain-match"], "08": [], "8": []}


def test_a_platforms_number_is_not_taken_for_a_student_number(enrol):
    course = enrol(["A B_2_assignsubmission_file/tally.py"], "id,name\n1,A B\n2,C D\n")
    assert summary(course) == {"1": ["matched-loosely"], "2": ["no-submission"]}
    assert "by name" in course.notes[0].text


def test_a_moodle_groups_number_is_not_taken_for_a_participants(enrol):
    sheet = (
        "Identifier,Full name,Group\nParticipant 1,A B,Red\nParticipant 2,C D,Blue\nParticipant 3,E F,Red\n"
    )
    course = enrol(["Red_2_assignsubmission_file/tally.py"], sheet)
    assert {each.id: each.entry for each in course.submissions} == {
        "1": "tally.py",
        "2": None,
        "3": "tally.py",
    }


def test_a_canvas_groups_work_goes_to_each_member(enrol):
    sheet = "Student,ID,Section,Group,Lab (7)\nA B,1,S,Team Red,\nC D,2,S,Team Red,\nE F,3,S,Blue,\n"
    course = enrol(["teamred_2_88_tally.py"], sheet)
    assert [each.entry for each in course.submissions] == ["tally.py", "tally.py", None]


SAME_NAME = {"11-5 - Same Name - Mar 1, 2026 915 AM/tally.py": RIGHT}


def test_one_name_for_two_students_is_left_to_staff(enrol):
    course = enrol(SAME_NAME, "id,name\na1,Same Name\na2,Same Name\n")
    assert summary(course) == {"11": ["not-on-roster"], "a1": ["uncertain-match"], "a2": ["uncertain-match"]}
    assert all(word in course.notes[0].text for word in ("11", "a1", "a2", "is:"))
    assert not any("a1" in note.text for each in course.submissions for note in each.notes)


def test_staff_settle_it_in_the_policy(enrol):
    course = enrol(SAME_NAME, "id,name\na1,Same Name\na2,Same Name\n", "{11: {is: a2}}")
    assert summary(course) == {"a1": ["no-submission"], "a2": []}


def test_two_submissions_for_one_row_are_both_held_back(enrol):
    course = enrol(
        SAME_NAME | {"12-5 - Same Name - Mar 1, 2026 915 AM/tally.py": WRONG}, "id,name\na1,Same Name\n"
    )
    assert summary(course) == {"11": ["not-on-roster"], "12": ["not-on-roster"], "a1": ["uncertain-match"]}


def test_a_student_number_that_contradicts_the_email_is_not_trusted(enrol):
    metadata = "submission_1:\n  :submitters:\n  - :sid: '2'\n    :email: a@example.edu\n"
    files = {"submission_metadata.yml": metadata, "submission_1/tally.py": RIGHT}
    course = enrol(files, "student id,email\n1,a@example.edu\n2,b@example.edu\n")
    assert summary(course) == {"1": ["uncertain-match"], "2": ["uncertain-match"], "2~2": ["not-on-roster"]}


def test_a_username_is_not_taken_for_another_students_number(enrol):
    files = {f"Lab_{user}_attempt_2026-03-01-09-00-00_tally.py": RIGHT for user in ("ab", "7", "8")}
    course = enrol(files, "username,student id\nab,7\n7,1\ncd,8\n")
    assert {each.identifiers.get("student_id"): bool(each.entry) for each in course.submissions} == {
        "7": True,
        "1": True,
        "8": False,
        None: True,
    }


@pytest.mark.parametrize(
    ("name", "notes"), [("Other Person", ["other-name"]), ('"Name, Nick"', []), ("", [])]
)
def test_an_id_under_quite_another_name_is_flagged(enrol, name, notes):
    metadata = "submission_1:\n  :submitters:\n  - :sid: '2'\n    :name: Full Name\n"
    files = {"submission_metadata.yml": metadata, "submission_1/tally.py": RIGHT}
    assert summary(enrol(files, f"student id,name\n2,{name}\n")) == {"2": notes}


def test_a_mistyped_id_does_not_give_a_classmate_the_mark(enrol):
    metadata = "submission_1:\n  :submitters:\n  - :sid: '2'\n    :name: Full Name\n"
    files = {"submission_metadata.yml": metadata, "submission_1/tally.py": RIGHT}
    course = enrol(files, "student id,name\n2,Other Person\n3,Full Name\n")
    assert summary(course) == {"2": ["uncertain-match"], "3": ["uncertain-match"], "2~2": ["not-on-roster"]}


def test_a_moodle_draft_is_flagged(enrol):
    sheet = "Identifier,Full name,Status\nParticipant 1,A B,Draft (not submitted)\n"
    assert summary(enrol(["A B_1_assignsubmission_file/tally.py"], sheet)) == {"1": ["draft"]}


def test_a_repository_matches_its_whole_login_only(enrol):
    course = enrol(
        [f"lab-{login}/tally.py" for login in ("ab-cd", "ef", "gh")], "github_username\ncd\nef\ngh\n"
    )
    assert summary(course)["lab-ab-cd"] == ["not-on-roster"]
    assert summary(course)["lab-ef"] == ["matched-loosely"]


def test_the_instructors_files_among_the_students_are_passed_over(tmp_path):
    write_tree(tmp_path, {"a/tally.py": RIGHT, "list.csv": "id\na\n", "reports/tally/index.html": ""})
    course = open_course(tmp_path, TALLY, tmp_path / "list.csv", ignore=[tmp_path / "reports/tally"])
    assert (summary(course), course.notes) == ({"a": []}, ())


def test_a_login_that_is_also_a_teams_name_is_left_to_staff(enrol):
    course = enrol(["lab-owls/tally.py", "lab-b/tally.py"], "github,group\nowls,Red\na,Owls\nb,\n")
    assert summary(course)["owls"] == summary(course)["a"] == ["uncertain-match"]


def test_a_canvas_group_whose_name_ends_in_a_classmates_id_goes_to_its_members(enrol):
    sheet = "Student,ID,Section,Group,Lab (7)\nA B,1001,S,,\nC D,5011,S,Team_1001,\nE F,5012,S,Team_1001,\n"
    course = enrol(["team_1001_5011_880431_tally.py"], sheet)
    assert [each.id for each in course.submissions if each.entry] == ["5011", "5012"]


def test_staff_can_name_a_text_file_as_the_work(enrol):
    [student] = enrol({"a/tally.txt": RIGHT}, "id\na\n", "{a: {file: tally.txt}}").submissions
    assert student.files == {"tally.py": RIGHT}
