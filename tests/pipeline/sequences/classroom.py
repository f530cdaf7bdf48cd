"""A Canvas class that is graded and reviewed as staff would do it, with the rulebook kept in step."""

import copy
import csv
import json
import re
import shutil
from collections import Counter
from fractions import Fraction

import tiny
from downloads import write_tree
from pipeline.sequences import rulebook
from pipeline.sequences.rulebook import ADJUSTMENTS, DEDUCTIONS, HELD, PROGRAMS, REFUSED, Inputs, Word, Work
from pipeline.sequences.stopping import run_stopped

from grader.model.errors import GraderError
from grader.pipeline.graded_cohort import GradedCohort
from grader.review.app import create_app

NAMES = {"5011": "First", "5012": "Second", "5013": "Third"}  # by Canvas id; a roster puts z in front
GRADEBOOK = "Student,ID,SIS User ID,Section,Tiny (7)\nPoints Possible,,,,10\n" + "".join(
    f"{name},{student},z{student},S,\n" for student, name in NAMES.items()
)
POLICY = "format: 1\ndue: 2026-03-01 17:00\nzone: UTC\nlate: {per_day: 10%, of: maximum}\n"


def write_library(folder):
    description = tiny.write_doubling(folder) / "assignment.yaml"
    rubric = "{only: 8, style: {marks: 2, by: tutor}}"
    description.write_text(tiny.edited(description.read_text(), "{only: 1}", rubric))
    return folder


