"""The index agrees with the pages that it sums up."""

import html
import re
from collections import defaultdict

import pytest
import tiny
from reports.shouting import ECHO, contents, graded, report

import grader
from grader.model.errors import GraderError

MISTAKE = re.compile(
    r'class="case mistake".*?>(\d+) students?<.*?<b>(.*?)</b>(.*?)(?=class="case mistake"|</section>)', re.S
)
CARD = re.compile(r'id="problem-(\d+)">\n<h3>.*?<span>(.*?)</span></h3>')
LONG_CODE = "".join(f"total = total + {n} * text[{n}]\n" for n in range(20))


ON_IMPORT = "Code that runs on import keeps the file from loading"
RUNS_ON_IMPORT = re.compile("cannot be imported: (?!SyntaxError|IndentationError|The module|NameError)")


def mistakes_on(page):
    """By the number of each card, without the place in the code."""
    cards = CARD.findall(page.read_text("utf-8"))
    return {
        number: ON_IMPORT if RUNS_ON_IMPORT.search(title) else re.sub(r" at line \d+ of .*", "", title)
        for number, title in cards
        if "nothing to grade" not in title
    }


@pytest.mark.parametrize("name", ["labyrinth", "perfect-maze"])
def test_each_row_counts_exactly_the_pages_that_have_its_card(sample_reports, name):
    out = sample_reports(name).folder
    on_pages = {"staff": defaultdict(set), "students": defaultdict(set)}
    for folder, makers in on_pages.items():
        for page in (out / folder).iterdir():
            for mistake in mistakes_on(page).values():
                makers[mistake].add(page.stem)
    rows = MISTAKE.findall((out / "index.html").read_text("utf-8"))
    assert rows and sorted(title for _, title, _ in rows) == sorted(on_pages["staff"])
    for count, title, inside in rows:
        links = re.findall(r'href="staff/(.*?)\.html#problem-(\d+)"', inside)
        assert {student for student, _ in links} == on_pages["staff"][title]
        assert all(mistakes_on(out / f"staff/{student}.html")[number] == title for student, number in links)
        assert int(count) == len(on_pages["staff"][title])
        sent = re.search(r"appears on (\d+) of the students' pages", inside)
        assert int(sent[1] if sent else count) == len(on_pages["students"][title])


def test_look_alikes_are_on_the_index_and_nowhere_else(tmp_path):
    copy = graded("copy", code=LONG_CODE.replace("total", "sum").encode())
    report(tmp_path / "alike", [graded("a", code=LONG_CODE.encode()), copy])
    report(tmp_path / "unlike", [graded("a"), copy])
    alike, unlike = contents(tmp_path / "alike"), contents(tmp_path / "unlike")
    assert b'id="human-look-alike"' in alike["index.html"]
    assert b'id="human-look-alike"' not in unlike["index.html"]
    assert alike["students/copy.html"] == unlike["students/copy.html"]
    assert alike["grades.csv"] == unlike["grades.csv"]
    assert b"alike" not in alike["results.json"]


def test_only_staff_pages_lead_to_the_answers_of_cases_that_passed(tmp_path):
    report(tmp_path, [graded("right")])
    files = contents(tmp_path)
    assert "SECRET TEXT" in html.unescape(files["cases.html"].decode())
    assert b"../cases.html#case-3" in files["staff/right.html"]
    assert b"cases.html" not in files["students/right.html"]


def test_somebody_elses_cases_html_is_not_written_over(tmp_path):
    (tmp_path / "cases.html").write_text("<p>Mine")
    with pytest.raises(GraderError, match="was not written by the grader"):
        report(tmp_path, [graded("s", ECHO)])


def test_a_roster_and_a_policy_clear_groups_and_settled_zeros(tmp_path):
    right = "def solve(n):\n    total = 0\n" + "    total = total + n - n\n" * 15 + "    return 2 * n\n"
    cohort = tiny.write_cohort(tmp_path / "work", a=right, b=right, c="def solve(n): pass")
    (tmp_path / "roster.csv").write_text("id,group\na,Red\nb,Red\nc,\n")
    settled = "format: 1\nstudents: {c: {adjustments: [{marks: 0, reason: Seen}]}}"
    (tmp_path / "policy.yaml").write_text(settled)
    library = tiny.write_doubling(tmp_path / "library", count=1)

    def listed(**course):
        grader.grade(cohort, library, out=tmp_path / "out", repairs=False, **course)
        return re.findall('id="human-(.*?)"', (tmp_path / "out/index.html").read_text("utf-8"))

    assert listed() == ["zero", "look-alike"]
    assert listed(roster=tmp_path / "roster.csv", policy=tmp_path / "policy.yaml") == []
