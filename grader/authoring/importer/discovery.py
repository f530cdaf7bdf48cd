"""What kind of tests a path holds, and in which files. Nothing is run here."""

import ast
import json
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from fnmatch import fnmatch
from pathlib import Path

from grader.assignment.python_code import imports, parse
from grader.authoring.importer.draft import Remark
from grader.authoring.importer.pairs import inputs_in
from grader.model.errors import GraderError

PAIRS = "pairs"  # in place of a runner
MAX_FILES = 20_000
TEST_FOLDERS = ("test", "tests")
_TEST_FILES = ("test*.py", "*_test.py", "*_tests.py")
_TEXTS = (".py", ".txt", ".rst", ".md", ".doctest")
_PYTEST_SECTIONS = {
    "pytest.toml": rb"",
    "pytest.ini": rb"",
    ".pytest.ini": rb"",
    "pyproject.toml": rb"\[tool\.pytest",
    "tox.ini": rb"\[pytest\]",
    "setup.cfg": rb"\[tool:pytest\]",
}


@dataclass
class Found:
    runner: str
    root: Path  # where the runner would be started
    tests: list[Path]
    left_out: list[Remark] = field(default_factory=list)
    modules: list[str] = field(default_factory=list)  # the students', if okpy's configuration names them
    scored: list[str] | None = None  # the names of the tests that okpy counts, unless it counts all
    docstrings: list[str] | None = None  # the names of those that okpy runs, unless it runs all


def find_tests(path: Path, runner: str | None = None) -> Found:
    if not path.exists():
        raise GraderError(f"{path} does not exist.")
    path = path.resolve()
    files = list(files_in(path)) if path.is_dir() else [path]
    sources = [each for each in files if each.suffix == ".py"]
    top = path if path.is_dir() else path.parent
    patterns = _python_files(top) if path.is_dir() else ["*"]
    named = [each for each in sources if any(fnmatch(each.name, pattern) for pattern in patterns)]
    ok_files = [each for each in sources if is_ok_file(each)]
    tests = [each for each in named if each not in ok_files and _holds_tests(each)]
    near = (each for each in files if each.parent == top or each.parent.name in TEST_FOLDERS)
    examples = [each for each in near if each.suffix in _TEXTS and b">>> " in each.read_bytes()]
    examples = [each for each in examples if each not in ok_files]
    pairs = inputs_in(path) if path.is_dir() else []
    configs = [each for each in files if each.suffix == ".ok" and each.parent == top]
    if configs and runner in (None, "okpy"):
        return _from_ok_config(configs[0])
    if tests and runner in (None, "pytest", "unittest"):
        root = _root(path, tests)
        found = Found(runner or ("pytest" if _needs_pytest(root, tests) else "unittest"), root, tests)
    elif ok_files and runner in (None, "okpy", "otter"):
        sets_up = any(re.search(rb"""setup["']:\s*r?["']+\s*>>>""", each.read_bytes()) for each in ok_files)
        found = Found(runner or ("okpy" if sets_up else "otter"), _root(path, ok_files), ok_files)
        ok_files = []
    elif pairs and runner is None:
        found, pairs = Found(PAIRS, path, []), []
    elif examples and runner in (None, "doctest"):
        found, examples = Found("doctest", _root(path, examples), examples), []
    elif runner:
        raise GraderError(f"{path} holds no tests that {runner} runs.")
    else:
        raise GraderError(
            f"{path} holds no test_*.py or *_test.py, no OK files, no .in files and no doctests."
        )
    for others, kind in ((pairs[:1], ".in files"), (examples, "doctests"), (ok_files, "OK tests")):
        text = f"its {kind}, since a library is made from one kind of test"
        found.left_out += [Remark(each.relative_to(top).as_posix(), text) for each in others]
    return found


