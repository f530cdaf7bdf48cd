"""Tutors' criteria, their sheets, and what the policy says of repairs and groups."""

import json
import shutil
from fractions import Fraction

import pytest
import tiny

import grader
from grader.assignment import load_assignment
from grader.course.decisions.actions import Comment, GiveMark
from grader.course.roster.people import Directory
from grader.course.tutor_sheets import read_tutor_sheets
from grader.model.errors import GraderError

ALL = "id,style\nright,2\nslip,2\nhalf,2\n"
RIGHT = "def solve(n):\n    return 2 * n\n"
ROSTER = (
    "id,Tutor,Group,Submitted at\nright,Mon/1,A,2026-03-01 12:00\nslip,mon/1 ,B,2026-03-01 18:00\n"
    "half,,A,2026-03-01 12:00\nabsent,Tue,A,\n"
)


@pytest.fixture
def read(graded_once, tmp_path):
    assignment = load_assignment(graded_once.library)
    students = Directory([("007", ["bond@example.edu"]), ("s2", [])], "in the download")

    def read(*texts, encoding="utf-8"):
        paths = [tmp_path / f"{number}.csv" for number in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_bytes(text.encode(encoding))
        return read_tutor_sheets(paths, assignment, students)

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        "id,style,comment\n007,1.5,Très bien\ns2,,\n",
        "Week 3;;\r\n\r\nID;Style (out of 2);Comments\r\n7;1,50;Très bien\r\n;;\r\nAverage;1,5;\r\n",
        'Comment\tName\tSTYLE /2\tEmail\n"Très bien"\tJ\t 1.5 \tBond@example.edu\n\tL\t-\tgone@example.edu',
        'id,style,comment,\n\'007,"1,5",Très bien,\n',
    ],
)
def test_sheets_as_people_save_them_read_alike(read, text, encoding):
    ((student, statements),) = read(text, encoding=encoding).items()
    assert (student, *(each.action for each in statements)) == (
        0,
        GiveMark("style", Fraction(3, 2)),
        Comment("Très bien"),
    )


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("s2,2.5,", "from 0 to 2, not '2.5'"),
        ("s2,-1,", "from 0 to 2"),
        ("s2,1/2,", "not '1/2'"),
        ("s2,1,5", "spilled"),
        ("s2,1,good,but long", "spilled"),
        ("s3,1,", "'s3' is nobody"),
        (",1,", "no id"),
    ],
)
def test_a_bad_row_is_named(read, row, message):
    with pytest.raises(GraderError, match=f"0.csv:3: .*{message}"):
        read(f"id,style,comment\n007,1,\n{row}\n")


def test_a_sheet_needs_a_column_for_a_criterion(read):
    with pytest.raises(GraderError, match="one for style"):
        read("id,stlye\ns2,1\n")


def test_there_is_no_final_mark_until_a_tutor_has_given_theirs(cohort, command):
    graded = cohort.grade(
        marks="id,style,comment\nright,0,<i>Tidy</i> it\n", roster=cohort.write("r.csv", ROSTER)
    )
    assert graded.finals == {"absent": 0, "half": None, "right": 8, "slip": None}
    assert cohort.record("half")["awaited"] == ["style"]
    assert "\nhalf,4,,4,," in (cohort.out / "grades.csv").read_text()
    assert "&lt;i&gt;Tidy" in cohort.page("right")
    command(
        "export", cohort.out, cohort.write("b.csv", "id,tiny\nright,\nhalf,\nabsent,\n"), "--missing", "zero"
    )
    assert (cohort.folder / "b-filled.csv").read_text() == "id,tiny\nright,8.00\nhalf,\nabsent,0.00\n"
    assert "marks-left-out" in [note.kind for note in cohort.grade().notes]


def test_blank_sheets_are_split_and_never_replace_filled_ones(cohort, command):
    roster = cohort.write("r.csv", ROSTER)
    cohort.grade(roster=roster)
    arguments = ("sheets", cohort.out, "--roster", roster, "--by", "tutor")
    command(*arguments, cwd=cohort.folder)
    sheets = sorted((cohort.folder / "marks").iterdir())
    assert [path.read_text("utf-8").count("\n") for path in sheets] == [3, 2, 2]
    filled = sheets[0].read_bytes().replace(b"right,,,", b"right,,2,")
    sheets[0].write_bytes(filled)
    assert command(*arguments, cwd=cohort.folder).stdout.count("Kept") == 1
    assert sheets[0].read_bytes() == filled
    marks = [word for path in sheets for word in ("--marks", path)]
    done = command(
        "grade",
        cohort.folder / "work",
        "--assignment",
        cohort.library,
        "--out",
        cohort.out,
        "--roster",
        roster,
        *marks,
    )
    assert "Held: half, slip. Waiting for a tutor's mark." in done.stdout
    assert cohort.record("right")["final"] == 10


def test_other_commands_leave_a_tutors_marks_to_the_tutor(graded_once, command, tmp_path):
    work, library = graded_once.folder / "work" / "right", graded_once.library
    said = command("check", work, "--assignment", library, "--out", tmp_path).stdout
    assert "8 / 8" in said
    assert "a tutor gives these marks: style (2)" in said
    assert json.loads((tmp_path / "results.json").read_bytes())["by_tutor"] == ["style"]


