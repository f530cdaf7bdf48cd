"""The corners of each layout. Whole downloads are in tests/course/test_download_to_gradebook.py."""

import re
from datetime import datetime, timezone

import pytest
from downloads import RIGHT, TALLY, WRONG, kinds, write_tree, zipped

from grader.course import open_course
from grader.model.errors import GraderError
from grader.submissions.times import parse_time


@pytest.fixture
def read(tmp_path):
    def read(files, cut_off=None):
        policy = f"format: 1\nzone: UTC\ndue: {cut_off}\nlate: {{cut_off: 0 days}}\n"
        write_tree(tmp_path, {"p.yaml": policy})
        return open_course(write_tree(tmp_path / "d", files), TALLY, policy=cut_off and tmp_path / "p.yaml")

    return read


def entries(cohort):
    return {each.id: each.entry for each in cohort.submissions}


@pytest.mark.parametrize(
    ("path", "layout", "id", "name", "late"),
    [
        ("nämeaccénted_5012_880431_tally.py", "Canvas", "5012", "nämeaccénted", False),
        ("a_b2_LATE_5013_88_tally-2.py", "Canvas", "5013", "a_b2", True),
        ("team_1_5011_880431_tally.py", "Canvas", "5011", "team_1", False),
        ("team_12_LATE_5011_880431_tally.py", "Canvas", "5011", "team_12", True),
        ("ab_late_5013_88_tally.py", "Canvas", "5013", "ab", True),
        ("LATE_anon_aB3x9_88_tally.py", "Canvas", "anon_aB3x9", "", True),
        ("Same Name_31_assignsubmission_file_/tally.py", "Moodle", "31", "Same Name", False),
        (". Single_31_assignsubmission_file/tally.py", "Moodle", "31", ". Single", False),
        ("Participant_31_assignsubmission_file_tally.py", "Moodle", "31", "", False),
        ("Default group_assignsubmission_file/tally.py", "Moodle", "Default group", "Default group", False),
        ("Lab 1_user_attempt_2026-03-01-09-15-02_tally.py", "Blackboard", "user", "", False),
        ("12-55 - Two - Part - Mar 1, 2026 915 AM - tally.py", "Brightspace", "12", "Two - Part", False),
        ("12-55 - A B - 1 maart 2026 915/tally.py", "Brightspace", "12", "A B", False),
        ("12-55 - A0123_Test One_Mar 1, 2026 915 AM_tally.py", "Brightspace", "A0123", "Test One", False),
        ("12-55 - a_b_Two - Part_Mar 1, 2026 9_15 AM/tally.py", "Brightspace", "a_b", "Two - Part", False),
        ("Accénted Näme/tally.py", "one folder per student", "Accénted Näme", "", False),
        ("z5.0.zip", "one archive per student", "z5.0", "", False),
        ("z5-1.py", "one file per student", "z5-1", "", False),
    ],
)
def test_what_a_name_says(read, path, layout, id, name, late):
    cohort = read({path: zipped({"tally.py": RIGHT}) if path.endswith(".zip") else RIGHT})
    [student] = cohort.submissions
    assert (cohort.layout, student.id, student.name, student.marked_late) == (layout, id, name, late)
    assert student.files == {"tally.py": RIGHT}
    assert kinds(student) == (["late-without-time"] if late else [])


def test_text_typed_into_the_platform_is_a_submission_with_no_code(read):
    assert entries(read({"ab_1_text.html": "", "cd_2_88_tally.py": RIGHT})) == {"1": None, "2": "tally.py"}


def test_a_number_in_a_canvas_name_is_told_from_one_in_a_files_name(read):
    names = ["ab_5010_880430_tally.py", "team_2026_5011_880431_tally.py", "cd_5012_880432_1234567_tally.py"]
    cohort = read(dict.fromkeys([*names, "ef_5013_880433_1_tally.py", "team_3_5014_text.html"], RIGHT))
    assert list(entries(cohort)) == ["5010", "5011", "5012", "5013", "5014"]


@pytest.mark.parametrize(
    ("others", "user"),
    [
        (["ab_1001_99_tally.py"], "5011"),
        (["team_1001_77_notes.txt"], "1001"),
        (["team_1001_5011_880432_notes.txt"], "5011"),
        (["team_1001_5012_880431_notes.txt"], "1001"),
        (["ab_123456_880000_tally.py"], "5011"),
        (["ab_12_5000_tally.py"], "1001"),
        ([], None),
    ],
)
def test_only_evidence_says_which_of_two_numbers_is_the_canvas_user(read, others, user):
    cohort = read(dict.fromkeys(["team_1001_5011_880431_tally.py", *others], RIGHT))
    [team] = (each for each in cohort.submissions if each.name.startswith("team"))
    assert (team.id, team.identifiers.get("canvas_id")) == (user or "team_1001", user)


def test_brightspaces_other_form_keeps_times_and_attempts(read):
    prefix = "123456-654321 - A01234567_Test One_Mar"
    files = {f"{prefix} 1, 2026 915 AM_tally.py": WRONG, f"{prefix} 2, 2026 100 PM_tally.py": RIGHT}
    [student] = read(files).submissions
    assert (student.files, student.submitted_at) == ({"tally.py": RIGHT}, datetime(2026, 3, 2, 13))