def files_in(folder: Path) -> Iterator[Path]:
    """In order, without what editors, Python and version control leave there."""
    count = 0
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(
            name
            for name in folders
            if not name.startswith((".", "__"))
            and name not in ("node_modules", "site-packages")
            and not os.path.exists(os.path.join(parent, name, "pyvenv.cfg"))
        )
        count += len(names)
        if count > MAX_FILES:
            raise GraderError(f"{folder} holds more than {MAX_FILES:,} files. Name the folder of the tests.")
        paths = (Path(parent, name) for name in sorted(names) if name[0] != "." or name in _PYTEST_SECTIONS)
        yield from filter(Path.is_file, paths)


def pytest_configs(folder: Path) -> list[Path]:
    paths = ((folder / name, section) for name, section in _PYTEST_SECTIONS.items())
    return [path for path, section in paths if path.is_file() and re.search(section, path.read_bytes())][:1]


def _python_files(folder: Path) -> list[str]:
    """The names of test files, which pytest's configuration can change."""
    for config in pytest_configs(folder):
        if stated := re.search(r"^python_files\s*[=:](.*(\n[ \t].*)*)", config.read_text("utf-8"), re.M):
            return re.findall(r"[\w*?.-]+\.py", stated[1])
    return list(_TEST_FILES)


def is_ok_file(path: Path) -> bool:
    content = path.read_bytes()
    return bool(
        re.search(rb"^(\xef\xbb\xbf)?test\s*=", content, re.M) and re.search(rb"""["']suites["']""", content)
    )


def _holds_tests(path: Path) -> bool:
    for node in ast.walk(parse(path, path.read_bytes())):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            if node.name.startswith("test") or node.name == "load_tests":
                return True
        elif isinstance(node, ast.ClassDef) and "Test" in " ".join(
            [node.name, *map(ast.unparse, node.bases)]
        ):
            return True
    return False


def _needs_pytest(root: Path, tests: list[Path]) -> bool:
    """Whether unittest would miss a test, or anything that pytest gives it."""
    folders = {folder for test in tests for folder in test.parents if folder.is_relative_to(root)}
    if any((folder / "conftest.py").exists() or pytest_configs(folder) for folder in folders):
        return True
    names, plain_classes, bases = set[str](), set[str](), set[str]()
    for path in tests:
        content = path.read_bytes()
        names |= {name.partition(".")[0] for name in imports(path, content)}
        for node in parse(path, content).body:
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) and node.name.startswith("test"):
                return True
            if isinstance(node, ast.ClassDef):
                bases |= set(map(ast.unparse, node.bases))
                if node.name.startswith("Test") and set(map(ast.unparse, node.bases)) <= {"object"}:
                    plain_classes.add(node.name)
    return "pytest" in names or "unittest" not in names or bool(plain_classes - bases)


def _root(path: Path, tests: list[Path]) -> Path:
    root = path
    if not path.is_dir() or not (any(path.glob("*.py")) or (path / "src").is_dir() or pytest_configs(path)):
        root = Path(os.path.commonpath([test.parent for test in tests]))
    elif not any(path.glob("*.py")) and all(test.is_relative_to(path / "src") for test in tests):
        root = path / "src"
    while root.name in TEST_FOLDERS or (root / "__init__.py").exists():
        root = root.parent
    return root


def _from_ok_config(config: Path) -> Found:
    try:
        settings = json.loads(config.read_bytes())
        patterns, sources = dict(settings["tests"]), list(settings["src"])
    except (ValueError, KeyError, TypeError):
        raise GraderError(f"{config} is not okpy's configuration: JSON with 'src' and 'tests'.") from None
    found = Found("okpy", config.parent, [], scored=settings.get("default_tests") or None)
    found.modules = [name.removesuffix(".py") for name in sources if name.endswith(".py")]
    if not found.modules:
        raise GraderError(f"{config} names no Python file for students to hand in.")
    named = [pattern.partition(":")[2] for pattern, kind in patterns.items() if kind == "doctest"]
    found.docstrings = named if all(named) else None
    for pattern, kind in patterns.items():
        for path in sorted(config.parent.glob(pattern.partition(":")[0])):
            if kind == "doctest" or (kind == "ok_test" and is_ok_file(path)):
                found.tests += [] if path in found.tests else [path]
            elif path.name != "__init__.py":
                found.left_out.append(Remark(path.name, f"it holds no Python tests, but is of type {kind}"))
    return found
