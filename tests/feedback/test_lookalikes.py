"""Which submissions count as identical but for comments, layout and names."""

import pytest
import tiny

from grader.feedback import lookalikes
from grader.feedback.lookalikes import LookAlikeFinder, outline, statements
from grader.model.submission import Submission

PROGRAM = """\
class Ledger:
    def __init__(self, rows):
        self.rows = [row.split(",") for row in rows if row]

    def total(self, name):
        amount = 0
        for row in self.rows:
            if row[0] == name and len(row) > 1:
                amount += int(row[1])
        return amount

def solve(rows, key):
    ledger = Ledger(rows)
    names = sorted({row[0] for row in ledger.rows}, key=key)
    for name in names:
        print(f"{name}: {ledger.total(name)}", end="#\\n")
    return max(map(len, names))
"""
SHORT = "def solve(n):\n    return sum(each for each in range(n) if each % 2)\n"


def work(student, source=PROGRAM, group="", **others):
    sources = {"task": source, **others}
    files = {f"{name}.py": text.encode() for name, text in sources.items()}
    return Submission(student, files, "task.py", group=group)


def found(*submissions, starter=""):
    finder = LookAlikeFinder(starter.encode())
    for each in submissions:
        finder.add(each)
    return [each.students for each in finder.found()]


DISGUISES = {
    "nothing": (),
    "comments": ("amount = 0", "amount = 0  # it's [0] = 'none'\n# more"),
    "docstrings": ("class Ledger:", '"""A."""\nclass Ledger:\n    r"""Sums.\nIt\'s "so"."""'),
    "variables": ("amount", "sum", "names", "people"),
    "one function's variable": (
        "for name in names", "for who in names", "{name}", "{who}", "total(name)", "total(who)",
    ),
    "a name that is also a keyword argument": ("rows, key)", "rows, by)", "key=key", "key=by"),
    "classes, methods and attributes": ("Ledger", "Book", "total", "count", ".rows", ".lines"),
    "tabs and line ends": ("    ", "\t", "\n", "\r\n\r\n"),
    "a byte order mark": ("class", "\ufeffclass"),
    "quotes": ('"', "'"),
    "a block on one line": ("> 1:\n               ", ">1:"),
    "a semicolon": ("Ledger(rows)\n   ", "Ledger(rows);"),
    "a backslash": (" and ", " \\\n and "),
    "needless brackets": ("Ledger:", "Ledger():", "for name in names", "for (name) in (names)"),
    "a string in two parts": ('"#', '"#" "'),
    "a formatter's brackets": ("if row[0]", "if (\nrow[0]", "> 1:", "> 1\n):", "key=key)", "\nkey=key,\n)"),
}  # fmt: skip
DIFFERENCES = {
    "an operator": ("> 1", "< 1"),
    "brackets that count": ("name and len(row)", "(name and len(row))"),
    "a number": ("amount = 0", "amount = 1"),
    "a string": ('","', '";"'),
    "text after a hash in a string": ("#\\n", "#!"),
    "a built-in": ("max(", "min("),
    "a string's method": (".split", ".partition"),
    "which variable": ("return amount", "return name"),
    "the block of a statement": ("        return amount", "            return amount"),
}


@pytest.mark.parametrize("changes", DISGUISES.values(), ids=DISGUISES)
def test_a_disguise_hides_nothing(changes):
    assert found(work("b", tiny.edited(PROGRAM, *changes)), work("a"), work("c", SHORT)) == [("a", "b")]


@pytest.mark.parametrize("changes", DIFFERENCES.values(), ids=DIFFERENCES)
def test_another_program_is_no_copy(changes):
    assert found(work("a"), work("b", tiny.edited(PROGRAM, *changes))) == []


def test_short_programs_coincide_by_themselves():
    assert found(work("a", SHORT), work("b", SHORT)) == []


def test_the_starter_does_not_count():
    little = PROGRAM + SHORT
    assert found(work("a"), work("b"), work("c", little), work("d", little), starter=PROGRAM) == []
    assert found(work("a", little), work("b", little), starter=SHORT) == [("a", "b")]


def test_a_group_may_share_its_work_but_not_with_another():
    red = [work("a", group="Red"), work("b", group="Red")]
    assert found(*red) == []
    assert found(*red, work("c", group="Blue")) == found(*red, work("c")) == [("a", "b", "c")]


def test_every_file_counts_whatever_its_name():
    first, second = work("a", "import util", util=PROGRAM), work("b", "import tools", tools="#\n" + PROGRAM)
    assert found(first, second, work("c", "import util", util=SHORT)) == [("a", "b")]


def test_a_file_that_others_hold_too_does_not_make_short_work_long():
    cohort = [work(name, source, given=PROGRAM) for name, source in (("a", SHORT), ("b", SHORT), ("c", "1"))]
    assert found(*cohort) == []


@pytest.mark.parametrize("ending", ["def (", "'open", '"""open\\', "\0", ")" * 9, " x\n\ty\n   z", ";", "if"])
def test_source_that_does_not_parse_is_compared_too(ending):
    assert found(work("a", PROGRAM + ending), work("b", "# mine\n" + PROGRAM + ending)) == [("a", "b")]


@pytest.mark.parametrize("piece", ["(", "'\\", '"""\\', "f'{", "-", "x=(", "a;"])
def test_long_and_deep_source_is_read_in_one_pass(piece):
    source = "x = " + piece * 30_000
    assert sum(map(len, statements(source))) <= len(source)
    assert sum(outline(source)) <= len(source)


def test_work_past_the_limit_is_not_compared():
    padded = PROGRAM + "#" * lookalikes.MAX_BYTES
    assert found(work("a", padded), work("b", padded), Submission("c"), Submission("d")) == []


def test_programs_that_are_plainly_unlike_are_never_read_closely(monkeypatch):
    read = []
    monkeypatch.setattr(lookalikes, "statements", lambda source: read.append(source) or statements(source))
    found(*(work(f"s{n}", PROGRAM + "x = 1\n" * n) for n in range(200)), work("copy"))
    assert len(read) <= 2 + lookalikes.SAMPLE  # with the starter, and the program that two students share


def test_a_scratch_file_hides_nothing():
    assert found(work("a"), work("b", scratch="print(1)"), work("c", SHORT)) == [("a", "b")]


def test_what_much_of_a_class_has_is_no_sign_of_copying():
    others = [work(f"o{n}", f"x = {n}") for n in range(20)]
    assert found(*(work(f"s{n}") for n in range(3)), *others) == [("s0", "s1", "s2")]
    assert found(*(work(f"s{n}") for n in range(12)), *others) == []
    variants = [work(f"v{n}", PROGRAM + f"x = {n}\n") for n in range(10)]
    assert found(work("a"), work("b"), *variants, *others) == []
