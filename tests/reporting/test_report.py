"""A report holds all that its page needs, and nothing that its audience may not see."""

from dataclasses import replace
from datetime import datetime
from fractions import Fraction
from zoneinfo import ZoneInfo

import pytest
from reporting.shouting import ASSIGNMENT, ECHO, MACHINE, graded, missing, raises, unmarked

from grader.grading import page_reports
from grader.model.results import Adjustment
from grader.reporting.pages.student import student_page
from grader.reporting.serialising import Serialiser

LATE = datetime(2030, 1, 2, 3, 4, tzinfo=ZoneInfo("Europe/Paris"))
RESULTS = [
    graded("a"),
    graded("\udcff", raises("\ud800"), code=b"\xff\n\xfe", identifiers={"email": "a@example.org"}),
    replace(graded("a", ECHO, submitted_at=LATE), adjustments=(Adjustment("Late", Fraction(-1, 3)),)),
    missing("a"),
    unmarked("a"),
]


@pytest.mark.parametrize("result", RESULTS)
def test_a_report_that_is_read_back_is_the_same_and_gives_the_same_page(result):
    for report in page_reports(ASSIGNMENT, result, MACHINE):
        read = Serialiser(ASSIGNMENT).loads(Serialiser(ASSIGNMENT).dumps(report))
        assert read == report
        assert student_page(read) == student_page(report)


def test_a_students_report_holds_nothing_of_a_hidden_case():
    for_student, for_staff = page_reports(ASSIGNMENT, graded("a", ECHO), MACHINE)
    assert "secret" not in repr(for_student).lower()
    assert "secret" in repr(for_staff)


def test_reading_a_report_makes_nothing_but_its_records():
    with pytest.raises(ValueError, match="no part of a report"):
        Serialiser(ASSIGNMENT).loads('{"/": "grader.runner.store.Store", "fields": []}')
