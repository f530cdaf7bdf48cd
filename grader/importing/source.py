"""Reading a file of tests: what it defines, and which of its imports is the student's."""

import ast
import sys
import tokenize
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from grader.errors import GraderError
from grader.importing.code import trees

# Nobody hands these in.
PACKAGES = frozenset(
    {"pytest", "mock", "gradescope_utils", "parameterized", "timeout_decorator", "hypothesis"}
)
PACKAGES |= {"numpy", "pandas", "scipy", "matplotlib", "nose", "freezegun", *sys.stdlib_module_names} - {
    "test"
}


def read_text(path: Path) -> str:
    try:
        with tokenize.open(path) as stream:
            return stream.read()
    except (SyntaxError, UnicodeError):
        raise GraderError(f"{path} is not UTF-8 text. Save it as that.") from None


def parse(path: Path) -> ast.Module:
    try:
        return ast.parse(read_text(path))
    except (SyntaxError, ValueError) as error:
        cause = getattr(error, "msg", error)
        raise GraderError(
            f"{path}:{getattr(error, 'lineno', 1)}: this is not valid Python: {cause}."
        ) from None


def subject_of(path: Path) -> str:
    """`bank` for test_bank.py and bank_test.py."""
    name = path.stem.removeprefix("tests_").removeprefix("test_")
    return name.removesuffix("_tests").removesuffix("_test")


def imported_modules(tree: ast.AST, folder: Path) -> list[str]:
    """Those that might be the student's."""
    names = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            names += [node.module] if node.module else [alias.name for alias in node.names]
    own = (
        name for name in names if name.partition(".")[0] not in PACKAGES or (folder / f"{name}.py").is_file()
    )
    return list(dict.fromkeys(name.rpartition(".")[2] for name in own))


def supports_tests(path: Path) -> bool:
    """Whether a module beside the tests belongs to them. Any other is taken for the student's."""
    if not path.is_file():
        return False
    tree = parse(path)
    only_data = all(
        isinstance(each, ast.Assign | ast.Import | ast.ImportFrom | ast.Expr) for each in tree.body
    )
    frameworks = {trees.last_name(node) for node in ast.walk(tree)} & {"unittest", "pytest", "TestCase"}
    return "test" in path.stem.lower().replace("conf", "").split("_") or bool(frameworks) or only_data


@dataclass
class TopLevel:
    """What stands outside a file's functions."""

    module: str  # the student's
    definitions: dict[str, list[ast.stmt]] = field(default_factory=lambda: defaultdict(list))
    students: set[str] = field(default_factory=set)
    star: bool = False
    others: list[ast.stmt] = field(default_factory=list)  # statements that define nothing
    _read: set[Path] = field(default_factory=set)

    def read(self, statements: Iterable[ast.stmt], folder: Path) -> None:
        for statement in unwrapped(statements):
            if isinstance(statement, ast.Import | ast.ImportFrom):
                for alias in statement.names:
                    self._import(statement, alias, folder)
            elif isinstance(statement, trees.Definition):
                self.definitions[statement.name] = [statement]
            elif names := trees.stored_names([statement]) | self._changed(statement):
                for name in names:
                    self.definitions[name].append(statement)
            else:
                self.others.append(statement)

    def read_support(self, path: Path) -> None:
        if path not in self._read:
            self._read.add(path)
            self.read(parse(path).body, path.parent)

    def _changed(self, statement: ast.stmt) -> set[str]:
        names = trees.changed_names(statement) & self.definitions.keys()
        return {name for name in names if not isinstance(self.definitions[name][0], trees.Import)}

    def _import(self, statement: ast.Import | ast.ImportFrom, alias: ast.alias, folder: Path) -> None:
        origin = (statement.module or "") if isinstance(statement, ast.ImportFrom) else ""
        (name,) = trees.stored_names([alias])
        last = origin.rpartition(".")[2]
        single: ast.stmt = ast.ImportFrom(origin, [alias], 0) if origin else ast.Import([alias])
        if last == self.module and alias.name == "*":
            self.star = True
        elif last == self.module:
            self.students.add(name)
            if name != alias.name or name.startswith("_"):  # steps start with the others
                self.definitions[name] = [ast.ImportFrom(self.module, [alias], 0)]
        elif alias.name.rpartition(".")[2] == self.module and (alias.asname or "." not in alias.name):
            self.students.add(name)
            self.definitions[name] = [
                ast.Import([ast.alias(self.module, None if name == self.module else name)])
            ]
        elif origin and supports_tests(folder / f"{last}.py"):
            self.read_support(folder / f"{last}.py")
            if alias.asname:
                self.definitions[name] = [trees.assignment(name, trees.expression(alias.name))]
        elif not origin and supports_tests(folder / f"{alias.name}.py"):
            return  # no step can import it, so whatever uses it is listed
        elif alias.name != "*":
            self.definitions[name] = [single]
            if (origin or alias.name).partition(".")[0] not in PACKAGES:
                self.students.add(name)


def unwrapped(statements: Iterable[ast.stmt]) -> Iterator[ast.stmt]:
    """Without docstrings and the main block, and with guarded imports taken to succeed."""
    for statement in statements:
        match statement:
            case ast.Try() if any(isinstance(each, trees.Import) for each in statement.body):
                yield from unwrapped([*statement.body, *statement.orelse])
            case ast.If() if "__name__" in trees.free_names(statement.test):
                continue
            case ast.Expr(value=ast.Constant()):
                continue
            case _:
                yield statement


def class_names(path: Path | None) -> frozenset[str] | None:
    """None if the module is not there to read, or is too bare to tell."""
    try:
        body = parse(path).body if path else []
    except GraderError:
        return None
    if not any(isinstance(each, trees.Definition) for each in body):
        return None
    return frozenset(each.name for each in body if isinstance(each, ast.ClassDef))
