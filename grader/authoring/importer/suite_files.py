"""Which module the students write, and which files belong to the suite.

Only what the tests reach is taken. A course's folder also holds solutions, and the kit carries the suite.
"""

import ast
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from importlib.util import find_spec
from pathlib import Path

from grader.assignment.python_code import imports, parse
from grader.authoring.importer.discovery import TEST_FOLDERS, Found, files_in, is_ok_file, pytest_configs
from grader.model.errors import GraderError
from grader.runner.worker.case.suites.doctests import DOCSTRINGS

# Nobody hands these in, whether or not they are installed.
_PACKAGES = set("pytest mock gradescope_utils parameterized timeout_decorator hypothesis freezegun".split())
_PACKAGES |= set("numpy pandas scipy matplotlib sklearn nose otter tmc requests".split())
_SUPPORT = re.compile(r"(^|_)(conftest|tests?|testing|helpers?|utils?|fixtures?|common|support|data)(_|$)")


@dataclass(frozen=True)
class Layout:
    module: str
    student_modules: list[str]  # any others that students write
    student_folder: str
    files: dict[str, bytes]  # by POSIX path from the top of the suite
    test_files: list[str]
    beside: Path | None  # the staff's own copy of the module: a solution or a stub


def lay_out(found: Found, modules: Sequence[str], reference: Path | None) -> Layout:
    """`modules` are those that the author named, if any, each with any packages that it is in."""
    root, everything = found.root, list(files_in(found.root))
    names = [*modules] or found.modules or _infer_modules(found, everything, reference)
    stems = [name.rpartition(".")[2] for name in names]
    folder = _student_folder(found, names[0])
    theirs = [root / folder / f"{stem}.py" for stem in stems]
    beside = theirs[0] if theirs[0].is_file() else None
    docstrings = [path for path in found.tests if path.stem in stems and not is_ok_file(path)]
    if found.runner in ("pytest", "unittest") and docstrings:
        raise GraderError(f"{docstrings[0]} holds the tests, so it cannot be the file that students hand in.")
    tests = [path for path in found.tests if path not in docstrings]

    def is_a_solution(path: Path) -> bool:
        within = path.relative_to(root).with_suffix("").parts
        return path == reference or (
            path not in tests and not set(stems).isdisjoint(within) and _is_code(path)
        )

    # What the staff's own copy imports from beside the tests is given to students, as dice.py might be.
    users = [path for path in (*theirs, reference) if path and path.is_file()]
    code = _reached(found, [*tests, *_conftests(root, tests), *users], {root / folder}, is_a_solution)
    data = _data(found, code, [path for path in everything if not _is_code(path)])
    if found.runner == "pytest":
        data += pytest_configs(root) or pytest_configs(found.tests[0].parent)
    kept = [path for path in (*code, *data) if path not in users]
    files = {path.relative_to(root).as_posix(): path.read_bytes() for path in sorted(kept)}
    examples = {name: text for path in docstrings for name, text in _docstrings(path)}
    test_files = [*examples, *(path.relative_to(root).as_posix() for path in tests)]
    return Layout(stems[0], stems[1:], folder, files | examples, test_files, beside)


def _is_code(path: Path) -> bool:
    return path.suffix in (".py", ".pyc", ".ipynb")