@pytest.mark.parametrize(("name", "encoding"), [("见本", "gbk"), ("Søren", "cp850")])
@pytest.mark.parametrize("at", ["d.zip", ""])
def test_names_in_a_local_encoding_get_a_message(tmp_path, name, encoding, at):
    raw = name.encode(encoding)
    data = zipped({"X" * len(raw) + "/tally.py": RIGHT, "b/tally.py": RIGHT}).replace(b"X" * len(raw), raw)
    cohort = open_course(write_tree(tmp_path, {"d.zip": data}) / at, TALLY)
    assert kinds(cohort)[-1] == "garbled-names" and "GBK or cp850" in cohort.notes[-1].text


@pytest.mark.parametrize("at", ["d.zip", ""])
@pytest.mark.parametrize("wrapper", ["", "wrapper/"])
def test_a_download_in_deflate64_gets_a_message(tmp_path, wrapper, at):
    data = bytearray(zipped({f"{wrapper}{student}/tally.py": RIGHT for student in "ab"}))
    for entry in re.finditer(b"PK\1\2", bytes(data)):
        data[entry.start() + 10] = 9  # the method's number
    with pytest.raises(GraderError, match=r"d\.zip is compressed .* Deflate64\. Unpack it"):
        open_course(write_tree(tmp_path, {"d.zip": bytes(data)}) / at, TALLY)


def test_dated_file_names_are_not_taken_for_canvas(read):
    assert len(entries(read({"ab_2026_03_tally.py": RIGHT, "cd_2026_03_tally.py": RIGHT}))) == 2


def test_files_with_a_common_numbered_prefix_are_not_one_canvas_user(read):
    cohort = read({"lab_2_5001_ab.py": RIGHT, "lab_2_5002_cd.py": WRONG})
    assert list(entries(cohort)) == ["lab_2_5001_ab", "lab_2_5002_cd"]


@pytest.mark.parametrize(
    ("other", "ids"), [("class/b/tally.ipynb", ["a", "b"]), ("class/tally.py", ["a"]), ("class/a/x", ["a"])]
)
def test_a_zipped_folder_is_the_cohort_and_not_a_student(tmp_path, other, ids):
    write_tree(tmp_path, {"class.zip": zipped({"class/a/tally.py": RIGHT, other: WRONG})})
    assert list(entries(open_course(tmp_path / "class.zip", TALLY))) == ids


def test_a_folder_that_is_skipped_as_a_virtual_environment_is_named(read):
    cohort = read({"a/tally.py": RIGHT, "b/pyvenv.cfg": "", "b/src/tally.py": RIGHT})
    assert [note.text for note in cohort.notes] == ["b belongs to no student and was not graded."]


def test_a_student_who_handed_in_only_clutter_is_still_there(tmp_path):
    write_tree(tmp_path, {"d.zip": zipped({"a/.git/HEAD": "", "b/tally.py": RIGHT})})
    assert entries(open_course(tmp_path / "d.zip", TALLY)) == {"a": None, "b": "tally.py"}


def test_flat_files_are_not_each_others_siblings(read):
    cohort = read({"a.py": b"import b\n" + RIGHT, "b.py": WRONG, "c.pdf": "", "list.csv": ""})
    assert [list(each.files) for each in cohort.submissions] == [["tally.py"], ["tally.py"], []]
    assert "list.csv" in cohort.notes[0].text


def test_the_instructors_own_files_are_not_students(read):
    cohort = read(
        {"a/tally.py": RIGHT, "b/tally.py": RIGHT, "tally.py": RIGHT, "run.py": "", "handout.pdf": ""}
    )
    assert (list(entries(cohort)), kinds(cohort)) == (["a", "b"], ["stray-entry"] * 3 + ["stray-work"])
    assert "may be in tally.py." in cohort.notes[-1].text


@pytest.mark.parametrize(
    ("files", "ids"),
    [
        ({"x/y/a/tally.py": RIGHT, "x/y/b/tally.py": RIGHT}, ["a", "b"]),
        ({"x/a.py": RIGHT, "x/b.py": WRONG}, ["a", "b"]),
        ({"all.zip": zipped({"ab_1_88_tally.py": RIGHT})}, ["1"]),
        ({"a/src/tally.py": RIGHT, "a/tests/test.py": ""}, ["a"]),
        ({"a/Tally.py": RIGHT, "a/old/tally.py": WRONG}, ["a"]),
        ({"a/tally.py": RIGHT, "a/old.py": WRONG, "a/older.py": WRONG}, ["a"]),
    ],
)
def test_an_enclosing_folder_is_told_from_a_lone_student(read, files, ids):
    assert list(entries(read(files))) == ids


def test_names_in_utf8_without_the_zip_flag_and_with_backslashes(tmp_path):
    data = zipped({"XXXXXX\\tally.py": RIGHT}).replace(b"XXXXXX", "Na\u0308me".encode())
    assert entries(open_course(write_tree(tmp_path, {"d.zip": data}) / "d.zip", TALLY)) == {
        "Näme": "tally.py"
    }


