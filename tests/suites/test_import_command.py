"""What `grader import` finds, keeps and says."""

import json

import pytest

import grader

NEEDS_A_REPORT = "class Tests(unittest.TestCase):\n def test_it(self): assert open('report.md').read()"
TESTS = "from shop import total\ndef test_it():\n    assert total([1]) == 1\n"
RIGHT = "def total(prices): return sum(prices)"


def test_pairs_of_files_however_they_were_saved(imported):
    files = {"10.in": b"\xef\xbb\xbf5\r\n", "10.out": b"10 \r\n\r\n", "2.in": "1", "2.out": "2", "3.in": "0"}
    files |= {"secret/1.in": "9" * 2000, "secret/1.ans": "1" + "9" * 1999 + "8", "4.out": ""}
    library = imported(files, "", "--module", "twice.py")
    assert list(library.cases) == ["2", "10", "secret-1"] and library.hidden == ["secret-1"]
    assert "there is no 3.out" in library.said and "there is no 4.in" in library.said
    assert library.grade("print(2 * int(input()))").passed
    assert library.grade("print(2)").score == 1


def test_nobodys_file_is_overwritten(imported, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "cases.yaml").write_text("mine")
    library = imported({"test_shop.py": TESTS}, anew=False)
    assert library.status == 2 and "already exists" in library.said
    assert [each.read_text() for each in library.folder.iterdir()] == ["mine"]


def test_a_stub_is_no_reference_and_a_failing_reference_is_named(imported):
    library = imported({"test_shop.py": TESTS, "shop.py": "def total(prices): pass"})
    assert library.status == 0 and not (library.folder / "reference.py").exists()
    library = imported({}, "", "--reference", "shop.py")
    assert library.status == 1 and "fails 1 case" in library.said and "it: AssertionError" in library.said


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("def test_it(:", "test_it.py:1: this is not valid Python"),
        ("import one, two\ndef test_it(): assert one.f()", "--module"),
        ("import it, not_installed\ndef test_it(): assert it.f()", "needs not_installed"),
        ("import it, pytest\ndef test_it(): pytest.importorskip('absent')", "needs absent"),
        ("import it\nCASES = [mispelt]\ndef test_it(): pass", "test_it.py: NameError"),
        ("import it\ndef test_it(absent): pass", "the fixture 'absent' is not defined"),
        ("import it, pytest\n@pytest.mark.grader(mark=2)\ndef test_it(): pass", "not `mark`"),
        ("import it, pytest\n@pytest.mark.grader(marks=-1)\ndef test_it(): pass", "not below 0"),
        ("import it, pytest\n@pytest.mark.skip\ndef test_it(): pass", "it is skipped"),
        ("x = 1", "holds no test"),
    ],
)
def test_bad_input_names_its_cause_and_writes_nothing(imported, text, cause):
    library = imported({"test_it.py": text}, "test_it.py")
    assert library.status == 2 and cause in library.said and not library.folder.exists()


def test_the_suite_is_held_unchanged_and_no_solution_comes_with_it(imported):
    files = {
        "tests/test_shop.py": b"\xef\xbb\xbfimport helper\r\n" + TESTS.replace("\n", "\r\n").encode(),
        "tests/helper.py": b"import deeper\nPRICES = open('prices.csv').read()",
        "tests/deeper.py": b"",
        "tests/expected/1.txt": b"\xff\0",
        "conftest.py": b"# caf\xc3\xa9\n",
        "prices.csv": b"1",
    }
    others = {"shop.py": RIGHT, "solution/shop.py": RIGHT, "marking_notes.txt": "", "scratch.py": RIGHT}
    library = imported(files | others)
    assert library.assignment.suite.files == files
    assert "passes every case" in library.said and "tests/helper.py" in library.said


