"""Made-up courses: a tiny assignment, and messy downloads of its submissions in each platform's layout."""

import csv
import io
import re
import zipfile
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone
from fractions import Fraction
from pathlib import Path
from zoneinfo import ZoneInfo

import yaml

from grader.model.assignment import Assignment

RIGHT = b"class Tally:\n    def add(self, a, b):\n        return a + b\n"
WRONG = b"class Tally:\n    def add(self, a, b):\n        return abs(a + b)\n"  # earns 20/3 of 10
TALLY = Assignment("tally", Path(), "Tally", ("Tally",), {"sums": Fraction(10)}, (), file="tally.py")
LIBRARY = {
    "tally/assignment.yaml": "format: 1\ntitle: Tally\nfile: tally.py\ndefines: Tally\nrubric: {sums: 10}\n",
    "tally/sums.yaml": """\
cases:
  - id: sums
    steps:
      - {run: "Tally().add(1, 2)", returns: "3", marks: sums}
      - {run: "Tally().add(0, 0)", returns: "0", marks: sums}
      - {run: "Tally().add(1, -2)", returns: "-1", marks: sums}
""",
}
# The clocks there go back an hour two days after this.
DUE = datetime(2026, 4, 3, 17, 0, tzinfo=ZoneInfo("Australia/Sydney"))
POLICY = """\
format: 1
due: 2026-04-03 17:00
zone: Australia/Sydney
late: {per_day: 5%, of: maximum, cut_off: 5 days}
"""


