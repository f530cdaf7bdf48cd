"""Files for unittest or pytest -> a draft. A test is a case, and each of its assertions is a step."""

import ast
import builtins
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path

from grader.errors import GraderError
from grader.importing import source
from grader.importing.code import trees
from grader.importing.code.assertions import is_assertion
from grader.importing.code.known import quoted
from grader.importing.discovery import Test, tests_of
from grader.importing.draft import Draft, Entries, Remark, Unconvertible, slug
from grader.importing.fixtures import scripts_of

# Such tests compare with == and never look at output that they do not ask for.
SETTINGS = {"compare": {"types": "any", "prints": "any"}}
_ABOUT_THE_RUN = {"sys", "os", "warnings", "logging", "unittest", "pytest", "print"}


def from_tests(paths: Sequence[Path], module: str | None) -> Draft:
    files = {path: source.parse(path) for path in paths}
    draft = Draft(module or _students_module(files), settings=dict(SETTINGS))
    folder = paths[0].resolve().parent
    places = (place / f"{draft.module}.py" for place in (folder, folder.parent, folder.parent / "src"))
    draft.solution = next(filter(Path.is_file, places), None)
    used: Counter[str] = Counter()
    for path, tree in files.items():
        top = source.TopLevel(draft.module)
        if (path.parent / "conftest.py").is_file():
            top.read_support(path.parent / "conftest.py")
        _call_directly(tree, top, path.parent)
        top.read(tree.body, path.parent)
        for function in (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)):
            _hoist_imports(function, top, path.parent)
        preamble = _preamble(draft, path, top.others)
        for test in tests_of(tree, top, source.class_names(draft.solution)):
            _convert(draft, path, test, preamble)
        used += _names_used(tree, top)
    draft.defines = used.most_common(1)[0][0] if used else ""
    return draft


def _students_module(files: dict[Path, ast.Module]) -> str:
    found: dict[str, None] = {}
    for path, tree in files.items():
        names = source.imported_modules(tree, path.parent)
        if (path.parent / "conftest.py").is_file():
            names += source.imported_modules(source.parse(path.parent / "conftest.py"), path.parent)
        if source.subject_of(path) in names:
            names = [source.subject_of(path)]
        else:
            names = [name for name in names if not source.supports_tests(path.parent / f"{name}.py")]
        found |= dict.fromkeys(names)
    if len(found) != 1:
        seen = f"import {' and '.join(found)}" if found else "import no module of their own"
        raise GraderError(
            f"The tests in {next(iter(files))} {seen}. Say which one students hand in, with --module."
        )
    return next(iter(found))


def _hoist_imports(function: ast.FunctionDef, top: source.TopLevel, folder: Path) -> None:
    """The student's names are the same names wherever they are imported."""
    kept = []
    for statement in function.body:
        inner = list(source.unwrapped([statement]))
        if inner and all(isinstance(each, trees.Import) for each in inner):
            top.read(inner, folder)
        else:
            kept.append(statement)
    function.body = kept or [ast.Pass()]


def _call_directly(tree: ast.Module, top: source.TopLevel, folder: Path) -> None:
    """`bank.value(1)` reads better as `value(1)`, which is the same call unless something is patched."""
    imports = source.TopLevel(top.module)
    imports.read((node for node in ast.walk(tree) if isinstance(node, ast.Import)), folder)
    modules = {
        name for name in imports.students if top.module in ast.unparse(imports.definitions[name][0]).split()
    }
    if {"patch", "monkeypatch", "setattr", "reload"} & {trees.last_name(node) for node in ast.walk(tree)}:
        return
    taken = {trees.last_name(node) for node in ast.walk(tree) if isinstance(node, ast.Name)}
    taken |= {name for node in ast.walk(tree) for name in trees.stored_names([node])}
    taken |= {
        node.attr
        for node in ast.walk(tree)
        if isinstance(node, ast.Attribute) and type(node.ctx) is ast.Store
    }
    for call in (node for node in ast.walk(tree) if isinstance(node, ast.Call)):
        match call.func:
            case ast.Attribute(ast.Name(owner), name) if (
                owner in modules and name not in taken and name[0] != "_"
            ):
                call.func = ast.Name(name, ast.Load())
                top.students.add(name)


