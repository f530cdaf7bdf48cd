from dataclasses import replace
from fractions import Fraction

import pytest
from reporting.shouting import ECHO, FIRST_WORD, graded, missing, report, unmarked
from selenium.webdriver import Keys

from grader.model.results import Adjustment

IDS = "#students tbody th"


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    out = tmp_path_factory.mktemp("small")
    results = [
        graded("s10", name="Accénted Näme"),
        graded("s2", FIRST_WORD, identifiers={"email": "second@example.org"}),
        graded("s3", ECHO),
        unmarked("s4"),
        replace(graded("s5"), adjustments=(Adjustment("Late", Fraction(-1, 2)),)),
        graded("s6", ECHO),
        missing("s7 #?%20&é"),
    ]
    report(out, results)
    return out / "index.html"


@pytest.fixture(scope="module")
def large_index(tmp_path_factory):
    out = tmp_path_factory.mktemp("large")
    report(out, [graded(f"s{number}") for number in range(230)])
    return out / "index.html"


def header(browser, label):
    return browser.driver.find_element("xpath", f"//*[@id='students']//th/button[.='{label}']")


def test_students_start_in_the_order_of_their_ids(browser, index):
    browser.open(index)
    assert browser.texts(IDS) == ["s2", "s3", "s4", "s5", "s6", "s7 #?%20&é", "s10"]


def test_marks_sort_as_numbers_both_ways_with_no_mark_last(browser, index):
    browser.open(index)
    header(browser, "Final").click()
    assert browser.texts("#students .total") == ["0", "0", "0", "4", "9.5", "10"]
    assert browser.texts(IDS)[-1] == "s4"
    header(browser, "Final").click()
    assert browser.texts(IDS)[:3] == ["s10", "s5", "s2"]
    assert browser.texts(IDS)[-1] == "s4"
    assert browser.texts("#students [aria-sort=descending]") == ["Final"]


def test_the_keyboard_alone_sorts(browser, index):
    browser.open(index)
    browser.one("#students select").send_keys(Keys.TAB, Keys.TAB, Keys.ENTER, Keys.SPACE)
    assert browser.texts(IDS)[0] == "s10"


@pytest.mark.parametrize(
    ("typed", "found"),
    [("S3", ["s3"]), ("name accented", ["s10"]), ("second@", ["s2"]), ("late", ["s5"]), (".*", [])],
)
def test_search(browser, index, typed, found):
    browser.open(index)
    browser.one("#students input").send_keys(typed)
    assert browser.texts(IDS) == found
    assert browser.texts("#students output") == [f"{len(found)} of 7"]
    browser.one("#students input").send_keys(Keys.BACKSPACE * len(typed))
    assert len(browser.texts(IDS)) == 7


def test_a_shared_mistake_lists_its_students_in_the_table(browser, index):
    browser.open(index)
    browser.one("#mistake-1 summary").click()
    browser.one("#mistake-1 button").click()
    assert browser.texts(IDS) == ["s3", "s6"]


def test_cases_have_their_pass_rates(browser, index):
    browser.open(index)
    assert browser.texts("#cases .rate") == ["40%", "40%", "60%"]
    browser.one("#cases input").send_keys("hidden")
    assert browser.texts("#cases tbody th") == ["secret-id hidden"]


def test_links_lead_to_both_pages_of_a_student_with_an_odd_id_and_back(browser, index):
    browser.open(index)
    browser.one("#students tbody tr:nth-child(6) th a").click()
    assert browser.texts("h1") == ["s7 #?%20&é"]
    browser.one(".staff-only a").click()
    browser.one("#students tbody tr:nth-child(6) .link a").click()
    assert (browser.texts("h1"), browser.texts(".staff-only")) == (["s7 #?%20&é"], [])


def test_a_long_table_shows_its_start_but_searches_everyone(browser, large_index):
    browser.open(large_index)
    assert len(browser.texts(IDS)) == 200
    browser.one("#students input").send_keys("s229")
    assert browser.texts(IDS) == ["s229"]
    browser.one("#students input").send_keys(Keys.BACKSPACE * 4)
    browser.one("#students .all").click()
    assert len(browser.texts(IDS)) == 230


@pytest.mark.parametrize("how", [{"media": "print"}, {"scripts": False}])
def test_on_paper_or_without_scripts_everyone_is_listed(browser, large_index, how):
    browser.open(large_index, **how)
    assert len(browser.texts(IDS)) == 230
    assert browser.texts(".controls") == []