def write_tree(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return root


def zipped(files, method=zipfile.ZIP_DEFLATED):
    """`files` maps names, or ZipInfos, to contents."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.reader(stream))


def kinds(holder):
    return [note.kind for note in holder.notes]


# What is handed in, and the raw mark that it earns.
HABITS = [
    ({"tally.py": RIGHT}, 10),
    ({"tally.py": WRONG}, Fraction(20, 3)),
    ({"tally-1.py": b"from helper import Tally\n", "helper-2.py": RIGHT}, 10),
    ({"My Solution.py": RIGHT}, 10),
    ({"work.zip": zipped({"work/src/tally.py": RIGHT, "__MACOSX/work/src/._tally.py": b"\0"})}, 10),
    ({"all.zip": zipped({"inner.zip": zipped({"tally.py": WRONG})})}, Fraction(20, 3)),
    ({"tally.py": b"# coding: latin-1\r\n# caf\xe9\r\n" + RIGHT.replace(b"\n", b"\r\n")}, 10),
    ({"lab.zip": zipped({"tally.py": RIGHT, ".ipynb_checkpoints/tally-checkpoint.py": WRONG})}, 10),
    ({"tally.py": b"class Tally:\n  def add(\n"}, 0),
    ({"tally.ipynb": b"{}"}, None),
    ({"work.zip": zipped({"tally.py": RIGHT})[:40]}, None),
    ({"two.zip": zipped({"a/tally.py": RIGHT, "b/tally.py": WRONG})}, None),
    ({}, None),
]
# Hours after the due time, and the share of the maximum that this costs.
DELAYS = [(-30, 0), (0, 0), (-2, 0), (24, Fraction(5, 100)), (-1, 0), (49.5, Fraction(15, 100)), (122, 1)]
NAMES = [
    ("Accénted", "Näme"),
    ("名前", "見本"),
    ("Two Word", "O'Hyphen-Ated"),
    ("Имя", "Образец"),
    ("Plain", "Name"),
]


@dataclass(frozen=True)
class Student:
    index: int

    def __getattr__(self, name):
        first, last = NAMES[self.index % len(NAMES)]
        first, last = ("Same", "Name") if self.index < 2 else (first, last + _letters(self.index))
        hours, penalty = DELAYS[self.index % len(DELAYS)]
        files, raw = HABITS[self.index % len(HABITS)]
        return {
            "first": first,
            "last": last,
            "name": f"{first} {last}",
            "number": f"{5001 + self.index:07}",
            "internal": str(5000 + self.index),  # the next student's number, but for the zeros
            "username": f"user_{self.index}",
            "files": files,
            "time": (DUE.astimezone(timezone.utc) + timedelta(hours=hours)).astimezone(DUE.tzinfo),
            "final": None if raw is None else max(raw - 10 * penalty, 0),
        }[name]


def _letters(number):
    return "".join("abcdefghij"[int(digit)] for digit in str(number))


def canvas(students):
    files = {}
    for each in students:
        name = re.sub(r"\W", "", f"{each.last}{each.first}".lower()) + ("_LATE" if each.time > DUE else "")
        files |= {f"{name}_{each.internal}_88{each.index}_{path}": data for path, data in each.files.items()}
    return files


def moodle(students, joint="/"):
    return {
        f"{each.name}_{each.internal}_assignsubmission_file{joint}{path}": data
        for each in students
        for path, data in each.files.items()
    }


def _attempts(student):
    """Everyone who is on time also has a worse attempt before, and another after the cut-off."""
    if student.time <= DUE and student.final is not None:
        yield DUE - timedelta(days=9), {"tally.py": b"class Tally: pass"}
        yield DUE + timedelta(days=9), {"tally.py": b"class Tally: pass"}
    if student.files:
        yield student.time, student.files


def blackboard(students):
    files = {}
    for each in students:
        for time, work in _attempts(each):
            prefix = f"Lab_1_{each.username}_attempt_{time:%Y-%m-%d-%H-%M-%S}"
            files[f"{prefix}.txt"] = f"Name: {each.name} ({each.username})\r\nAssignment: Lab_1\r\n"
            files |= {f"{prefix}_{path}": data for path, data in work.items()}
    return files


def brightspace(students, joint="/"):
    files = {"index.html": "<html></html>"}
    for each in students:
        for time, work in _attempts(each):
            when = f"{time:%b} {time.day}, {time:%Y} {int(f'{time:%I%M}')} {time:%p}"
            files |= {
                f"{each.internal}-77 - {each.name} - {when}{joint}{path}": d for path, d in work.items()
            }
    return files


def gradescope(students):
    files, records = {}, {}
    for each in (each for each in students if each.files):
        key = f"submission_9{each.index}"
        records[key] = {
            ":submitters": [
                {":name": each.name, ":sid": each.number, ":email": f"{each.username}@example.edu"}
            ],
            ":created_at": each.time.astimezone(timezone.utc),
            ":results": {"score": None},
        }
        files |= {f"assignment_1_export/{key}/{path}": data for path, data in each.files.items()}
    return files | {
        "assignment_1_export/submission_metadata.yml": yaml.safe_dump(records, allow_unicode=True)
    }


def repositories(students):
    files = {}
    for each in (each for each in students if each.files):
        clutter = {".git/tally.py": WRONG, "env/pyvenv.cfg": "", "env/lib/tally.py": WRONG}
        files |= {
            f"lab-1-submissions/lab-1-{each.username}/{p}": d for p, d in (each.files | clutter).items()
        }
    return files


def archives(students):
    return {f"{each.number}.zip": zipped(each.files) for each in students if each.files}


def flat(students):
    files = {}
    for each in students:
        if len(each.files) == 1:
            [(path, data)] = each.files.items()
            files[each.number + Path(path).suffix] = data
        elif each.files:
            files |= archives([each])
    return files


def _csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


# A sheet's marks go in the column with this index. Each has the students' times, where the download has none.
MARK_COLUMN = 5


def canvas_sheet(students):
    rows = [
        [
            "Student",
            "ID",
            "SIS User ID",
            "SIS Login ID",
            "Section",
            "Tally (71)",
            "Quiz (72)",
            "Submitted at",
        ],
        ["    Points Possible", "", "", "", "", "10.00", "5.00", ""],
    ]
    for s in students:
        rows.append(
            [f"{s.last}, {s.first}", s.internal, s.number, s.username, "A", "", "4.50", s.time.isoformat()]
        )
    return _csv(rows, lineterminator="\n").encode()


def moodle_time(time):
    return f"{time:%A}, {time.day} {time:%B %Y}, {int(f'{time:%I}')}:{time:%M %p}"


def _moodle_status(student):
    if not student.files:
        return "No submission - Assignment is overdue by: 55 days 3 hours"
    days, hours = divmod(int((student.time.timestamp() - DUE.timestamp()) // 3600), 24)
    if student.time <= DUE:
        return "Submitted for grading"
    return f"Submitted for grading - {days} days{f' {hours} hours' if hours else ''} late"


def worksheet(rows, *columns):
    """Moodle's, with `columns` between Identifier and Grade. A row is a number, those cells and a time."""
    table = [["Identifier", *columns, "Grade", "Maximum Grade", "Grade can be changed"]]
    table[0] += ["Last modified (submission)", "Last modified (grade)", "Feedback comments"]
    for number, *cells, time in rows:
        table.append([f"Participant {number}", *cells, "", "10.00", "Yes", time, "-", 'Two\n"lines"'])
    return _csv(table, lineterminator="\n").encode("utf-8-sig")


def moodle_sheet(students):
    rows = []
    for s in students:
        time = moodle_time(s.time) if s.files else "-"
        email = f"{s.username}@example.edu"
        rows.append([s.internal, s.name, email, _moodle_status(s), moodle_time(DUE), time])
    return worksheet(rows, "Full name", "Email address", "Status", "Due date")


def blackboard_sheet(students):
    rows = [
        [
            "Last Name",
            "First Name",
            "Username",
            "Student ID",
            "Availability",
            "Lab_1 [Total Pts: 10 Score] |91",
        ]
    ]
    rows += ([s.last, s.first, s.username, s.number, "Yes", ""] for s in students)
    return _csv(rows, quoting=csv.QUOTE_ALL).encode("utf-8-sig")


def brightspace_sheet(students):
    rows = [["OrgDefinedId", "Username", "Last Name", "First Name", "Email"]]
    rows[0] += ["Tally Points Grade <Numeric MaxPoints:10 Weight:5>", "End-of-Line Indicator"]
    rows += ([f"#{s.number}", f"#{s.username}", s.last, s.first, "", "", "#"] for s in students)
    return _csv(rows).encode()


LAYOUTS = {
    "canvas": (canvas, canvas_sheet),
    "moodle-folders": (moodle, moodle_sheet),
    "moodle-flat": (lambda students: moodle(students, "_"), moodle_sheet),
    "blackboard": (blackboard, blackboard_sheet),
    "brightspace-folders": (brightspace, brightspace_sheet),
    "brightspace-flat": (lambda students: brightspace(students, " - "), brightspace_sheet),
    "gradescope": (gradescope, blackboard_sheet),
    "repositories": (repositories, canvas_sheet),
    "archives": (archives, canvas_sheet),
    "flat": (flat, canvas_sheet),
}


def make_course(folder, layout, size=200):
    """Write download.zip, gradebook.csv, policy.yaml and tally/. The last student has left the course."""
    students = [Student(index) for index in range(size + 1)]
    download, sheet = LAYOUTS[layout]
    # Brightspace's download has nothing but the name to tell two students apart.
    special = "students:\n  5000: {is: 0005001}\n  5001: {is: 0005002}\n" if "brightspace" in layout else ""
    files = {
        "download.zip": zipped(download(students) | {"marking notes.txt": "", "__MACOSX/._x": ""}),
        "gradebook.csv": sheet(students[:-1]),
        "policy.yaml": POLICY + special,
    }
    write_tree(folder, files | LIBRARY)
    return students[:-1]
