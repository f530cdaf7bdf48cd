"""Each kind of slip is found by running, and fixed to full marks."""

import re
from dataclasses import replace

import pytest
from tiny import assignment, case, step

from tests.feedback.repairs.slips import BASKET, RIGHT, repair_of, slipped, text_of

SHOW = 'print(f"The basket holds {self.apples} ripe red apples.")'
RAISE = 'raise BasketError("Too few apples.")'
KEEP = "self.apples = apples\n"

# The repair gives the right program back, byte for byte.
UNDONE = {
    "debugging print": (KEEP, KEEP + "        print('apples', apples)\n"),
    "output that varies": (
        "def show(self):\n",
        "def show(self):\n        print(self, __import__('time').time())\n",
    ),
    "class in the message": ("Too few", "BasketError: Too few"),
    "banner": ("def show(self):\n", "def show(self):\n        print('=' * 20)\n        print('MY BASKET')\n"),
    "constructor shows": (KEEP, KEEP + "        self.show()\n"),
    "spaces at the ends": ('all."', 'all. "', 'red apples."', 'red apples. "'),
    "two spaces": ('"Pairs:"', '"Pairs: "'),
    "no full stop": ("few apples.", "few apples"),
    "case and spelling": ("Pairs:", "pairs:", "ripe", "rpie"),
    "a word left out": ("ripe red", "red"),
    "blank line": ('all."', 'all.\\n"', 'red apples."', 'red apples.\\n"'),
    "method as called": ("self.pairs()", "self.pair()"),
    "method as defined": ("def show", "def Show"),
    "attribute": ("self.apples // 2", "self.aples // 2"),
    "class": ("class Basket:", "class Baskett:"),
    "exception class": ("BasketError", "BasketEror"),
    "constructor": ("__init__", "__int__"),
    "variable": ("if apples < 0", "if apple < 0"),
    "square brackets": ('print("Pairs:", self.pairs())', 'print["Pairs:", self.pairs()]'),
    "no self before it": ("self.pairs())", "pairs())"),
    "no self parameter": ("def pairs(self)", "def pairs()"),
    "no return": ("return self.apples // 2", "self.apples // 2"),
    "printed for returned": (
        "return 0\n",
        "return 0\n",
        "return self.apples // 2",
        "print(self.apples // 2)",
    ),
    "not raised": ("raise ", ""),
    "exception returned": ("raise ", "return "),
    "exception printed": (RAISE, 'print("Too few apples.")\n            sys.exit()'),
    "no exception": ("BasketError(Exception)", "BasketError"),
    "comparison": (KEEP, "self.apples == apples\n"),
    "missing package": ("import sys\n", "import sys\nimport no_such_package.plots as plots\n"),
    "one of two imports": ("import sys\n", "import sys, no_such_package\n"),
    "imports itself": ("import sys\n", "import sys\nfrom task import Basket\n"),
    "colons": ("def show(self):", "def show(self)", "else:", "else"),
    "bracket": ("self.pairs())", "self.pairs()"),
    "quote": ('at all.")', "at all.)"),
    "assignment in a test": ("apples == 0", "apples = 0"),
    "python 2": ('print("Pairs:", self.pairs())', 'print "Pairs:", self.pairs()'),
    "tabs": ("        return self", "\treturn self"),
    "indentation": ("        return self", "         return self"),
    "curly quotes": ('"Pairs:"', "\u201cPairs:\u201d"),
    "one behind another": ("else:", "else", "self.pairs()", "self.pair()", "Pairs:", "Pairs :"),
}


@pytest.mark.parametrize("name", UNDONE)
def test_a_slip_is_undone(runner, name):
    repair = repair_of(runner, slipped(*UNDONE[name]))
    assert (text_of(repair), repair.score) == (RIGHT, 7)


@pytest.mark.parametrize(
    "wrong",
    [
        'print("The basket holds " + str(self.apples) + " ripe red apples")',
        'print("The basket holds {} ripe red apples".format(self.apples))',
        'print("The basket holds %d ripe red apples" % self.apples)',
        'print("The basket holds", self.apples, "ripe red "\n                  \'apples\')',
        'print("The basket holds", self.apples, "ripe red", "apple" + "s")',
    ],
)
def test_a_literal_is_found_however_the_line_is_built(runner, wrong):
    repair = repair_of(runner, slipped(SHOW, wrong))
    assert repair.score == 7
    assert [edit.text for edit in repair.edits] == ['Add the missing "." at the end of the text.']


def test_a_word_is_added_beside_the_space_that_print_makes(runner):
    wrong = 'print("The basket holds", self.apples, "red apples.")'
    assert text_of(repair_of(runner, slipped(SHOW, wrong))) == slipped(SHOW, wrong.replace("red", "ripe red"))


