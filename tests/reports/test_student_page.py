import html
import re
from dataclasses import replace
from fractions import Fraction

import pytest
from reports.shouting import (
    ASSIGNMENT,
    FIRST_WORD,
    MACHINE,
    adjusted,
    graded,
    missing,
    raises,
    report,
    unmarked,
)

from grader.feedback.diagnosis import report_on
from grader.model.final import Adjustment
from grader.model.notes import Note
from grader.model.submission import Submission
from grader.reports.check_folder import write_check
from grader.reports.pages.student import MAX_LINES, Listings


def page(out, result, assignment=ASSIGNMENT):
    report(out, [result], assignment)
    return (out / "students/a.html").read_text(encoding="utf-8")


def words(markup):
    """What a reader sees, with single spaces."""
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", markup.partition("<body>")[2])).split())


def test_source_in_a_declared_encoding_is_listed_as_python_reads_it():
    source = Listings(Submission("a", {"a.py": "# coding: latin-1\r\n# déjà\r".encode("latin-1")}, "a.py"))
    assert [line.striptags() for line in source.listings["a.py"].lines] == ["# coding: latin-1", "# déjà"]


def test_the_mark_comes_first_then_what_to_fix_then_the_cases_and_the_code(tmp_path):
    text = words(page(tmp_path, graded("a", FIRST_WORD)))
    order = [
        "Raw mark 4 / 10",
        "words 4 / 4",
        "phrases 0 / 6",
        "1 hidden case",
        "What to fix",
        "Cases",
        "Your code",
    ]
    assert sorted(order, key=text.index) == order


def test_the_raw_mark_each_adjustment_and_the_final_mark_are_shown(tmp_path):
    adjustments = (Adjustment("2 days late", Fraction(-1)), Adjustment("Appeal", Fraction(1, 4)))
    text = words(page(tmp_path, adjusted(graded("a"), adjustments)))
    assert "Final mark 9.25 / 10" in text
    assert "Raw mark 10 2 days late \N{MINUS SIGN}1 Appeal +0.25 Final mark 9.25" in text


def test_passing_the_public_cases_is_not_called_a_mark(tmp_path):
    public = ASSIGNMENT.public()
    path = write_check(tmp_path, report_on(public, graded("a", assignment=public), MACHINE))
    text = words(path.read_text(encoding="utf-8"))
    assert "Public cases only 10 / 10" in text
    assert "This is not a mark. Marking also runs 1 hidden case" in text


def test_missing_work_says_why(tmp_path):
    text = words(page(tmp_path, missing("a", notes=(Note("no-code", "Only a PDF was handed in."),))))
    assert "Only a PDF was handed in." in text


def test_a_fault_of_the_grader_shows_no_mark(tmp_path):
    text = words(page(tmp_path, unmarked("a")))
    assert "needs grading again" in text and "/ 10" not in text


@pytest.mark.parametrize("end", [b"\n", b"\r\n", b"\r"])
def test_a_traceback_links_to_the_line_as_python_counts_them(tmp_path, end):
    lines = [b"\xef\xbb\xbf", b"s = '''", b"\x0c \xe2\x80\xa8 \xff", b"'''", b"culprit(s)", b"after"]
    markup = page(tmp_path, graded("a", raises("no", line=5), code=end.join(lines)))
    [anchor] = set(re.findall(r'<a href="#(L[^"]+)">shout.py, line 5', markup))
    assert re.search(f'<li id="{anchor}"[^>]*>culprit', markup)


def test_each_line_of_source_is_highlighted_on_its_own():
    source = Listings(Submission("a", {"a.py": b"if x < 1:\n    '''a\n    b'''"}, "a.py"))
    first, *string = source.listings["a.py"].lines
    assert first == '<i class="k">if</i> x &lt; <i class="n">1</i>:'
    assert [(line.count('<i class="s">'), line.count("</i>")) for line in string] == [(1, 1), (1, 1)]


@pytest.mark.parametrize("code", [b"x = [1, 'a']\n" * 200_000, b"x" * 2_000_000, b"\n" * 2_000_000], ids=len)
def test_a_huge_source_is_cut_and_a_line_beyond_the_cut_gets_no_link(tmp_path, code):
    markup = page(tmp_path, graded("a", raises("no", line=MAX_LINES + 1), code=code))
    assert len(markup) < 300_000
    assert "too long to show" in markup and 'href="#L' not in markup


def test_control_characters_are_spelt_out(tmp_path):
    text = "\x1b\x00\u202e"
    markup = page(tmp_path, graded("a", raises(text), code=text.encode(), stderr=text, name=text))
    assert not set(text) & set(markup)
    assert r"<h1>\x1b\x00\u202e</h1>" in markup


@pytest.mark.parametrize(
    ("body", "shown"),
    [
        ("return Picture('<svg></svg>', focus.criterion)", "<svg></svg>"),
        ("1 / 0", "raised ZeroDivisionError"),
    ],
)
def test_the_toolkit_draws_the_example_and_its_faults_lose_no_page(tmp_path, body, shown):
    code = f"from grader.toolkit import Picture\ndef draw(assignment, case, focus):\n    {body}\n"
    (tmp_path / "toolkit").mkdir()
    (tmp_path / "toolkit/__init__.py").write_text(code)
    assignment = replace(ASSIGNMENT, toolkit=tmp_path / "toolkit")
    assert shown in page(tmp_path / "out", graded("a", FIRST_WORD), assignment)
