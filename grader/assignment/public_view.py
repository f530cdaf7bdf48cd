"""A suite without its hidden tests: all that the process of a public test, and the kit, may hold.

A hidden test goes, and with it each constant, helper, fixture and data file that only hidden tests name.
What is left keeps its line numbers.
"""

import ast
import io
import posixpath
import re
import tokenize
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from importlib.util import decode_source
from pathlib import Path

from grader.assignment.python_code import imports, parse
from grader.model.errors import GraderError
from grader.model.suite import file_of, names_of

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_CALLED_BY_THE_RUNNER = re.compile(
    r"(async)?(set_?up|tear_?down).*|pytest.*|load_tests|conftest|__\w+__", re.I
)
_HIDDEN_PATH = re.compile(r"(?<![a-z])(hidden|secret|private)(?![a-z])", re.I)


def says_hidden(path: str) -> bool:
    return bool(_HIDDEN_PATH.search(path))


@dataclass(eq=False)
class _Part:
    """A file, one of its statements, or a member of a class."""

    file: str
    node: ast.stmt | None = None
    path: tuple[str, ...] = ()  # of a function or a class, within its file
    names: set[str] = field(default_factory=set)  # by which other code asks for it
    mentions: set[str] = field(default_factory=set)  # without those of its own parts
    parts: list["_Part"] = field(default_factory=list)

    def walk(self) -> Iterator["_Part"]:
        yield self
        for part in self.parts:
            yield from part.walk()