ATTEMPTS = {
    "1-5 - A B - Mar 9, 2026 1100 AM/tally.py": b"# 1\n" + RIGHT,
    "1-5 - A B - Mar 9, 2026 100 PM/tally.py": b"# 2\n" + RIGHT,
    "1-5 - A B - Mar 10, 2026 1205 AM/tally.py": b"# 3\n" + RIGHT,
}


@pytest.mark.parametrize(("hour", "minute", "taken"), [(13, 0, b"# 2"), (12, 59, b"# 1"), (1, 0, b"# 3")])
def test_the_latest_attempt_up_to_the_cut_off_is_taken(read, hour, minute, taken):
    [student] = read(ATTEMPTS, cut_off=f"2026-03-09 {hour}:{minute:02}").submissions
    assert student.files["tally.py"].startswith(taken)


@pytest.mark.parametrize("name", ["report.pdf", "test.py"])
def test_a_later_attempt_without_the_work_does_not_hide_it(read, name):
    [student] = read(ATTEMPTS | {f"1-5 - A B - Mar 11, 2026 100 PM/{name}": ""}).submissions
    assert (student.submitted_at, kinds(student)) == (datetime(2026, 3, 10, 0, 5), ["earlier-attempt"])


def test_work_past_the_cut_off_is_mentioned_when_the_attempt_before_it_has_no_code(read):
    files = ATTEMPTS | {"1-5 - A B - Mar 1, 2026 100 PM/report.pdf": ""}
    [student] = read(files, cut_off="2026-03-02 00:00").submissions
    assert (student.entry, kinds(student)) == (None, ["no-code", "attempts"])


def test_attempts_whose_dates_cannot_be_read_are_not_put_in_order(read):
    files = {"1-5 - A B - 9 mei 2026 915/tally.py": RIGHT, "1-5 - A B - 10 mei 2026 915/tally.py": WRONG}
    assert kinds(read(files).submissions[0]) == ["several-candidates"]


def test_a_gradescope_group_with_rubys_spellings(read):
    metadata = """---
submission_1:
  :submitters:
  - :name: !binary TsOkbWU=
    :sid: 00123
    :email: a@example.edu
  - :name: Second Member
    :sid:
    :email: b@example.edu
  :history:
  - :created_at: &1 2026-03-01 09:15:02.120000000 Z
  :created_at: *1
submission_2:
  :submitters:
  - :sid: '00123'
    :email: c@example.edu
"""
    cohort = read({"submission_metadata.yml": metadata, "submission_1/tally.py": RIGHT, "submission_3/x": ""})
    assert entries(cohort) == {"00123": "tally.py", "00123~2": None, "b@example.edu": "tally.py"}
    first = cohort.submissions[0]
    assert (first.name, first.submitted_at) == ("Näme", datetime(2026, 3, 1, 9, 15, 2, tzinfo=timezone.utc))
    assert "submission_3" in cohort.notes[0].text
    assert not any("Second" in note.text for note in first.notes)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [("d.zip", "PK", "cannot be read"), ("d.zip", zipped({}), "no submission"), ("a.py", "", "grader check")],
)
def test_what_is_no_cohort(tmp_path, name, content, cause):
    with pytest.raises(GraderError, match=cause):
        open_course(write_tree(tmp_path, {name: content}) / name, TALLY)


@pytest.mark.parametrize(
    ("text", "time"),
    [
        ("2026-03-01 17:00", "2026-03-01T17:00:00"),
        ("2026-03-01T17:00:05.123Z", "2026-03-01T17:00:05+00:00"),
        ("2026-03-01 17:00:05 -0500", "2026-03-01T17:00:05-05:00"),
        ("2026-03-01 17:00:05 UTC", "2026-03-01T17:00:05+00:00"),
        ("Sunday, 1 March 2026, 12:15 AM", "2026-03-01T00:15:00"),
        ("Sept. 1, 2026 9_15\u202fp.m.", "2026-09-01T21:15:00"),
        ("1 March 2026 5pm", "2026-03-01T17:00:00"),
        ("01.03.2026 17:00", "2026-03-01T17:00:00"),
        ("2026-03-01 17:00 GMT+3", "2026-03-01T17:00:00+03:00"),
        ("2026-03-01-09-15-02", "2026-03-01T09:15:02"),
        ("Mar 1, 2026 1205 AM", "2026-03-01T00:05:00"),
        ("2026/03/01 17:00", "2026-03-01T17:00:00"),
        ("5pm, March 1st 2026", "2026-03-01T17:00:00"),
        ("2026-03-01", None),
        ("17:00", None),
        ("2026-03-01 17:00 18:00", None),
        ("1 March 17:00", None),
        ("March 2026 17:00", None),
        ("01-03-2026 17:00", None),
        ("01/03/26 17:00", None),
        ("2026-13-01 17:00", None),
        ("01/03/2026 17:00", None),
        ("2026-02-30 17:00", None),
        ("2026-03-01 17:00 EST", None),
    ],
)
def test_times(text, time):
    assert parse_time(text) == (time and datetime.fromisoformat(time))