def _infer_modules(found: Found, everything: list[Path], reference: Path | None) -> list[str]:
    if found.runner == "doctest":
        own = [path.stem for path in found.tests if path.suffix == ".py" and not _SUPPORT.search(path.stem)]
        if own:
            return own
    candidates = _candidates(found)
    stems = {name.rpartition(".")[2]: name for name in sorted(candidates, key=len)}
    subjects = [re.sub(r"^tests?_?|_tests?$", "", path.stem) for path in found.tests]
    if chosen := [stems[stem] for stem in dict.fromkeys(subjects) if stem in stems]:
        return sorted(chosen, key=lambda name: not reference or name.rpartition(".")[2] != reference.stem)
    if reference and reference.stem in stems:
        return [stems[reference.stem]]
    likely = [name for stem, name in stems.items() if not _SUPPORT.search(stem)] or [*stems.values()]
    absent = [name for name in likely if not _resolve(name, _places(found))]
    for choice in (absent, likely):
        if len(choice) == 1:
            return choice
    if not likely:  # otter's tests, for one, import nothing
        others = [path for path in everything if path.parent == found.root and path not in found.tests]
        programs = [reference] if reference else [path for path in others if path.suffix == ".py"]
        if len(programs) == 1 and programs[0].stem.isidentifier():
            return [programs[0].stem]
    seen = f"The tests use {', '.join(sorted(likely))}." if likely else "The tests import none."
    raise GraderError(f"Say with --module which module students hand in. {seen}")


def _candidates(found: Found) -> set[str]:
    """The dotted names of the modules that the tests use, and that are no library."""
    places, names = _places(found), set()
    for path in (*found.tests, *_conftests(found.root, found.tests)):
        content = path.read_bytes()
        names |= set(_modules_imported(path, content, places))
        for text in _strings(path, content):
            for word in re.findall(r"(?<![\w/.])((?:\w+/)*\w+)\.py\b", text):  # as in `python lab.py`
                names |= {word.replace("/", ".")} if len(text) < 80 else set()
            if re.fullmatch(r"\w+(\.\w+)*", text) and (_resolve(text, places) or text.startswith("src.")):
                names.add(".".join(text.split(".")[:2]) if text.startswith("src.") else text)
    tests = {path.stem for path in found.tests}
    return {name for name in names if not _is_library(name, places) and name.rpartition(".")[2] not in tests}


def _modules_imported(path: Path, content: bytes, places: Sequence[Path]) -> Iterator[str]:
    """Of `from a import b`, b is a module only if a is a folder."""
    plain = re.findall(rb"(?<![\w.])import[ \t]+(\w+(?:\.\w+)+)", content)
    for name in imports(path, content):
        name = name.lstrip(".")
        origin = name.rpartition(".")[0]
        is_folder = origin == "src" or any(place.joinpath(*origin.split(".")).is_dir() for place in places)
        whole = (
            not origin or name.encode() in plain or (is_folder and _resolve(name, places)) or origin == "src"
        )
        yield name if whole else origin


def _is_library(name: str, places: Sequence[Path]) -> bool:
    top = name.partition(".")[0]
    if top in _PACKAGES or not all(part.isidentifier() for part in name.split(".")):
        return True
    if top in ("src", *TEST_FOLDERS) or _resolve(name, places):
        return name in ("src", *TEST_FOLDERS)
    spec = None if top == "__main__" else find_spec(top)
    return top in sys.stdlib_module_names or top == "__main__" or "-packages" in str(spec and spec.origin)


def _places(found: Found) -> list[Path]:
    """Where an import may be looked for."""
    beside = [folder for test in found.tests for folder in test.parents if folder.is_relative_to(found.root)]
    return list(dict.fromkeys([found.root, *beside, found.root / "src"]))


def _resolve(name: str, places: Iterable[Path]) -> Path | None:
    paths = (place.joinpath(*name.split(".")) for place in places)
    files = (file for path in paths for file in (path.parent / f"{path.name}.py", path / "__init__.py"))
    return next(filter(os.path.isfile, files), None)  # `Path.is_file` raises for a name that is too long


def _student_folder(found: Found, module: str) -> str:
    if "." not in module:
        module = max((name for name in _candidates(found) if name.endswith(f".{module}")), default=module)
    if path := _resolve(module, _places(found)):
        home = path.parent.parent if path.name == "__init__.py" else path.parent
        return "/".join(home.relative_to(found.root).parts)
    return "/".join(module.split(".")[:-1])