class PublicView:
    def __init__(
        self, files: Mapping[str, bytes], tests: Sequence[str], public: Sequence[str], runner: str
    ) -> None:
        self._runner, self._public = runner, set(public)
        self._test_files = set(map(file_of, tests))
        self._tops = [_read(path, content, path in self._test_files) for path, content in files.items()]
        self._parts = [part for top in self._tops for part in top.walk()]
        self._name_data_files()
        self._by_place: dict[tuple[str, tuple[str, ...]], list[_Part]] = {}  # a name can be defined twice
        for part in self._parts:
            if part.path or not part.node:
                self._by_place.setdefault((part.file, part.path), []).append(part)
        self._needed = {part for test in public for part in self._homes(test)}
        hidden = {part for test in tests for part in self._homes(test)} - self._needed
        self._barred = {part for part in hidden if isinstance(part.node, _FUNCTIONS) and runner != "doctest"}
        self._doubtful = self._reached_from(hidden | set(filter(self._looks_hidden, self._parts)))
        self._staying = self._find_staying()
        self.files = {
            top.file: self._written(top, files[top.file]) for top in self._tops if top in self._staying
        }

    @property
    def shared(self) -> dict[str, list[str]]:
        """By file, the names that hidden tests use and that stay, since public ones use them too."""
        shared: dict[str, list[str]] = {}
        for part in self._parts:
            is_own = part.node and not isinstance(part.node, ast.Import | ast.ImportFrom)
            if is_own and part.file in self._test_files and part in self._doubtful & self._staying:
                shared.setdefault(part.file, []).extend(sorted(part.names))
        return shared

    def _name_data_files(self) -> None:
        """One that no code names is found through its folder."""
        mentioned = set().union(*(part.mentions for part in self._parts))
        for top in self._tops:
            if (
                not top.file.endswith(".py")
                and top.file not in self._test_files
                and not top.names & mentioned
            ):
                top.names = {posixpath.basename(posixpath.dirname(top.file))} - {""}

    def _homes(self, test: str) -> Iterator[_Part]:
        """The test's file, classes and function. If it is inherited, any method of its name could be it."""
        file, names = file_of(test), tuple(names_of(test))
        places = [(file, names[:length]) for length in range(len(names) + 1)]
        yield from (part for place in places for part in self._by_place.get(place, ()))
        if places[-1] not in self._by_place:
            named = [part for part in self._parts if part.path[-1:] == names[-1:]]
            bases = self._bases(file, names[:-1])
            yield from [part for part in named if bases.intersection(part.path[-2:-1])] or named

    def _bases(self, file: str, path: tuple[str, ...]) -> set[str]:
        found = list(path[-1:])
        for name in found:
            own = self._by_place.get((file, (*path[:-1], name)))
            for part in own or (each for each in self._parts if each.path[-1:] == (name,)):
                if isinstance(part.node, ast.ClassDef):
                    found += _mentions(part.node.bases).difference(found)
        return set(found)

    def _looks_hidden(self, part: _Part) -> bool:
        """A test that is no case, such as a skipped one, may be a hidden one too."""
        if part.node is None:
            return says_hidden(part.file) or posixpath.basename(part.file).startswith("test_")
        return isinstance(part.node, _FUNCTIONS) and bool(part.names) and part.node.name.startswith("test")

    def _reached_from(self, seeds: set[_Part]) -> set[_Part]:
        reached, new = set[_Part](), seeds - self._needed
        while new:
            reached |= new
            mentions = {name for part in new for inner in part.walk() for name in inner.mentions}
            new = {part for part in self._parts if part.names & mentions} - reached - self._needed
        return reached

    def _find_staying(self) -> set[_Part]:
        staying: set[_Part] = set()
        mentions: set[str] = set()
        waiting = set(self._tops)
        while new := {part for part in waiting if part not in self._doubtful or part.names & mentions}:
            staying |= new
            mentions.update(*(part.mentions for part in new))
            waiting = waiting.union(*(part.parts for part in new)) - staying - self._barred
        return staying

    def _written(self, top: _Part, content: bytes) -> bytes:
        if not top.file.endswith(".py"):
            return content
        within = (part for outer in top.walk() if outer in self._staying for part in outer.parts)
        cuts: list[tuple[ast.stmt | ast.expr, str]]
        cuts = [(part.node, "pass") for part in within if part.node and part not in self._staying]
        if top.file in self._test_files and self._runner in ("okpy", "otter"):
            cases = _ok_cases(top.file, content)
            cuts += [(node, "None") for test, node in cases if test not in self._public]
        elif top.file in self._test_files and self._runner == "doctest":
            cuts += [(node, "pass") for test, node in self._docstrings(top) if test not in self._public]
        return _cut(content, cuts) if cuts else content

    def _docstrings(self, top: _Part) -> Iterator[tuple[str, ast.stmt]]:
        for part in filter(self._staying.__contains__, top.walk()):
            body = getattr(part.node, "body", []) if part.path else []
            first = top.parts[0].node if part is top and top.parts else next(iter(body), None)
            if isinstance(first, ast.Expr) and isinstance(first.value, ast.Constant):
                yield "::".join([top.file, *(part.path or ["__doc__"])]), first


def _read(path: str, content: bytes, holds_tests: bool) -> _Part:
    name = posixpath.basename(path)
    if not path.endswith(".py"):
        mentions = _words(content.decode(errors="replace")) if holds_tests else set()
        return _Part(path, names={name}, mentions=mentions)
    module = name.removesuffix(".py")
    statements = [_statement(path, (), node) for node in parse(Path(path), content).body]
    names = set() if _CALLED_BY_THE_RUNNER.fullmatch(module) else {module, name}
    of_examples = {part for dotted in imports(Path(), content) for part in dotted.split(".")}
    return _Part(path, names=names, mentions=of_examples, parts=statements)


