"""Finding the tests of a file as unittest and pytest do, each with what surrounds it."""

import ast
import builtins
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from grader.importing.code import trees
from grader.importing.code.assertions import is_assertion
from grader.importing.code.scope import Surroundings
from grader.importing.source import TopLevel, unwrapped

Function = ast.FunctionDef | ast.AsyncFunctionDef
SET_UP = (
    "setUpModule",
    "setup_module",
    "setUpClass",
    "setup_class",
    "setup_function",
    "setUp",
    "setup_method",
)
TEAR_DOWN = ("tearDown", "teardown_method")


@dataclass(frozen=True)
class Test:
    """Its class is taken apart: `self.stack` is the variable `stack`, and a method is a function."""

    function: Function
    group: str  # its class, or nothing
    around: Surroundings
    decorators: Sequence[ast.expr] = ()  # its own from the innermost out, then those of its class
    before: Sequence[ast.FunctionDef] = ()
    after: Sequence[ast.FunctionDef] = ()
    fixtures: dict[str, ast.FunctionDef] = field(default_factory=dict)
    shared: frozenset[str] = frozenset()  # the names that were attributes


def tests_of(tree: ast.Module, top: TopLevel, classes: frozenset[str] | None) -> Iterator[Test]:
    body = list(unwrapped(tree.body))
    taken = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)} | {
        *vars(builtins),
        *top.definitions,
    }
    taken |= top.students | {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}
    finder = _Finder(top, classes, taken)
    scripted = [each for each in body if not isinstance(each, trees.Definition | trees.Import)]
    if any(is_assertion(node) for each in scripted for node in trees.in_own_scope(each)):
        script = ast.parse("def test_module(): pass").body[0]
        assert isinstance(script, ast.FunctionDef)
        script.body, script.lineno = scripted, scripted[0].lineno
        yield Test(script, "", finder.around({}), shared=frozenset(trees.stored_names(scripted)))
    yield from finder.tests_in(body)


def is_fixture(node: ast.AST) -> bool:
    return isinstance(node, ast.FunctionDef) and "fixture" in map(trees.last_name, node.decorator_list)


def _is_test(node: ast.AST) -> bool:
    return isinstance(node, Function) and node.name.startswith("test") and not is_fixture(node)


