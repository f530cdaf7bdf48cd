"""A report holds all that its page needs, and nothing that its audience may not see."""

from dataclasses import make_dataclass
from datetime import datetime
from fractions import Fraction
from zoneinfo import ZoneInfo

import pytest
from reports.shouting import ASSIGNMENT, ECHO, MACHINE, adjusted, graded, missing, raises, unmarked

from grader.feedback.diagnosis import page_reports
from grader.feedback.report import Report
from grader.model.final import Adjustment
from grader.reports.pages.student import student_page
from grader.reports.serialiser import Serialiser

LATE = datetime(2030, 1, 2, 3, 4, tzinfo=ZoneInfo("Europe/Paris"))
RESULTS = [
    graded("a"),
    graded("\udcff", raises("\ud800"), code=b"\xff\n\xfe", identifiers={"email": "a@example.org"}),
    adjusted(graded("a", ECHO, submitted_at=LATE), (Adjustment("Late", Fraction(-1, 3)),)),
    missing("a"),
    unmarked("a"),
]


@pytest.mark.parametrize("result", RESULTS)
def test_a_report_that_is_read_back_is_the_same_and_gives_the_same_page(result):
    for report in page_reports(ASSIGNMENT, result, MACHINE):
        read = Serialiser(ASSIGNMENT).loads(Serialiser(ASSIGNMENT).dumps(report), Report)
        assert read == report
        assert student_page(read) == student_page(report)


def test_a_students_report_holds_nothing_of_a_hidden_case():
    for_student, for_staff = page_reports(ASSIGNMENT, graded("a", ECHO), MACHINE)
    assert "secret" not in repr(for_student).lower()
    assert "secret" in repr(for_staff)


def test_what_is_stored_outlasts_a_change_of_class_and_of_fields():
    stored = Serialiser().dumps(Adjustment("Late", Fraction(-1, 3), manual=True))
    later = make_dataclass("Step", [("amount", Fraction), ("reason", str), ("new", int, 7)])
    assert Serialiser().loads(stored, later) == later(Fraction(-1, 3), "Late")