def _statement(file: str, outer: tuple[str, ...], node: ast.stmt) -> _Part:
    part = _Part(file, node)
    if isinstance(node, ast.ClassDef):
        part.path, part.names = (*outer, node.name), {node.name}
        part.mentions = _mentions([*node.bases, *node.keywords, *node.decorator_list])
        part.parts = [_statement(file, part.path, member) for member in node.body]
        return part
    if isinstance(node, ast.If | ast.Try | ast.With):
        members = [inner for each in ast.iter_child_nodes(node) for inner in _handled(each)]
        part.mentions = _mentions(each for each in members if not isinstance(each, ast.stmt))
        part.parts = [_statement(file, outer, each) for each in members if isinstance(each, ast.stmt)]
        return part
    part.mentions = _mentions([node])
    if isinstance(node, _FUNCTIONS):
        part.path = (*outer, node.name)
        if not any(isinstance(each, ast.Call) and _is_implicit(each) for each in node.decorator_list):
            part.names = {node.name}
    elif isinstance(node, ast.Assign | ast.AnnAssign):
        targets = node.targets if isinstance(node, ast.Assign) else [node.target]
        inner = [each for target in targets for each in ast.walk(target)]
        if not any(isinstance(each, ast.Attribute | ast.Subscript) for each in inner):
            part.names = {each.id for each in inner if isinstance(each, ast.Name)}
    elif isinstance(node, ast.Import | ast.ImportFrom) and node.names[0].name != "*":
        part.names = {each.asname or each.name.partition(".")[0] for each in node.names}
    if any(map(_CALLED_BY_THE_RUNNER.fullmatch, part.names)):
        part.names = set()
    return part


def _handled(node: ast.AST) -> Iterable[ast.AST]:
    return ast.iter_child_nodes(node) if isinstance(node, ast.ExceptHandler) else [node]


def _is_implicit(decorator: ast.Call) -> bool:
    """Of a fixture that tests get without saying its function's name."""
    return any(keyword.arg in ("autouse", "name") for keyword in decorator.keywords)


def _mentions(nodes: Iterable[ast.AST]) -> set[str]:
    found: set[str] = set()
    for node in (inner for outer in nodes for inner in ast.walk(outer)):
        match node:
            case ast.Name(id=name) | ast.Attribute(attr=name) | ast.arg(arg=name):
                found.add(name)
            case ast.alias(name=dotted) | ast.ImportFrom(module=str(dotted)):
                found.update(dotted.split("."))
            case ast.Constant(value=str(text)):
                found |= _words(text)
    return found


def _words(text: str) -> set[str]:
    """What a string could name: a file, a module, a fixture. A path names only its last part."""
    last_parts = {re.split(r"[/\\]", word.rstrip("/"))[-1] for word in re.findall(r"[\w./\\-]+", text)}
    return {text, *last_parts, *(name for word in last_parts for name in word.split("."))}


def _ok_cases(file: str, content: bytes) -> Iterator[tuple[str, ast.expr]]:
    def listed(mapping: ast.AST | None, key: str) -> list[ast.expr]:
        pairs = zip(mapping.keys, mapping.values, strict=True) if isinstance(mapping, ast.Dict) else ()
        for name, value in pairs:
            if isinstance(name, ast.Constant) and name.value == key and isinstance(value, ast.List):
                return value.elts
        raise GraderError(f"{file} must spell out its {key!r}, or hidden cases cannot be kept from students.")

    assigned = (node for node in ast.parse(content).body if isinstance(node, ast.Assign))
    spec = next((node.value for node in assigned if ast.unparse(node.targets[0]) == "test"), None)
    for number, suite in enumerate(listed(spec, "suites"), 1):
        for place, case in enumerate(listed(suite, "cases"), 1):
            yield f"{file}::{number}::{place}", case


def _cut(content: bytes, cuts: Sequence[tuple[ast.stmt | ast.expr, str]]) -> bytes:
    """With a word in the place of each node, and no comments, since those could be about what went."""
    source = decode_source(content)
    lines = source.split("\n")
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        if token.type == tokenize.COMMENT and "doctest:" not in token.string:
            row, column = token.start
            lines[row - 1] = lines[row - 1][:column].rstrip()
    rows = [line.encode() for line in lines]  # the columns of a node count bytes
    for node, word in sorted(cuts, key=lambda cut: (cut[0].lineno, cut[0].col_offset), reverse=True):
        first = min(each.lineno for each in (node, *getattr(node, "decorator_list", ()))) - 1
        last = (node.end_lineno or node.lineno) - 1
        joined = rows[first][: node.col_offset] + word.encode() + rows[last][node.end_col_offset :]
        rows[first : last + 1] = [joined, *[b""] * (last - first)]
    return b"\n".join(rows)