class _Finder:
    def __init__(self, top: TopLevel, classes: frozenset[str] | None, taken: set[str]) -> None:
        self._top, self._classes, self._taken = top, classes, taken
        self._functions = {
            name: made[0] for name, made in top.definitions.items() if type(made[0]) is ast.FunctionDef
        }

    def around(self, members: dict[str, list[ast.stmt]]) -> Surroundings:
        definitions = {
            name: made for name, made in (self._top.definitions | members).items() if not is_fixture(made[0])
        }
        return Surroundings(definitions, frozenset(self._top.students), self._top.star, self._classes)

    def tests_in(self, body: Sequence[ast.stmt]) -> Iterator[Test]:
        for node in body:
            if isinstance(node, Function) and _is_test(node):
                yield self._test(node, "", {}, node.decorator_list[::-1], frozenset())
            elif isinstance(node, ast.ClassDef):
                yield from self._tests_of_class(node)
            elif not isinstance(node, Function):  # such as an `if`
                yield from self.tests_in(
                    [each for each in ast.iter_child_nodes(node) if isinstance(each, ast.stmt)]
                )

    def _tests_of_class(self, node: ast.ClassDef) -> Iterator[Test]:
        family = self._family(node)
        is_case = any(trees.last_name(base).endswith("TestCase") for each in family for base in each.bases)
        has_foreign_base = len(family) == 1 and node.bases and "test" in node.name.lower()
        if not (is_case or has_foreign_base or node.name.startswith("Test")):
            return
        flattening = _Flattening(family, self._taken)
        members: dict[str, list[ast.stmt]] = {}
        methods: dict[str, ast.stmt] = {}
        for owner in family:
            for member in owner.body:
                flat = flattening.member(member, methods)
                if isinstance(member, Function):
                    methods[member.name] = flat
                members |= dict.fromkeys(trees.stored_names([flat]), [flat])  # noqa: RUF024
        inherited = [decorator for owner in family for decorator in owner.decorator_list[::-1]]
        for name, method in methods.items():
            if isinstance(method, Function) and _is_test(method) and name.startswith("test"):
                decorators = [*method.decorator_list[::-1], *inherited]
                yield self._test(method, node.name, members, decorators, frozenset(flattening.names), methods)
        yield from self.tests_in([each for each in node.body if isinstance(each, ast.ClassDef)])

    def _family(self, node: ast.ClassDef) -> list[ast.ClassDef]:
        """Its bases in the tests' own files, and then itself."""
        bases = [self._top.definitions.get(trees.last_name(base), [node])[0] for base in node.bases[::-1]]
        own = [base for base in bases if isinstance(base, ast.ClassDef) and base.lineno != node.lineno]
        return [*(each for base in own for each in self._family(base)), node]

    def _test(
        self,
        function: Function,
        group: str,
        members: dict[str, list[ast.stmt]],
        decorators: Sequence[ast.expr],
        shared: frozenset[str],
        methods: dict[str, ast.stmt] | None = None,
    ) -> Test:
        functions = {
            name: it
            for name, it in {**self._functions, **(methods or {})}.items()
            if type(it) is ast.FunctionDef
        }
        marked = self._top.definitions.get("pytestmark", [])
        for value in (each.value for each in marked if isinstance(each, ast.Assign)):
            decorators = [*decorators, *(value.elts if isinstance(value, ast.List) else [value])]
        return Test(
            function,
            group,
            self.around(members),
            decorators,
            before=[functions[name] for name in SET_UP if name in functions],
            after=[functions[name] for name in TEAR_DOWN if name in functions],
            fixtures={name: each for name, each in functions.items() if is_fixture(each)},
            shared=shared,
        )


class _Flattening(ast.NodeTransformer):
    def __init__(self, family: Sequence[ast.ClassDef], taken: set[str]) -> None:
        self._owners = {"self", "cls", *(each.name for each in family)}
        self._members = trees.stored_names(member for each in family for member in each.body)
        self._taken = taken
        self._inherited: dict[str, ast.stmt] = {}
        self.names: set[str] = set()

    def member(self, node: ast.stmt, inherited: dict[str, ast.stmt]) -> ast.stmt:
        self._inherited = inherited
        node = trees.substituted(node, {})
        if not isinstance(node, Function):
            return trees.substituted(
                node, {name: trees.expression(self._name(name)) for name in self._members}
            )
        kinds = [trees.last_name(each) for each in node.decorator_list]
        if "staticmethod" not in kinds:
            del node.args.args[:1]
        own = {name: trees.expression(self._name(name)) for name in self._members}
        decorators = [
            it for it in node.decorator_list if trees.last_name(it) not in ("staticmethod", "classmethod")
        ]
        node.decorator_list = [trees.substituted(each, own) for each in decorators]
        if not node.name.startswith("test"):
            node.name = self._name(node.name)
        self.generic_visit(node)
        return node

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.AST:
        return node  # it has a `self` of its own

    def visit_Expr(self, node: ast.Expr) -> ast.AST | list[ast.stmt]:
        if trees.root_name(node.value) == "super":
            inherited = self._inherited.get(trees.last_name(node.value))
            return inherited.body if isinstance(inherited, ast.FunctionDef) else ast.Pass()
        return self.generic_visit(node)

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        if isinstance(node.value, ast.Name) and node.value.id in self._owners:
            is_frameworks = node.attr.startswith(("assert", "fail", "subTest", "skipTest", "addCleanup"))
            if node.attr in self._members or not (is_frameworks and isinstance(node.ctx, ast.Load)):
                return ast.Name(self._name(node.attr), node.ctx)
        return self.generic_visit(node)

    def _name(self, attribute: str) -> str:
        name = f"self_{attribute}" if attribute in self._taken else attribute
        self.names.add(name)
        return name
