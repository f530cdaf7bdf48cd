"""What kind of tests a path holds."""

import ast
from pathlib import Path

from grader.errors import GraderError
from grader.importing import source
from grader.importing.doctests import from_doctests
from grader.importing.draft import Draft, Remark
from grader.importing.pairs import from_pairs, inputs_in
from grader.importing.unit_tests import from_tests

_TEXTS = (".py", ".txt", ".rst", ".md", ".doctest")


def draft_of(path: Path, module: str | None = None) -> Draft:
    if not path.exists():
        raise GraderError(f"{path} does not exist.")
    if path.is_file():
        tests, doctests = ([path], []) if _holds_tests(path) else ([], [path])
        pairs = []
    else:
        files = sorted(
            each for pattern in ("*", "test/*", "tests/*") for each in path.glob(pattern) if each.is_file()
        )
        files = [each for each in files if each.suffix in _TEXTS and not each.name.startswith(".")]
        tests = [each for each in files if "test" in each.stem.lower() and _holds_tests(each)]
        doctests = [each for each in files if each not in tests and b">>> " in each.read_bytes()]
        pairs = inputs_in(path)
    if tests:
        draft = from_tests(tests, module)
    elif pairs:
        draft, pairs = from_pairs(path, module), []
    elif doctests:
        draft, doctests = from_doctests(doctests, module), []
    else:
        raise GraderError(f"{path} holds no test_*.py or *_test.py, no .in files and no doctests.")
    doctests += [each for each in tests if b">>> " in each.read_bytes()]
    for others, kind in ((pairs[:1], ".in files"), (doctests, "doctests")):
        draft.left_out += [
            Remark(each, 1, kind, "a library is made from one kind of test") for each in others
        ]
    return draft


def _holds_tests(path: Path) -> bool:
    if path.suffix != ".py":
        return False
    tree = source.parse(path)
    if b">>> " in path.read_bytes() and "test" not in path.stem.lower():
        return False
    functions = (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef))
    asserts = any(isinstance(node, ast.Assert) for node in ast.walk(tree))
    return asserts or any(each.name.startswith("test") for each in functions)
