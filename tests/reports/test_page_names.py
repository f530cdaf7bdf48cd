import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reports.shouting import contents, graded, report

from grader.reports.page_names import folded, page_name, tagged_name


@pytest.mark.parametrize(
    "student", ["z5001", "007", "Accénted Näme", "学生", "a.b@example.org", "O'Name, A (2)"]
)
def test_an_ordinary_id_is_its_own_name(student):
    assert page_name(student) == student + ".html"


@pytest.mark.parametrize(
    "student",
    [
        "",
        "..",
        "../up",
        "a\\b",
        "/abs",
        "C:",
        ".dot",
        "-rf",
        "CON",
        "nul.x",
        "a\nb",
        "\u202eb",
        "\udcff",
        "é" * 300,
    ],
)
def test_any_other_id_gets_a_safe_name(tmp_path, student):
    name = page_name(student)
    assert name != student + ".html"
    assert name.isprintable() and name[0] not in ".- " and not set(name) & set('<>:"/\\|?*')
    assert name.split(".")[0].upper() not in ("CON", "NUL") and len(name.encode()) < 200
    report(tmp_path, [graded(student)])
    pages = {f"students/{name}", f"staff/{name}"}
    assert set(contents(tmp_path)) == pages | {"index.html", "cases.html", "grades.csv", "results.json"}


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.sets(st.text("aA/_. é", max_size=4), min_size=2, max_size=10))
def test_different_ids_have_different_names(ids):
    assert len({page_name(each) for each in ids}) == len(ids)
    assert len({folded(tagged_name(each)) for each in ids}) == len(ids)


def test_an_id_cannot_take_the_tagged_name_of_another():
    taken = page_name("a/b")
    for lookalike in (taken.removesuffix(".html"), taken.removesuffix(".html").upper()):
        assert folded(page_name(lookalike)) != folded(taken)


@pytest.mark.parametrize("ids", [("same-name", "Same-Name", "SAME-NAME"), ("caf\xe9", "cafe\u0301")])
def test_ids_that_a_disk_may_confuse_get_pages_of_their_own_in_any_order(tmp_path, ids):
    report(tmp_path / "one", map(graded, ids))
    report(tmp_path / "two", map(graded, reversed(ids)))
    assert contents(tmp_path / "one") == contents(tmp_path / "two")
    assert {path.name for path in (tmp_path / "one/students").iterdir()} == set(map(tagged_name, ids))
    for student in ids:
        page = (tmp_path / "one/students" / tagged_name(student)).read_text(encoding="utf-8")
        assert f"<h1>{student}</h1>" in page
