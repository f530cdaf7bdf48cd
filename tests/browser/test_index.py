from dataclasses import replace
from fractions import Fraction

import pytest
from reports.shouting import ASSIGNMENT, ECHO, FIRST_WORD, adjusted, case, graded, missing, report, unmarked
from selenium.webdriver import Keys

from grader.model.final import Adjustment, Held, HoldReason
from grader.model.notes import Note

IDS = "#students tbody th"


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    out = tmp_path_factory.mktemp("small")
    results = [
        graded("s10", name="Accénted Näme Łast O\N{RIGHT SINGLE QUOTATION MARK}Part"),
        graded("s2", FIRST_WORD, identifiers={"email": "second@example.org"}),
        graded("s3", ECHO),
        unmarked("s4"),
        adjusted(graded("s5"), (Adjustment("Late", Fraction(-1, 2)),)),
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


@pytest.fixture(scope="module")
def course_index(tmp_path_factory):
    """With names, a policy's work, a wide rubric, and hidden cases whose ids hold other numbers."""
    out = tmp_path_factory.mktemp("course")
    rubric = {f"inaccessible-inner-points-{n}": Fraction(1) for n in range(10)}
    cases = [case(f"c{200 - n}", f"text {n}", list(rubric)[n % 10], hidden=n > 0) for n in range(172)]
    assignment = replace(ASSIGNMENT, rubric=rubric, cases=tuple(cases), hidden_cases=171)
    extension = Note("extension", "The due time was moved to 2026-11-04 17:00 AEDT.", False)
    late = Adjustment("Late by 1 day 3 hours: 2 started days at 5% of the maximum", Fraction(-1))
    long_id, long_name = "a.very.long.address.indeed@student.example.org", "Placeholder " * 4
    results = [
        graded("extended", assignment=assignment, notes=(extension,)),
        adjusted(graded(long_id, assignment=assignment, name=long_name), (late,)),
        replace(
            missing("unread", notes=(Note("unreadable", "work.rar is not opened."),)),
            criteria=dict.fromkeys(rubric, Fraction()),
            cases=(),
            mark=Held((HoldReason("unreadable", "work.rar is not opened.", "Look at the work."),)),
        ),
    ]
    report(out, results, assignment)
    return out / "index.html"


@pytest.fixture(autouse=True)
def first_visit(browser, index):
    """The tab is shared, and would remember an earlier test's view."""
    browser.open(index.with_name("cases.html"))
    browser.run("sessionStorage.clear()")


def header(browser, label):
    return browser.driver.find_element("xpath", f"//*[@id='students']//th/button[.='{label}']")


def test_students_start_in_the_order_of_their_ids(browser, index):
    browser.open(index)
    assert browser.texts(IDS) == ["s2", "s3", "s4", "s5", "s6", "s7 #?%20&é", "s10"]


def test_marks_sort_as_numbers_both_ways_with_no_mark_last(browser, index):
    browser.open(index)
    header(browser, "Final").click()
    assert browser.texts("#students .total") == ["0", "0", "0", "4", "9.5", "10", ""]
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
    [
        ("S3", ["s3"]),
        ("name accented", ["s10"]),
        ("last o'part", ["s10"]),
        ("second@", ["s2"]),
        ("late", ["s5"]),
        (".*", []),
    ],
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
    browser.one(".mistake summary").click()
    browser.one(".mistake button").click()
    assert browser.texts(IDS) == ["s3", "s6"]


def test_cases_have_their_pass_rates(browser, index):
    browser.open(index)
    assert browser.texts("#cases .rate") == ["40%", "40%", "60%"]
    browser.one("#cases input").send_keys("hidden")
    assert browser.texts("#cases tbody th") == ["secret-id hidden 1"]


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


def reload(browser):
    browser.driver.refresh()


def visit_and_go_back(browser):
    browser.one("#students tbody th a").click()
    browser.driver.back()


def visit_and_follow_the_link_back(browser):
    browser.one("#students tbody th a").click()
    browser.one(".staff-only a").click()


@pytest.mark.parametrize("leave_and_return", [reload, visit_and_go_back, visit_and_follow_the_link_back])
def test_the_view_survives(browser, index, leave_and_return):
    browser.open(index)
    browser.one(".mistake summary").click()
    browser.one(".mistake button").click()
    browser.one("#students input").send_keys("human")
    browser.one("#cases input").send_keys("two")
    header(browser, "Student").click()
    header(browser, "Student").click()
    leave_and_return(browser)
    assert browser.texts(IDS) == ["s6", "s3"]
    assert browser.one("#students input").get_property("value") == "human"
    assert browser.one("#students select").get_property("value") == browser.one("[open]").get_property("id")
    assert browser.texts("#cases tbody th") == ["two-words"]


def test_a_filtered_print_says_so(browser, index):
    def on_paper():
        browser.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": "print"})
        said = browser.texts(".filtered")
        browser.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": "screen"})
        return said

    if not browser.is_chromium:
        pytest.skip("only Chromium can pretend to be a printer")
    browser.open(index)
    assert on_paper() == []
    browser.one("#students select").send_keys("Those who need")
    browser.one("#students input").send_keys("s3")
    at_the_top, at_the_table = on_paper()
    assert at_the_top.startswith("This printout is filtered.")
    assert at_the_table == "Filtered to 1 of 7 students: Those who need a human; search for “s3”."
    assert browser.texts(".filtered") == []


def test_a_zero_links_to_its_evidence(browser, index):
    browser.open(index)
    browser.one("#human-zero a").click()
    assert browser.texts("h1") == ["s3"]
    assert browser.texts(".problem:target")


def test_headings_are_printed_on_every_sheet(browser, course_index):
    """Chromium leaves a heading blank after the first sheet if it is positioned, or is a button."""
    browser.open(course_index, media="print")
    parts = "[...document.querySelectorAll('#students thead *')].map(each => getComputedStyle(each))"
    assert set(browser.run(f"return {parts}.map(each => each.position)")) == {"static"}


def test_a_hidden_case_is_found_by_its_number_and_opens_though_everyone_passed(browser, course_index):
    browser.open(course_index)
    for typed in ("Hidden 17", "hidden17"):
        browser.one("#cases input").clear()
        browser.one("#cases input").send_keys(typed)
        assert browser.texts("#cases tbody th") == ["c183 hidden 17"]
    browser.one("#cases tbody a").click()
    (shown,) = browser.texts(":target")
    assert "text 17" in shown and "TEXT 17" in shown


def test_the_table_shows_extensions_and_gives_unread_work_no_mark(browser, course_index):
    browser.open(course_index)
    assert browser.texts("#students .remarks")[1:] == [
        "Extension. The due time was moved to 2026-11-04 17:00 AEDT.",
        "could not be read",
    ]
    assert browser.texts("#students .total") == ["9", "10", "held"]
    assert "missing" not in browser.one("main").text
    browser.one("#students select").send_keys("Those with an ext")
    assert browser.texts(IDS) == ["extended"]


def test_the_table_fits_a_laptop(browser, course_index):
    browser.open(course_index, width=1280)
    box = browser.one("#students .scroll")
    assert box.get_property("scrollWidth") == box.get_property("clientWidth")
