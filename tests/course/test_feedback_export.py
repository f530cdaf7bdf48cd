"""`export --feedback`, from each platform's download to what is uploaded."""

import ast
import csv
import io
import zipfile
from fractions import Fraction

import downloads
import pytest
from downloads import DUE, LIBRARY, POLICY, RIGHT, WRONG, moodle_time, rows_of, worksheet, write_tree, zipped

import grader
from grader.course.decisions.actions import AcceptRepair, Adjust, Comment, GiveMark
from grader.pipeline.graded_cohort import GradedCohort

HIDDEN = """\
cases:
  - id: secret-case
    hidden: true
    steps:
      - {run: "Tally().add(-31337, 1)", returns: "-31336", marks: sums}
"""
ON_TIME = moodle_time(DUE)


class Course:
    def __init__(self, folder, command):
        self.folder, self.command = folder, command

    def grade(self, download=None, sheet=None, policy="", files=(), **options):
        if download:
            own = {"download.zip": zipped(download), "gradebook.csv": sheet, "policy.yaml": POLICY + policy}
            write_tree(self.folder, LIBRARY | {"tally/secret.yaml": HIDDEN} | own | dict(files))
        folder = self.folder
        options |= {"roster": folder / "gradebook.csv", "policy": folder / "policy.yaml"}
        grader.grade(folder / "download.zip", folder / "tally", out=folder / "out", jobs=1, **options)
        return GradedCohort(folder / "out")

    def run(self, *options, sheet="gradebook.csv", feedback="feedback.zip"):
        arguments = ["out", sheet, "--out", "filled.csv", "--feedback", feedback, *options]
        return self.command("export", *arguments, cwd=self.folder)

    def export(self, *options, **names):
        done = self.run(*options, **names)
        assert done.returncode == 0, done.stderr
        self.said, self.rows = done.stdout, rows_of(self.folder / "filled.csv")[1:]
        path = self.folder / "feedback.zip"
        return unpacked(path.read_bytes()) if path.exists() else {}