def test_no_check_counts_towards_a_tutors_criterion(tmp_path):
    cases = "cases: [{id: a, steps: [{run: solve(), marks: style}]}]"
    with pytest.raises(GraderError, match="a tutor marks 'style'"):
        load_assignment(tiny.write_library(tmp_path, cases, rubric="{style: {marks: 2, by: tutor}}"))


def test_a_late_penalty_is_taken_from_the_repaired_mark(cohort):
    policy = "due: 2026-03-01 17:00\nzone: UTC\nlate: {per_day: 50%, of: earned}\nrepairs: {penalty: 20%}\n"
    graded = cohort.grade(policy, ALL, roster=cohort.write("r.csv", ROSTER))
    assert (graded.scores["slip"], graded.finals["slip"], graded.finals["right"]) == (2, 4, 10)
    assert cohort.opened().student("slip").for_staff.result.final == 4
    assert cohort.grade(policy + "students: {slip: {repair: no}}", ALL).finals["slip"] == 2


def test_a_notebook_that_staff_edited_waits_for_its_tutor_and_can_be_late(cohort, command):
    cohort.write("work/notebook/task.ipynb", "{}")
    cohort.write("exported.py", RIGHT)
    policy = (
        "due: 2026-03-01 17:00\nzone: UTC\nlate: {per_day: 10%, of: maximum}\n"
        "students: {notebook: {submitted: 2026-03-01 18:00, repair: {file: exported.py}}}"
    )
    cohort.grade(policy)
    sheet = cohort.write("sheet.csv", "id,Tiny\nnotebook,\n")
    done = command("export", cohort.out, sheet, "--missing", "zero")
    assert "notebook: A tutor has yet to mark style" in done.stdout + done.stderr
    assert cohort.grade(policy, "id,style\nnotebook,2\n").finals["notebook"] == 9


@pytest.mark.parametrize(("costs", "repaired"), [("50%", 5), ("3", 7)])
def test_a_rule_that_only_the_repair_breaks_costs_a_share_of_the_tutors_marks_too(cohort, costs, repaired):
    cohort.library = shutil.copytree(cohort.library, cohort.folder / "ruled" / "tiny")
    with (cohort.library / "assignment.yaml").open("a") as description:
        description.write(f"rules: [{{require: {{loops: true}}, costs: {costs}}}]\n")
    cohort.grade("repairs: {penalty: 0%}", ALL)
    record = cohort.record("slip")
    assert (record["score"], record["repair"]["score"], record["final"]) == (2, repaired, repaired)


def test_a_repair_never_lowers_a_mark(cohort):
    cohort.write("fixes/half.py", RIGHT)
    graded = cohort.grade("students: {half: {repair: {file: fixes/half.py, penalty: 50%}}}", ALL)
    assert graded.finals["half"] == 6
    assert "never lowers" in cohort.page("half")


def test_a_edited_file_counts_until_the_submission_changes(cohort):
    policy = "students: {half: {repair: {file: fixes/half.py, penalty: 20%%, reason: Agreed in class%s}}}"
    cohort.write("fixes/half.py", RIGHT)
    graded = cohort.grade(policy % "", ALL)
    assert (graded.scores["half"], graded.finals["half"]) == (6, 8)
    for shown in ("Agreed in class", "earns <b>6</b>", "earns <b>10</b>", "patch-new"):
        assert shown in cohort.page("half")
    cohort.write("work/half/task.py", "def solve(n):\n    return 2\n")
    marks = ALL.replace("half,2", "half,1.5")
    for fresh in (False, True):
        assert cohort.grade(policy % "", marks, fresh=fresh, repairs=False).finals["half"] is None
        assert "a repair (policy.yaml:2)" in cohort.notes("half")["decision-lapsed"]
    renewed = policy % f", submission: {cohort.record('half')['digest'][:12]}"
    assert cohort.grade(renewed, marks, repairs=False).finals["half"] == Fraction("7.6")


def test_a_missing_edited_file_is_named(cohort):
    with pytest.raises(GraderError, match=r"policy.yaml:2: there is no file at .*gone\.py"):
        cohort.grade("students: {half: {repair: {file: gone.py}}}")


def test_a_groups_adjustment_reaches_each_member_who_has_work(cohort):
    roster = cohort.write("r.csv", ROSTER)
    policy = "groups: {%s: {adjustments: [{marks: -1, reason: No report}]}}"
    graded = cohort.grade(policy % "a", ALL, roster=roster)
    assert graded.finals == {"absent": 0, "half": 5, "right": 9, "slip": 2}
    assert cohort.record("absent")["adjustments"] == []
    with pytest.raises(GraderError, match="nobody is in the group 'C'"):
        cohort.grade(policy % "C", roster=roster)


def test_marks_need_a_tutors_criterion(tmp_path):
    work = tiny.write_cohort(tmp_path / "work", s1=RIGHT)
    with pytest.raises(GraderError, match="has none"):
        grader.grade(work, tiny.write_doubling(tmp_path / "tiny"), out=tmp_path / "out", marks=["m.csv"])