@pytest.mark.parametrize(
    "files",
    [
        {"test/test_it.py": TESTS.replace("from shop", "from src.shop")},
        {"test/test_it.py": "from src import shop\ndef test_it(): assert shop.total([1]) == 1"},
        {"tests/test_it.py": TESTS, "src/shop.py": "", "pytest.ini": "[pytest]\npythonpath = src"},
        {
            "tests/check_it.py": TESTS,
            "pyproject.toml": '[tool.pytest.ini_options]\npython_files = "check_*.py"',
        },
        {
            "test_it.py": "import os, runpy\n"
            "def test_it(): assert runpy.run_path(os.path.abspath('shop.py'))['total']([1]) == 1"
        },
    ],
)
def test_the_students_file_goes_where_the_tests_look_for_it(imported, files):
    library = imported(files)
    assert library.assignment.file == "shop.py"
    assert library.grade(RIGHT).passed
    (failed,) = library.grade("\ndef total(prices):\n    return 1 / 0").cases
    assert [(at.file, at.line) for at in failed.steps[0].outcome.raised.frames] == [("shop.py", 2)]


def test_students_can_write_several_modules(imported):
    tests = {"test_shop.py": TESTS, "test_tax.py": "import tax\ndef test_rate(): assert tax.RATE == 10"}
    library = imported(tests | {"shop.py": RIGHT, "tax.py": "RATE = 10"})
    assert "hand in shop.py, tax.py" in library.said and "passes every case" in library.said
    assert library.verdicts(RIGHT, {"tax.py": "RATE = 10"}) == {"it": "passed", "rate": "passed"}
    assert library.verdicts(RIGHT) == {"it": "passed", "rate": "failed"}


def test_grade_takes_the_library_as_it_stands_and_a_regrade_runs_nothing(imported, command, tmp_path):
    library = imported({"test_shop.py": TESTS + "def test_two(): assert total([1, 2]) == 3"})
    for student, source in {"right": RIGHT, "first": "def total(prices): return prices[0]"}.items():
        (tmp_path / "class" / student).mkdir(parents=True)
        (tmp_path / "class" / student / "shop.py").write_text(source)

    def marks():
        arguments = (tmp_path / "class", "--assignment", library.folder, "--out", tmp_path / "reports")
        assert command("grade", *arguments, "--no-repairs", "--jobs", "1").returncode == 0
        results = json.loads((tmp_path / "reports" / "results.json").read_bytes())
        return {each["id"]: each["score"] for each in results["submissions"]}

    assert marks() == {"right": 2, "first": 1}
    stored = (tmp_path / "reports" / "observations.sqlite").stat().st_size
    library.edit("assignment.yaml", "shop: 2", "shop: 10")
    assert marks() == {"right": 10, "first": 5}
    assert (tmp_path / "reports" / "observations.sqlite").stat().st_size == stored
    library.edit("suite/test_shop.py", "== 3", "== 1")
    assert marks() == {"right": 5, "first": 10}


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("cases.yaml", "test_shop.py::", "test_shops.py::", "has no file test_shops.py"),
        ("cases.yaml", "test_rows[2]", "test_rows[1]", "already names the test"),
        ("cases.yaml", "id: rows-2", "id: rows-2\n    hidden: true", "rows of one test"),
        ("cases.yaml", "id: rows-2", "id: rows-2\n    stdin: text", "takes no"),
        ("cases.yaml", "marks: shop", "prints: text", "cannot stand beside 'passes'"),
        ("assignment.yaml", "rubric:", "all_or_nothing: shops\nrubric:", "not in the rubric"),
        ("assignment.yaml", "folder: suite", "folder: suite\n  student_folder: ..", "a folder inside"),
        ("suite/test_shop.py", "(n):", "(n)", "test_shop.py:3: this is not valid Python"),
    ],
)
def test_a_mistake_in_the_library_is_named(imported, command, name, old, new, cause):
    tests = "import pytest, shop\n@pytest.mark.parametrize('n', [1, 2])\ndef test_rows(n): pass"
    library = imported({"test_shop.py": tests})
    library.edit(name, old, new)
    assert cause in command("verify", library.folder).stderr


def test_a_file_that_only_the_tests_name_is_taken_from_the_student(imported, tmp_path):
    library = imported({"test_shop.py": "import shop, unittest\n" + NEEDS_A_REPORT})
    for name in ("shop.py", "report.md"):
        (tmp_path / name).write_text("done = 1")
    assert grader.check(tmp_path / "shop.py", library.folder, jobs=1).passed