class Classroom:
    def __init__(self, folder, library, command):
        self.folder, self.library, self.command, self.out = folder, library, command, folder / "out"
        programs = zip(NAMES, PROGRAMS, strict=True)
        work = {student: Work(program, 0) for student, program in programs}
        self.inputs = Inputs(work, [Word(student, "mark", Fraction(1)) for student in NAMES])
        self.graded = None  # the inputs of the last whole run
        self.stopped = []  # the marks of each run that was stopped since
        self.noted = {}  # the versions that any run saw with each entry of the policy or the sheet
        self.decisions, self.undone, self.unmerged = [], set(), []
        self.tally = Counter()

    # What staff and students do to the files that `grade` reads.

    def resubmit(self, student, program, late=False):
        self.inputs.work[student] = Work(program, self.inputs.work[student].version + 1, late)
        self.inputs.timed -= {student}

    def write_down(self, student, kind, value):
        """In the sheet or the policy, in the place of any other answer to that question."""
        word = Word(student, kind, value)
        if not any((each.question, each.value) == (word.question, value) for each in self.inputs.words):
            self.inputs.words = [
                *(each for each in self.inputs.words if each.question != word.question),
                word,
            ]

    def strike_out(self, word):
        self.inputs.words.remove(word)

    def give_times(self):
        self.inputs.timed = frozenset(student for student, work in self.inputs.work.items() if work.late)

    def arguments(self, *flags):
        """Write those files, and return the command that grades them."""
        shutil.rmtree(self.folder / "download", ignore_errors=True)
        files = {"gradebook.csv": GRADEBOOK, "policy.yaml": self._policy(), "sheet.csv": "id,style\n"}
        for student, work in self.inputs.work.items():
            name = f"{NAMES[student].lower()}{'_LATE' * work.late}_{student}_88{student}_task.py"
            files[f"download/{name}"] = f"{PROGRAMS[work.program][0]}# {student}, version {work.version}\n"
        marks = (each for each in self.inputs.words if each.kind == "mark")
        files["sheet.csv"] += "".join(f"{each.student},{float(each.value)}\n" for each in marks)
        write_tree(self.folder, files)
        options = {"assignment": self.library, "out": self.out, "jobs": 1}
        options |= {"policy": self.folder / "policy.yaml", "marks": self.folder / "sheet.csv"}
        options |= {"roster": self.folder / "gradebook.csv"} if self.inputs.roster else {}
        return ["grade", self.folder / "download", *(f"--{k}={v}" for k, v in options.items()), *flags]

    def _policy(self):
        students = {student: {"submitted": "2026-03-03 09:00"} for student in self.inputs.timed}
        for word in self.inputs.words:
            if word.kind == "adjust":
                adjustment = {"marks": float(ADJUSTMENTS[word.value]), "reason": word.value}
                students.setdefault(word.student, {}).setdefault("adjustments", []).append(adjustment)
        penalty = self.inputs.repair_penalty
        repairs = "" if penalty is None else f"repairs: {{penalty: {penalty * 100}%}}\n"
        return f"{POLICY}{repairs}students: {json.dumps(students)}\n"

    # The commands.

    def grade(self, *flags, stop=None):
        """`stop` is a signal, and the number of changes to the reports after which it is sent."""
        arguments = self.arguments(*flags)
        if stop and run_stopped(arguments, self.out, *stop):
            self.note_run(whole=False)
            self.tally["stopped"] += 1
            return
        if not stop:
            self._run(*arguments)
        self.note_run(whole=True)

    def note_run(self, whole):
        """An entry of the policy or the sheet is for the version of the work that it was first seen with."""
        inputs = self.inputs if whole else copy.deepcopy(self.inputs)
        for word in inputs.words:
            if not word.versions:
                noted = self.noted.setdefault((word.question, word.value), set())
                noted.add(inputs.work[word.student].version)
                word.versions = set(noted)
        if whole:
            self.graded, self.stopped = copy.deepcopy(inputs), []
        else:
            self.stopped.append(self.marks(inputs))

    def refresh(self, before, stop=None):
        """As the app does after a decision. `before` holds the marks that the reports showed until then."""
        arguments = ["review", "--refresh", self.out]
        if not stop:
            self._run(*arguments)
        elif run_stopped(arguments, self.out, *stop):
            self.tally["stopped"] += 1
            assert_from_one_run(in_files(self.out), [before, self.marks()])
            assert_right(self.exported(self.out), self.marks())  # which finishes the job

    def _run(self, *arguments):
        done = self.command(*arguments)
        assert done.returncode == 0, done.stderr

    def exported(self, out):
        """None if `export` refuses."""
        filled = self.folder / "gradebook-filled.csv"
        filled.unlink(missing_ok=True)
        done = self.command("export", out, self.folder / "gradebook.csv", "--missing", "zero")
        if done.returncode:
            assert "grader grade" in done.stderr and not filled.exists()
            return None
        return {"export": {row["ID"]: _number(row["Tiny (7)"]) for row in _rows(filled) if row["ID"]}}

    # The app. Tutor `here` works on the reports, and `away` on a copy until the two files are merged.

    def decide(self, tutor, student, kind, value):
        out, known = self.out, rulebook.standing(self.decisions, self.undone)
        if tutor == "away":
            out = self.folder / "away"
            known = rulebook.standing(
                [each for each in (*self.decisions, *self.unmerged) if each.tutor == tutor], ()
            )
            shutil.copytree(self.out, out, ignore=shutil.ignore_patterns("*.jsonl"), dirs_exist_ok=True)
        answer = self._post(out, tutor, student, _form(kind, value))
        word = Word(student, kind, value, {self.graded.work[student].version}, answer["id"], tutor)
        rivals = [each for each in known if each.question == word.question]
        word.replaces = frozenset(id for each in rivals for id in (each.id, *each.replaces))
        (self.unmerged if tutor == "away" else self.decisions).append(word)

    def undo(self, word):
        self._post(self.out, "here", word.student, {"kind": "undo", "decision": word.id})
        self.undone.add(word.id)

    def merge(self):
        (self.out / "decisions").mkdir(exist_ok=True)
        shutil.copy(self.folder / "away/decisions/away.jsonl", self.out / "decisions")
        self.decisions, self.unmerged = [*self.decisions, *self.unmerged], []

    def _post(self, out, tutor, student, form):
        client = create_app(GradedCohort(out), tutor, "token").test_client()
        screen = client.get(f"/token/student/{'z' * self.graded.roster}{student}.html").text
        scope = json.loads(re.search("data-scope='(.*?)'", screen)[1])
        answer = client.post("/token/decide", json=scope | form, headers={"Origin": "http://localhost"}).json
        assert "error" not in answer, answer
        return answer

    # The verdict.

    def marks(self, inputs=None):
        return rulebook.marks(inputs or self.graded, rulebook.standing(self.decisions, self.undone))

    def check(self, out=None):
        out = out or self.out
        is_withdrawn = not (out / "results.json").exists()
        in_place = in_files(out)  # before `export` brings them up to date
        on_request = (in_app(out) or {}) | (self.exported(out) or {})
        shown = in_place | on_request
        if self.stopped:
            if is_withdrawn:  # then the old marks never come back
                assert_from_one_run(on_request, self.stopped)
            assert_from_one_run(shown, [*self.stopped, *([self.marks()] if self.graded else [])])
            return
        assert len(shown) == 8, f"Only these show marks: {list(shown)}"
        assert_right(shown, self.marks())
        self.tally.update("held" if mark is HELD else "given" for mark in shown["export"].values())


