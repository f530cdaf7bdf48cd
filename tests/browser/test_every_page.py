"""What holds for every kind of page, on real samples and on students who write markup everywhere."""

from fractions import Fraction
from pathlib import Path
from urllib.parse import urldefrag, urlparse
from urllib.request import url2pathname

import pytest
from reports.shouting import adjusted, graded, prints, raises, report
from selenium.webdriver import ActionChains, Keys

from grader.assignment import load_assignment
from grader.model.final import Adjustment
from grader.model.notes import Note
from grader.runner.run_and_mark import grade_one
from grader.submissions import read_submission

MARKUP = (
    "\"'></title></pre></style></script><script>window.ran = 1</script>"
    "<img data-injected src=absent.png onerror='window.ran = 1'>`<b data-injected>`{{ 7 * 7 }}"
)
PAGES = ["index.html", "students/markup.html", "staff/markup.html", "students/crash.html", "staff/crash.html"]
SAMPLES = [
    "labyrinth/index.html",
    "labyrinth/students/recursive-search.html",
    "labyrinth/staff/correct.html",
    "cases.html",
]

WORST_CONTRAST = """
const channels = (colour) => colour.match(/[\\d.]+/g).map(Number);
const light = (colour) => channels(colour).slice(0, 3)
  .map((c) => (c /= 255) <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4)
  .reduce((sum, c, i) => sum + c * [0.2126, 0.7152, 0.0722][i], 0.05);
const behind = (element) => {
  const colour = getComputedStyle(element).backgroundColor;
  return (channels(colour)[3] ?? 1) === 1 ? colour : behind(element.parentElement);
};
const hasText = (element) => [...element.childNodes].some((node) => node.data?.trim());
const texts = [...document.querySelectorAll("body *:not(svg *, .column b)")]
  .filter((element) => hasText(element) && element.checkVisibility());
return Math.min(...texts.map((element) => {
  const ratio = light(getComputedStyle(element).color) / light(behind(element));
  return Math.max(ratio, 1 / ratio);
}));
"""
UNFOLD = "document.querySelectorAll('details').forEach(each => each.open = true)"


@pytest.fixture(scope="module")
def out(tmp_path_factory, runner):
    out = tmp_path_factory.mktemp("reports")
    notes = (Note("odd", MARKUP),)
    about = {"name": MARKUP, "identifiers": {"email": MARKUP}, "notes": notes, "stderr": MARKUP}
    code = f"# {MARKUP}\n{MARKUP}\n{'long' * 200}".encode()
    results = [
        graded("markup", prints(lambda text: MARKUP), code=code, **about),
        graded("crash", raises(MARKUP), code=code, name="long" * 50),
        graded(MARKUP, raises(MARKUP)),
    ]
    report(out, [graded(MARKUP)])
    report(out, [adjusted(each, (Adjustment(MARKUP, Fraction(1)),)) for each in results], notes=notes)

    labyrinth = load_assignment("labyrinth")
    samples = Path(__file__).parents[2] / "submissions/labyrinth"
    submissions = (read_submission(samples / name, labyrinth) for name in ("correct", "recursive-search"))
    report(out / "labyrinth", (grade_one(labyrinth, each, runner) for each in submissions), labyrinth)
    return out


@pytest.mark.parametrize("page", PAGES)
def test_a_students_markup_stays_text(browser, out, page):
    browser.open(out / page)
    browser.run(UNFOLD)
    assert browser.run("return [window.ran, document.querySelector('[data-injected]')]") == [None, None]
    assert MARKUP in browser.one("main").text


def test_the_policy_would_stop_markup_that_did_get_in(browser, out, tmp_path):
    for page in ("index.html", "students/markup.html"):
        text = (out / page).read_text(encoding="utf-8")
        (tmp_path / "page.html").write_text(text.replace("<main>", "<main>" + MARKUP), encoding="utf-8")
        browser.open(tmp_path / "page.html")
        assert browser.run("return window.ran") is None
        assert browser.one("img[data-injected]")
        if browser.is_chromium:
            assert any("Content Security Policy" in line for line in browser.console())


@pytest.mark.parametrize("page", PAGES + SAMPLES)
def test_it_asks_for_nothing_and_every_link_leads_somewhere(browser, out, page):
    browser.open(out / page)
    if browser.is_chromium:
        assert [url for url in browser.requests() if not url.startswith("data:")] == [(out / page).as_uri()]
    ids = browser.run("return [...document.querySelectorAll('[id]')].map(each => each.id)")
    assert len(ids) == len(set(ids))
    for link in browser.run("return [...document.links].filter(a => !a.download).map(a => a.href)"):
        address, fragment = urldefrag(link)
        target = out / url2pathname(urlparse(address).path)
        assert address.startswith(out.as_uri()) and target.is_file()
        assert not fragment or f'id="{fragment}"' in target.read_text(encoding="utf-8")


@pytest.mark.parametrize("page", PAGES + SAMPLES)
def test_it_fits_a_phone(browser, out, page):
    browser.open(out / page, width=340)
    browser.run(UNFOLD)
    assert (
        browser.run("const root = document.documentElement; return root.scrollWidth - root.clientWidth") == 0
    )


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize("page", PAGES[:2] + SAMPLES)
def test_all_text_has_enough_contrast(browser, out, page, scheme):
    browser.open(out / page, scheme=scheme)
    browser.run(UNFOLD)
    assert browser.run(WORST_CONTRAST) >= 4.5


def test_dark_mode_is_dark_but_not_on_paper(browser, out):
    def red(media):
        browser.open(out / SAMPLES[1], scheme="dark", media=media)
        return browser.run("return +getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0]")

    assert red("screen") < 50 and red("print") == 255


def test_a_traceback_leads_to_its_line(browser, out):
    browser.open(out / "students/crash.html")
    browser.one(".problem .annotations a").click()
    (line,) = browser.texts(".source :target")
    assert line.startswith(MARKUP + "This raised ValueError")  # the code, and then its annotation


def test_a_link_unfolds_the_case_that_it_names(browser, out):
    browser.open(out / "students/crash.html")
    assert browser.texts("#cases .run") == []
    browser.one(".seen-in a").click()
    assert browser.texts("#cases .run") == ["shout(text)"]


def test_the_keyboard_alone_unfolds_a_case(browser, out):
    browser.open(out / "students/crash.html")
    for _ in range(30):
        ActionChains(browser.driver).send_keys(Keys.TAB).perform()
        if browser.run("return document.activeElement.matches('.case > summary')"):
            break
    ActionChains(browser.driver).send_keys(Keys.ENTER).perform()
    assert browser.texts("#cases .run") == ["shout(text)"]


def test_a_full_size_picture_can_be_enlarged_on_a_phone(browser, runner, tmp_path):
    labyrinth = load_assignment("labyrinth")
    full_size = labyrinth.with_cases(case for case in labyrinth.cases if case.id == "example-6")
    source = labyrinth.reference.read_text().replace("wall_ends, wall_ends)", "wall_ends, wall_ends)[1:]")
    (tmp_path / "labyrinth.py").write_text(source)
    result = grade_one(full_size, read_submission(tmp_path / "labyrinth.py", labyrinth), runner)
    report(tmp_path / "out", [result], full_size)
    browser.open(next((tmp_path / "out/students").glob("*.html")), width=340, scripts=False)
    picture = browser.one(".picture > svg")
    assert picture.rect["width"] < 340
    browser.one(".enlarge").click()
    assert picture.rect["width"] > 600
    assert browser.one("body").rect["width"] <= 340
