"""Hidden failures give a lead: a topic and its cost, and nothing finer."""

import json
from collections import Counter
from dataclasses import replace
from fractions import Fraction

import pytest
from reports.shouting import ASSIGNMENT, ECHO, MACHINE, case, graded, prints, raises

from grader import load_assignment
from grader.assignment.translation import translate
from grader.feedback.diagnosis import itemised, report_on
from grader.kit.build.packed_library import library_files
from grader.model.results import CaseResult
from grader.reports.formats import RENDERERS
from grader.reports.pages.student import student_page
from grader.reports.terminal.check import check_lines
from grader.reports.terminal.style import Style

BUNDLED = ("labyrinth", "perfect-maze", "perfect-doolhof")
NO_DIGITS = prints(lambda text: text.upper() if text.replace(" ", "").isalpha() else "?")


def library(word="secret"):
    """`words` is worth 4 in two checks, and `phrases` 6 in four."""
    hidden = [
        case(f"{word}-1", f"{word}1", "words", hidden=True, topic="a digit"),
        case(f"{word}-2", f"{word} 2", "phrases", hidden=True, topic="a digit"),
        case(f"{word}-3", f"{word} !", "phrases", hidden=True, topic="<b>signs"),
        case(f"{word}-4", f"{word} text", "phrases", hidden=True, topic="<b>signs"),
    ]
    return replace(ASSIGNMENT, cases=(*ASSIGNMENT.public().cases, *hidden), hidden_cases=len(hidden))


def told(program, assignment=None, audience="check"):
    assignment = assignment or library()
    return report_on(assignment, graded("a", program, assignment), MACHINE, audience)


def printed(report):
    return "\n".join(check_lines(report, Style(), verbose=False))


def test_topics_come_costliest_first_with_their_cost_in_the_whole_mark():
    report = told(NO_DIGITS)
    assert [(topic.name, topic.extent, topic.cost) for topic in report.topics] == [
        ("a digit", "2 of 2 cases failed", Fraction(7, 2)),
        ("<b>signs", "1 of 2 cases failed", Fraction(3, 2)),
    ]
    assert sum(topic.cost for topic in report.topics) == 10 - report.result.score
    assert "a digit: 2 of 2 cases failed, which costs 3.5" in printed(report)


def test_the_page_shows_a_topic_as_text():
    page = student_page(told(NO_DIGITS, audience="student"))
    assert "&lt;b&gt;signs<td>1 of 2 cases failed<td>1.5" in page


def test_a_topic_that_passed_is_not_named():
    report = told(prints(lambda text: "?" if "!" in text else text.upper()), audience="student")
    assert "signs" in student_page(report)
    assert "a digit" not in student_page(report) + printed(report)


def test_a_case_that_was_not_run_has_not_failed():
    result = graded("a", NO_DIGITS, library())
    cut = (*result.cases[:3], *(CaseResult(each.case, "not-run") for each in result.cases[3:]))
    report = report_on(library(), replace(result, cases=cut), MACHINE)
    assert [(topic.name, topic.extent) for topic in report.topics] == [("a digit", "1 of 1 case failed")]
    assert report.hidden_summary == "1 hidden case did not pass. 3 hidden cases were not run."


@pytest.mark.parametrize("program", [ECHO, NO_DIGITS, raises("saw ")])
def test_nothing_else_of_a_hidden_case_changes_one_byte(program):
    def all_told(word):
        page = student_page(told(program, library(word), "student"))
        report = itemised(told(program, library(word)))
        return page, printed(report), RENDERERS["gradescope"](report), RENDERERS["ed"](report)

    assert all_told("secret") == all_told("other")


def test_a_cost_does_not_say_which_case_of_its_topic_lost_the_marks():
    one = told(prints(lambda text: "?" if "!" in text else text.upper()))
    other = told(prints(lambda text: "?" if "text" in text else text.upper()))
    assert one.topics == other.topics != ()


def test_gradescope_holds_topics_back_with_the_marks():
    document = json.loads(RENDERERS["gradescope"](itemised(told(NO_DIGITS))))
    telling = [test for test in document["tests"] if "a digit" in test.get("output", "")]
    assert {test["visibility"] for test in telling} == {"after_published"}
    assert "costs 3.5" in telling[0]["output"]
    assert "a digit" not in document["output"]


@pytest.mark.parametrize("name", BUNDLED)
def test_every_bundled_hidden_case_shares_its_topic_and_no_kit_holds_one(name):
    assignment = load_assignment(name)
    topics = Counter(case.topic for case in assignment.cases if case.hidden)
    assert "" not in topics
    assert min(topics.values()) >= 2  # or the cost of a topic would be the marks of one case
    assert not any(b"topic:" in text for text in library_files(assignment.public()).values())


def test_the_dutch_edition_has_its_own_topics_and_hints():
    english, dutch = (load_assignment(name) for name in BUNDLED[1:])
    for one, other in zip(english.cases, dutch.cases, strict=True):
        for original, text in ((one.topic, other.topic), (one.hint, other.hint)):
            assert not original or text != translate(replace(one, about=original), dutch.words).about
