import ast

import pytest

from grader.authoring.audit.mutants import mutants_of


def changes(source):
    return {"\n".join(mutant.after).strip() for mutant in mutants_of(source.encode())}


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("f(a < 3)", {"f(a <= 3)", "f(a < 4)", "f(a < 2)", "f(None)", "pass"}),
        ("x = a ** 0", {"x = a ** (-1)"}),
        ("x = a == b", {"x = a != b", "x = a <= b", "x = a >= b"}),
        ("x = (a or b) * c", {"x = (a) * c", "x = (b) * c", "x = (a and b) * c"}),
        ("x = a in '13'", {"x = a in '1'", "x = a in '3'", "x = a not in '13'"}),
        ("x = 'No such row.'", {"x = 'No such row'", "x = 'no such row.'"}),
        ("x = all([a, b])", {"x = any([a, b])", "x = all([b])"}),
        ("if(a):\n    pass", {"if(True):", "if(False):"}),
    ],
)
def test_typical_slips_are_made(source, expected):
    assert changes(source) >= expected


def test_docstrings_and_annotations_are_left_alone():
    assert changes('def f(a: tuple[int, int]) -> "list[1]":\n    "One line."\n') == set()


def test_each_mutant_compiles_and_is_a_different_program():
    source = b"def f(a):\n    b = 1\n    def g():\n        nonlocal b\n        return not(a) and'x' or'x'\n"
    programs = [mutant.source for mutant in mutants_of(source)]
    assert all(compile(program, "mutant", "exec") for program in programs)
    assert len({ast.dump(ast.parse(each)) for each in [source, *programs]}) == len(programs) + 1 > 5


def test_a_mutant_knows_its_lines_and_keeps_the_encoding():
    source = "# coding: latin-1\r\na = b  # é\r\nc = True\r\nd = e\r\n".encode("latin-1")
    (mutant,) = (each for each in mutants_of(source) if each.after == ("c = False",))
    assert (mutant.line, mutant.before) == (3, ("c = True",))
    assert mutant.source == source.replace(b"True", b"False")