def _conftests(root: Path, tests: Iterable[Path]) -> list[Path]:
    """With each `__init__.py`, since the runner loads both unasked."""
    folders = {folder for test in tests for folder in test.parents if folder.is_relative_to(root)}
    paths = (folder / name for folder in sorted(folders) for name in ("conftest.py", "__init__.py"))
    return list(filter(Path.is_file, paths))


def _reached(
    found: Found, starts: list[Path], folders: set[Path], is_a_solution: Callable[[Path], bool]
) -> list[Path]:
    """These files, and each module in the suite's folder that they import or name, in turn."""
    reached = list(dict.fromkeys(starts))
    modules = [path for path in files_in(found.root) if path.suffix == ".py"]
    for path in reached:
        content = path.read_bytes()
        strings = set(_strings(path, content))
        # A folder that the code names may be one that it adds to `sys.path`.
        folders |= {each.parent for each in modules if each.parent.name in map(_last_part, strings)}
        places = [path.parent, *_places(found), *sorted(folders)]
        names = [*imports(path, content), *(text for text in strings if re.fullmatch(r"\w+(\.\w+)*", text))]
        for name in names:
            dots = len(name) - len(name.lstrip("."))
            parts = name.lstrip(".").split(".")
            where = [path.parents[dots - 1]] if 0 < dots <= len(path.parents) else places
            for length in range(1, len(parts) + 1):
                module = _resolve(".".join(parts[:length]), where)
                is_new = module in modules and module not in reached
                if module and is_new and not is_a_solution(module):
                    reached.append(module)
    return reached


def _data(found: Found, code: list[Path], others: list[Path]) -> list[Path]:
    """All in a folder of tests, and elsewhere each file or folder that the code names."""
    strings = {text for path in code for text in _strings(path, path.read_bytes())}
    words = {
        word for text in strings for word in (text, *re.findall(r"[\w.*/\\-]+", text)) if len(word) < 200
    }
    names = set(map(_last_part, words))
    patterns = [name for name in names if re.fullmatch(r"[\w*-]*\*[\w*-]*\.\w+", name)]
    # The end of a name that is built, as in f"case{number}.txt".
    patterns += [
        f"*{text}" for text in strings if re.fullmatch(r"[\w-]*\.[a-z]{1,5}", text) and text[0] in "._"
    ]
    folders = {text for text in strings if " " not in text for text in re.split(r"[/\\]", text)} - {"src"}
    of_tests = {test.parent for test in found.tests} - {found.root}

    def is_used(path: Path) -> bool:
        within = path.relative_to(found.root).parts
        return (
            not of_tests.isdisjoint(path.parents)
            or path.name in names
            or (len(within) > 1 and within[0] in folders)
            or (len(within) == 1 and any(fnmatchcase(path.name, pattern) for pattern in patterns))
        )

    return [path for path in others if path not in code and is_used(path)]


def _last_part(text: str) -> str:
    return re.split(r"[/\\]", text.rstrip("/"))[-1]


def _strings(path: Path, content: bytes) -> Iterator[str]:
    """With those that are quoted in examples."""
    if path.suffix == ".py":
        for node in ast.walk(parse(path, content)):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                yield node.value
    for line in re.findall(r"^[ \t]*(?:>>>|\.\.\.) .*", content.decode(errors="replace"), re.MULTILINE):
        yield from re.findall(r"""["']([^"']+)["']""", line)


def _docstrings(path: Path) -> Iterator[tuple[str, bytes]]:
    """Those with examples, each as a file. A student's own docstrings could say anything."""
    owners: list[tuple[str, ast.AST]] = [("", parse(path, path.read_bytes()))]
    for name, node in owners:
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
            text = ast.get_docstring(node, clean=False) or ""
            if ">>>" in text:
                yield f"{DOCSTRINGS}{path.stem}{name}.txt", text.encode()
        if not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            for inner in ast.iter_child_nodes(node):
                is_named = isinstance(inner, ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef)
                owners.append((f"{name}.{getattr(inner, 'name', '')}" if is_named else name, inner))
