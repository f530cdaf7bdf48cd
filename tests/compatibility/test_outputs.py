"""What programs read from the grader keeps its structure, keys, marks and verdicts."""

import csv
import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

GRADE = "grade cohort --assignment ./tally --roster roster.csv --policy policy.yaml".split()
STATUSES = {"001": 0, "003": 1, "004": 1}  # of work that is right, is partly right, and does not load

# Only the type of these is promised: they hold prose, or depend on the machine or the version.
FREE_TO_CHANGE = {
    *("detail", "feedback", "output", "reason", "stderr", "text"),
    *("confinement", "grader_version", "packages", "protections", "python", "system"),
}


def differences(then, now, place=""):
    """Where one JSON value breaks what an older one promised. Added keys and notes break nothing."""
    if isinstance(then, dict) and isinstance(now, dict):
        for key, value in then.items():
            if key not in now:
                yield f"{place}/{key} is gone"
            elif key == "notes":
                kinds = {note["kind"] for note in value}
                kept = [note for note in now[key] if note["kind"] in kinds]
                yield from differences(value, kept, f"{place}/{key}")
            elif key not in FREE_TO_CHANGE:
                yield from differences(value, now[key], f"{place}/{key}")
            elif type(value) is not type(now[key]):
                yield f"{place}/{key} has another type"
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        for index, (old, new) in enumerate(zip(then, now, strict=True)):
            yield from differences(old, new, f"{place}/{index}")
    elif then != now:
        yield f"{place} was {then!r}, and is {now!r}"


def read_junit(text):
    def plain(element):
        attributes = {name: value for name, value in element.attrib.items() if name != "time"}
        return {"tag": element.tag, **attributes, "children": [plain(child) for child in element]}

    return plain(ElementTree.fromstring(text))


def read_annotations(text):
    return re.findall(r"^::(error|warning) file=([^,]+),line=(\d+),title=.+?::.+$", text, re.MULTILINE)


def read_csv(path):
    with open(path, encoding="utf-8", newline="") as file:
        return list(csv.reader(file))


def check(command, student, format, **options):
    """What release 1.0 printed, and what is printed now."""
    arguments = ["--assignment", "./tally", "--hidden", "--format", format]
    done = command("check", f"cohort/{student}", *arguments, **options)
    assert done.returncode == STATUSES[student], done.stderr
    return Path(f"formats/{student}.{format}").read_text(encoding="utf-8"), done.stdout


@pytest.mark.parametrize("student", STATUSES)
@pytest.mark.parametrize(
    ("format", "read"),
    [("json", json.loads), ("gradescope", json.loads), ("ed", json.loads), ("junit", read_junit)],
)
def test_a_format_for_programs(release, command, student, format, read):
    then, now = check(command, student, format)
    assert now.isascii()
    assert list(differences(read(then), read(now))) == []


def test_github_has_annotations_and_a_summary(release, command):
    then, now = check(command, "003", "github", env={"GITHUB_STEP_SUMMARY": "summary.md"})
    released, current = read_annotations(then), read_annotations(now)
    assert {(level, file) for level, file, _ in current} == {(level, file) for level, file, _ in released}
    # Only the line that raised is certain. Where a wrong answer is blamed is a matter of feedback.
    assert ("error", "cohort/003/tally.py", "12") in set(released) & set(current)

    table = re.compile(r"^\| .* \|$", re.MULTILINE)
    summaries = [Path(name).read_text(encoding="utf-8") for name in ("formats/003.md", "summary.md")]
    assert table.findall(summaries[1])[:5] == table.findall(summaries[0])[:5] != []


def test_check_writes_a_page_and_results(release, command):
    assert (
        command("check", "cohort/003", "--assignment", "./tally", "--hidden", "--out", "out").returncode == 1
    )
    then = json.loads(Path("formats/003.json").read_bytes())
    then["submissions"][0]["page"] = "students/003.html"
    assert list(differences(then, json.loads(Path("out/results.json").read_bytes()))) == []
    assert Path("out/students/003.html").is_file()


def test_grade_writes_the_same_reports(release, command):
    assert command(*GRADE, "--out", "new").returncode == 0
    then, now = (json.loads(Path(folder, "results.json").read_bytes()) for folder in ("reports", "new"))
    assert list(differences(then, now)) == []

    released_rows, rows = read_csv("reports/grades.csv"), read_csv("new/grades.csv")
    prose = released_rows[0].index("adjustments")  # the last column; others may be added after it
    assert [row[:prose] for row in rows] == [row[:prose] for row in released_rows]
    assert (rows[0][prose], rows[4][prose]) == ("adjustments", "Appeal upheld (1.5) | No comments (-0.25)")

    pages = [
        f"{folder}/{each['id']}.html" for each in then["submissions"] for folder in ("students", "staff")
    ]
    assert [
        name for name in ["index.html", "observations.sqlite", *pages] if not Path("new", name).exists()
    ] == []