def _preamble(draft: Draft, path: Path, statements: list[ast.stmt]) -> list[ast.stmt]:
    """What the file does before any test, such as seeding."""
    kept = []
    for statement in statements:
        names = set(trees.free_names(statement))
        if any(map(is_assertion, ast.walk(statement))):
            continue  # it is a test in itself
        if names & {"setattr", "globals", "exec"}:
            draft.left_out.append(
                Remark(path, statement.lineno, quoted(statement), "it may make tests as it runs")
            )
        elif not names & _ABOUT_THE_RUN and not any(name.startswith("test") for name in names):
            kept.append(statement)
    return kept


def _convert(draft: Draft, path: Path, test: Test, preamble: list[ast.stmt]) -> None:
    function = test.function
    try:
        scripts = list(scripts_of(test, preamble))
    except Unconvertible as error:
        draft.left_out.append(Remark(path, error.line or function.lineno, function.name, str(error)))
        return
    except (ArithmeticError, RecursionError, TypeError, ValueError) as error:  # from the test's own values
        draft.left_out.append(Remark(path, function.lineno, function.name, f"it cannot be followed: {error}"))
        return
    draft.converted += 1
    name = function.name.removeprefix("test").strip("_") or test.group or "test"
    case: Entries = {}
    if about := ast.get_docstring(function):
        case["about"] = " ".join(about.partition("\n\n")[0].split())
    if _label(test, "visibility") not in (None, "visible"):
        case["hidden"] = True
    weight = _label(test, "weight")
    if isinstance(weight, int | float):
        criterion, share = slug(name), Fraction(str(weight)) / len(scripts)
    else:
        words = [
            word for word in slug(test.group or path.stem).split("-") if word not in ("test", "tests", "case")
        ]
        criterion, share = "-".join(words) or "tests", Fraction(1, len(scripts))
    for number, script in enumerate(scripts, 1):
        files = _data_files(draft, path.parent, script.steps)
        entries = case | ({"files": files} if files else {}) | {"steps": script.steps}
        draft.add(name if len(scripts) == 1 else f"{name}-{number}", entries, criterion, share)
    lines = {line: text for script in scripts for line, text in reversed(script.weaker)}
    draft.weaker += [Remark(path, line, function.name, text) for line, text in sorted(lines.items())]


def _label(test: Test, name: str) -> object:
    """What one of Gradescope's decorators says."""
    for decorator in test.decorators:
        match decorator:
            case ast.Call(args=[ast.Constant(value)]) if trees.last_name(decorator) == name:
                return value
    return None


def _data_files(draft: Draft, folder: Path, steps: list[Entries]) -> Entries:
    """Those beside the tests that the steps name."""
    present = {
        each.relative_to(folder).as_posix(): each for pattern in ("*", "*/*") for each in folder.glob(pattern)
    }
    files = {}
    for node in (node for step in steps for node in ast.walk(ast.parse(step["run"]))):
        name = node.value if isinstance(node, ast.Constant) else None
        if isinstance(name, str) and name in present and present[name].is_file() and not name.endswith(".py"):
            draft.files[f"data/{name}"] = present[name].read_bytes()
            files[name] = {"from": f"data/{name}"}
    return files


def _names_used(tree: ast.Module, top: source.TopLevel) -> Counter[str]:
    """The student's functions and classes, by how often they are called."""
    stored = {name for node in ast.walk(tree) for name in trees.stored_names([node])} | {
        "self",
        *dir(builtins),
    }
    used: Counter[str] = Counter()
    for node in ast.walk(tree):
        match node:
            case ast.ImportFrom() if (node.module or "").rpartition(".")[2] == top.module:
                used.update(alias.name for alias in node.names if alias.name != "*")
            case ast.Call(func=ast.Name(name)) if name not in top.definitions:
                if name in top.students or (top.star and name not in stored):
                    used[name] += 1
            case ast.Attribute(ast.Name(owner), name) if owner in top.students and owner in top.definitions:
                if isinstance(top.definitions[owner][0], ast.Import):
                    used[name] += 1
    return used