def unpacked(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def by_number(files):
    return {int(name.split("_")[1]): page.decode() for name, page in files.items()}


@pytest.fixture
def course(tmp_path, command):
    return Course(tmp_path, command)


def participants(**work):
    download = {f"{name}_{n}_assignsubmission_file/tally.py": work[name] for n, name in enumerate(work, 1)}
    return download, worksheet([[n, name, ON_TIME] for n, name in enumerate(work, 1)], "Full name")


@pytest.mark.parametrize(
    "layout", ["moodle-folders", "moodle-flat", "brightspace-folders", "brightspace-flat"]
)
def test_each_student_with_a_mark_gets_their_own_page(course, layout):
    students = downloads.make_course(course.folder, layout, size=13)
    course.grade()
    files = course.export()
    download = unpacked((course.folder / "download.zip").read_bytes())
    marked = [each for each in students if each.final is not None]
    assert len(files) == len(marked)
    for each in marked:
        if "moodle" in layout:
            [name] = [
                n
                for n in files
                if n.split("_")[1:] == [each.internal, "assignsubmission", "file", "/feedback.html"]
            ]
        else:
            [name] = [n for n in files if n.startswith(f"{each.internal}-77 - {each.name} - ")]
            folder = name.removesuffix("/feedback.html")
            assert any(entry.startswith((f"{folder}/", f"{folder} - ")) for entry in download)
        assert (each.username if "moodle" in layout else each.number) in files[name].decode()
    left_out = course.said.partition("No feedback")[2]
    assert all(each.name in left_out for each in students[len(marked) :])
    steps = course.said.partition("in this order")[2]
    assert (steps.index("filled.csv") < steps.index("feedback.zip")) == ("moodle" in layout)


def test_canvas_gets_each_upload_back_under_its_name_and_of_its_kind(course):
    students = downloads.make_course(course.folder, "canvas", size=13)
    course.grade()
    files, download = course.export(), downloads.canvas(students)
    assert {name.split("_")[-3] for name in files} == {s.internal for s in students if s.final is not None}
    for name, content in files.items():
        if name.endswith(".zip"):
            assert name in download
            assert b"# Mark: " in unpacked(content)["tally.py"]
            continue
        assert b"# Mark: " in content
        if b"def add(\n" not in content:
            assert ast.dump(ast.parse(content)) == ast.dump(ast.parse(download[name]))


def test_canvas_groups_and_doubts(course):
    sheet = "Student,ID,Section,Group,Tally (7)\nOne,5011,A,Team_1,\nTwo,5012,A,Team_1,\nThree,5013,A,,\n"
    download = {"team_1_5011_880001_tally.py": WRONG, "stranger_5013_880002_tally.py": RIGHT}
    download["anon_aB3dE_880003_tally.py"] = WRONG
    opened = course.grade(download, sheet)
    opened.decide("a", Adjust(Fraction(-1), "Missed the viva"), ["5011"])
    files = course.export()
    assert set(files) == {"team1_5011_880001_tally.py", "anon_aB3dE_880003_tally.py"}
    assert "5013 (Three): The id matches" in course.said.partition("No feedback")[2]
    for content in files.values():
        assert b"Tally().add(1, -2)" in content
        assert not any(secret in content for secret in (b"viva", b"3133", b"secret"))


def test_decisions_reach_the_page_and_the_comment_but_nothing_hidden_does(course):
    opened = course.grade(*participants(Wrong=WRONG))
    opened.decide("tutor", Comment('Why <b>"abs"</b>?', "tally.py", 3), ["1"])
    opened.decide("tutor", Comment("Tidy,\nthough."), ["1"])
    opened.decide("tutor", AcceptRepair(Fraction(1, 10), "One call.", {"tally.py": RIGHT}), ["1"])
    page, [row] = by_number(course.export())[1], course.rows
    assert row[2] == "9.00"
    for text in (page, row[-1]):
        assert all(words in text for words in ("Why &lt;b&gt;", "Tidy,<br>though.", "One call."))
        assert not any(words in text for words in ("3133", "secret", "Staff view", "index.html", "src="))


def test_a_groups_page_goes_by_its_id_and_holds_nothing_of_one_member(course):
    groups = {"Alpha": "Team_A", "Beta": "Team_A", "Gamma": "Default group", "Delta": "B", "Epsilon": "B"}
    rows = [[number, name, groups[name], ON_TIME] for number, name in enumerate(groups, 1)]
    entries = ("Team A_4", "Default group", "B_1")
    rubric = LIBRARY["tally/assignment.yaml"].replace("10}", "8, style: {marks: 2, by: tutor}}")
    opened = course.grade(
        {f"{entry}_assignsubmission_file/tally.py": WRONG for entry in entries},
        worksheet(rows, "Full name", "Group"),
        "students:\n  1: {submitted: 2026-04-04 09:00}\n",
        {"tally/assignment.yaml": rubric},
    )
    opened.decide("a", GiveMark("style", Fraction(2)), ["1", "3", "4"])
    opened.decide("a", GiveMark("style", Fraction(1)), ["2"])
    opened.decide("a", Adjust(Fraction(-1), "Missed the viva"), ["2"])
    opened.decide("a", Comment("See me, Beta."), ["2"])
    opened.decide("a", Comment("No abs here.", "tally.py", 3), ["2"])
    opened.decide("a", Comment("For you both.", "tally.py", 2), ["1", "2"])
    assert course.export() == {}
    assert "would give the file to participant 4" in course.said
    pages = by_number(course.export("--new-moodle"))
    assert list(pages) == [4]
    assert all(words in pages[4] for words in ("<h1>Team_A</h1>", "For you both.", "<b>4</b> / 8"))
    assert not any(
        words in pages[4] for words in ("Alpha", "Beta", "viva", "No abs", "Late by", "2026-04-04")
    )
    comments = [row[-1] for row in course.rows]
    assert ["Late by" in each for each in comments] == [True, False, False, False, False]
    assert ["See me" in each and "viva" in each for each in comments] == [False, True, False, False, False]
    assert comments[4] == 'Two\n"lines"'
    assert "3 (Gamma): Moodle takes no file for the default group" in course.said
    assert "4 (Delta): the group shares one file, and the feedback of 5 (Epsilon) is held back" in course.said


def test_work_whose_owner_is_in_doubt_goes_to_nobody(course):
    sheet = "Username,First Name,Last Name,Tally Points Grade\na,Same,Name,\nb,Same,Name,\n"
    course.grade({"1-7 - Same Name - Mar 1, 2026 915 AM/tally.py": RIGHT}, sheet)
    assert course.export() == {}
    assert "No feedback (3)" in course.said


def test_a_comment_from_the_platform_stays_and_the_summary_is_never_doubled(course):
    course.grade(*participants(Right=RIGHT, Broken=b"(("))
    course.export()
    first = course.rows
    assert first[0][-1].startswith("<p>Two<br>&quot;lines&quot;</p><p>From the grader:<br>Mark: 10 / 10.")
    assert "2 (Broken): Moodle skips a 0" in course.said
    course.export(sheet="filled.csv")
    assert course.rows == first
    rows = rows_of(course.folder / "gradebook.csv")
    rows[1][-1] = 'Two\n"lines"\n\nFrom the grader:\nMark: 3 / 10.\n(End of\nthe summary.)'
    with (course.folder / "flattened.csv").open("w", newline="") as stream:
        csv.writer(stream).writerows(rows)
    course.export(sheet="flattened.csv")
    assert course.rows == first


def test_blackboard_gets_the_comment_alone(course):
    header = "Username,Tally [Total Pts: 20 Score] |7,Feedback to Learner,Feedback Format\n"
    download = {"Lab_one_attempt_2026-03-01-09-15-02_tally.py": RIGHT}
    course.grade(download, header + "one,,1 < 2,SMART_TEXT\ntwo,,,\n")
    assert course.export("--scale") == {}
    assert course.rows[0][2].startswith("<p>1 &lt; 2</p>")
    assert "In the gradebook, the mark is 20 / 20." in course.rows[0][2]
    assert (course.rows[0][3], course.rows[1]) == ("HTML", ["two", "", "", ""])


def test_feedback_never_states_another_mark_than_the_sheet(course):
    opened = course.grade(*participants(Right=RIGHT))
    write_tree(course.folder, {"out/older.json": (course.folder / "out/results.json").read_bytes()})
    opened.decide("a", Adjust(Fraction(-1), "Appeal"), ["1"])
    done = course.command(
        "export", "out/older.json", "gradebook.csv", "--feedback", "f.zip", cwd=course.folder
    )
    assert "The mark of 1 has changed" in done.stderr


def test_nothing_is_written_when_feedback_is_refused(course):
    course.grade(*participants(Right=RIGHT))
    download = (course.folder / "download.zip").read_bytes()
    write_tree(course.folder, {"other.csv": "Name,Tally\nRight,\n"})
    assert "is not feedback that `export` wrote" in course.run(feedback="download.zip").stderr
    assert "ends in .zip" in course.run(feedback="gradebook.csv").stderr
    assert "grading worksheet" in course.run(sheet="other.csv").stderr
    (course.folder / "out" / "cohort.sqlite").unlink()  # as release 1.0 leaves a folder
    assert "grade again" in course.run().stderr
    assert (course.folder / "download.zip").read_bytes() == download
    assert not (course.folder / "filled.csv").exists()


def test_a_scaled_mark_is_on_the_page_and_the_library_may_have_moved(course):
    download, sheet = participants(Right=RIGHT)
    course.grade(download, sheet.replace(b"10.00", b"13.00"))
    (course.folder / "tally").rename(course.folder / "moved")
    page = by_number(course.export("--scale", "--assignment", "./moved"))[1]
    assert "In the gradebook, the mark is 13 / 13." in page


def test_canvas_is_given_no_file_whose_last_field_starts_with_link(course):
    course.grade({"one_5011_880001_linkedlist.py": RIGHT}, "Student,ID,Section,Tally (7)\nOne,5011,A,\n")
    assert list(course.export()) == ["one_5011_880001_linkedlist_feedback.py"]