def assert_right(shown, right):
    first = next(iter(shown.values()))
    assert shown == dict.fromkeys(shown, first), "The outputs disagree."
    assert first.keys() == right.keys()
    assert all(first[student] in right[student] for student in right), (first, right)


def assert_from_one_run(shown, runs):
    numbers = {each for marks in shown.values() for each in marks.items() if each[1] is not HELD}
    assert any(all(mark in run[student] for student, mark in numbers) for run in runs), (shown, runs)


def in_files(out):
    """By output, the mark that each student has there."""
    shown = {}
    for folder in ("students", "staff"):
        shown[folder] = {page.stem: _headline(_text(page)) for page in (out / folder).glob("*.html")}
    if (out / "index.html").exists():
        rows = re.findall(
            r'<tr data-tags.*?href="staff/(\w+)\.html(.*?)</tr>', _text(out / "index.html"), re.S
        )
        shown["index"] = {student: _figure('class="total[^>]*>', row) for student, row in rows}
    if (out / "grades.csv").exists():
        shown["grades.csv"] = {row["id"]: _number(row["final"]) for row in _rows(out / "grades.csv")}
    if (out / "results.json").exists():
        records = json.loads(_text(out / "results.json"))["submissions"]
        shown["results.json"] = {each["id"]: _number(each["final"]) for each in records}
    return _by_canvas_id(shown)


def in_app(out):
    """None if the app refuses."""
    try:
        client = create_app(GradedCohort(out), "here", "token").test_client()
    except GraderError as error:
        assert "grader grade" in str(error)
        return None
    rows = re.findall(r'<th scope="row">.*?/student/(\w+)\.html(.*?)</tr>', client.get("/token/").text, re.S)
    queue = {student: _figure('class="figure">', row) for student, row in rows}
    screens = {student: _headline(client.get(f"/token/student/{student}.html").text) for student in queue}
    return _by_canvas_id({"queue": queue, "screens": screens})


def _form(kind, value):
    if kind == "mark":
        return {"kind": kind, "criterion": "style", "marks": str(float(value))}
    if kind == "adjust":
        return {"kind": kind, "reason": value, "marks": str(float(ADJUSTMENTS[value]))}
    if kind == "comment":
        return {"kind": kind, "text": value, "deduction": str(float(DEDUCTIONS[value]))}
    return (
        {"kind": "refuse-repair"}
        if value == REFUSED
        else {"kind": "accept-repair", "penalty": str(value * 100)}
    )


def _by_canvas_id(shown):
    for marks in shown.values():
        assert len({student.lstrip("z") for student in marks}) == len(marks), "A student is there twice."
    return {name: {k.lstrip("z"): v for k, v in marks.items()} for name, marks in shown.items()}


def _headline(page):
    assert 'class="score' in page
    return _figure('class="score[^>]*>', page)


def _figure(start, html):
    found = re.search(rf"{start}(?:<b>|<span[^>]*>)?(\d[\d.]*)", html)
    return _number(found and found[1])


def _number(cell):
    return HELD if cell in ("", None) else Fraction(f"{float(cell) + 1e-9:.2f}")


def _text(path):
    return path.read_text(encoding="utf-8")


def _rows(path):
    return list(csv.DictReader(_text(path).splitlines()))