def test_the_same_slip_on_many_lines_is_one_edit(runner):
    (edit,) = repair_of(runner, slipped(*UNDONE["spaces at the ends"])).edits
    assert (edit.kind, edit.place) == ("wording", "task.py, lines 21 and 23")


def test_a_space_is_also_removed_where_no_public_case_shows_it(runner):
    task = BASKET.with_cases(replace(each, hidden=each.id == "holds-0") for each in BASKET.cases)
    assert text_of(repair_of(runner, slipped(*UNDONE["spaces at the ends"]), task)) == RIGHT


def test_a_demo_is_guarded_and_what_the_program_needs_is_not(runner):
    demo = 'n = int(input("How many?"))\nBasket(n).show()\nprint("""done\n""")\n'
    source = slipped("// 2", "// TWO") + "TWO = 2\n" + demo
    repair = repair_of(runner, source)
    guarded = '    n = int(input("How many?"))\n    Basket(n).show()\n    print("""done\n""")\n'
    assert text_of(repair).endswith('TWO = 2\nif __name__ == "__main__":\n' + guarded)
    assert repair.score == 7


def test_an_exception_that_is_turned_into_an_exit_is_let_through(runner):
    caught = f"try:\n                {RAISE}\n            except BasketError as error:\n"
    repair = repair_of(
        runner, slipped(RAISE, caught + "                print(error)\n                sys.exit()")
    )
    assert text_of(repair) == slipped(RAISE, caught + "                raise")


@pytest.mark.parametrize("slip", ["conter += 1\n    return counter", "pass\n    return co + 1"])
def test_a_variable_with_two_names(runner, slip):
    task = assignment(*(case(step(f"solve({n})", returns=str(n + 1)), name=f"n{n}") for n in (1, 2)))
    source = f"def solve(counter):\n    {slip}\n"
    assert text_of(repair_of(runner, source, task)) == re.sub(r"\bco(nter)?\b", "counter", source)


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        (
            "def solve(n):\n sum = 1\n return sum([n, sum])\n",
            "def solve(n):\n my_sum = 1\n return sum([n, my_sum])\n",
        ),
        (
            "def solve(n):\n max = max(n, 0)\n return max + 1\n",
            "def solve(n):\n my_max = max(n, 0)\n return my_max + 1\n",
        ),
        (
            "abs = 1\ndef solve(n):\n return abs(n) + abs\n",
            "my_abs = 1\ndef solve(n):\n return abs(n) + my_abs\n",
        ),
        (
            "def solve(n):\n\tk = 1\n\tfor _ in range(n):\n\t\tk += 1",
            "def solve(n):\n\tk = 1\n\tfor _ in range(n):\n\t\tk += 1\n\treturn k\n",
        ),
        ("def solve(n):\n a = b = 1\n a += n\n b += n\n", None),
    ],
)
def test_a_variable_that_hides_a_function_or_is_not_returned(runner, wrong, right):
    task = assignment(*(case(step(f"solve({n})", returns=str(n + 1)), name=f"n{n}") for n in (1, 2)))
    repair = repair_of(runner, wrong, task)
    assert (repair and text_of(repair)) == right


def test_a_message_that_is_put_in_quotes(runner):
    method = "    def __str__(self):\n        return repr(self.args[0])\n"
    repair = repair_of(runner, slipped("    pass\n", method))
    assert text_of(repair) == slipped("    pass\n", method.replace("repr", "str"))


def test_a_forgotten_import_is_added(runner):
    repair = repair_of(runner, slipped("self.apples // 2", "math.floor(self.apples / 2)"))
    assert text_of(repair).startswith("import math\nimport sys\n")


def test_returning_for_printing(runner):
    task = assignment(*(case(step(f"solve({n})", prints=f"{2 * n}\n"), name=f"n{n}") for n in (1, 2)))
    repair = repair_of(runner, "def solve(n):\n    return 2 * n\n", task)
    assert text_of(repair) == "def solve(n):\n    print(2 * n)\n"


def test_a_slip_in_another_module(runner):
    repair = repair_of(runner, "from basket import *\n", basket=slipped("Pairs:", "pairs:"))
    assert text_of(repair, "basket.py") == RIGHT
    assert repair.diff.startswith("--- a/basket.py\n+++ b/basket.py\n")


def test_a_slip_that_makes_a_case_loop(runner):
    source = "def solve(n):\n    while n:\n        n == n - 1\n    return n\n"
    cases = (case(step(f"solve({n})", returns="0"), name=f"n{n}") for n in (1, 2, 3))
    repair = repair_of(runner, source, assignment(*cases, limits={"seconds": 1}))
    assert (text_of(repair), repair.score) == (source.replace("==", "="), 1)


def test_a_library_with_no_public_case_still_has_its_import_repaired(runner):
    hidden = BASKET.with_cases(each for each in BASKET.cases if each.hidden)
    assert text_of(repair_of(runner, slipped("else:", "else"), hidden)) == RIGHT
