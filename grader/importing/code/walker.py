"""Following a test statement by statement: loops are unrolled, and helpers that assert are followed too."""

import ast
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import zip_longest

from grader.importing.code import idioms, trees
from grader.importing.code.assertions import condition_of, is_assertion
from grader.importing.code.calls import arguments_of
from grader.importing.code.conditions import check
from grader.importing.code.known import quoted
from grader.importing.code.properties import DependsOnResults, check_property
from grader.importing.code.raising import expected_exception, without_assertion
from grader.importing.code.script import Script
from grader.importing.draft import Unconvertible

MAX_STEPS = 1000  # of one case
MAX_DEPTH = 20  # of helpers
_FOLLOWED = ("subTest", "readouterr", "addCleanup", "skipTest", "raises")
_IDLE_CONTEXTS = ("subTest", "nullcontext", "does_not_raise")


class _Return(Exception):
    def __init__(self, value: ast.expr | None, yields: bool = False) -> None:
        self.value, self.yields = value or ast.Constant(None), yields


class _Break(Exception):
    pass


class _Continue(Exception):
    pass


class Walker:
    def __init__(
        self,
        script: Script,
        shared: frozenset[str] = frozenset(),
        captures: bool = False,
        runs_helpers: bool = False,
    ) -> None:
        self.script, self.scope = script, script.scope
        self._shared = shared  # attributes of the test's class, which are local to no function
        self._captures = captures  # whether output is captured inside the student's process
        self._runs_helpers = runs_helpers  # whether they run there too, in place of being followed
        self._aliases: dict[str, ast.expr] = {}  # names that stand for an expression until it is asserted
        self._locals: set[str] = set()  # of the functions under way
        self._looped: set[str] = set()
        self._depth = 0

    def call(self, function: ast.FunctionDef, arguments: Mapping[str, ast.expr]) -> ast.expr:
        """Follow its body, and give what it returns."""
        if self._depth >= MAX_DEPTH:
            raise Unconvertible(f"`{function.name}` calls itself too deeply")
        function = idioms.with_bare_exceptions(function)
        declared = {
            name for node in ast.walk(function) if isinstance(node, ast.Global) for name in node.names
        }
        stored = trees.stored_names(function.body) - self._shared - declared
        passed = {
            name: it for name, it in arguments.items() if isinstance(it, ast.Name) and name not in stored
        }
        in_use = self._locals | {name for it in arguments.values() for name in trees.free_names(it)}
        own = {name: self._free_name(name, in_use) for name in (stored | arguments.keys()) - passed.keys()}
        names = {**passed, **{name: trees.expression(new) for name, new in own.items()}}
        body = [_renamed(statement, names, own) for statement in function.body]
        outer = self._locals
        self._locals, self._depth = in_use | set(own.values()), self._depth + 1
        self._looped |= {
            trees.root_name(it.iter) for each in body for it in ast.walk(each) if type(it) is ast.For
        }
        try:
            for name, value in arguments.items():
                if name not in passed:
                    self.assign(
                        ast.Name(own[name], ast.Store()), value, postpone=isinstance(value, ast.Compare)
                    )
            self.block(body)
        except _Return as returned:
            return returned.value
        finally:
            self._locals, self._depth = outer, self._depth - 1
        return ast.Constant(None)

    def reserve(self, name: str) -> str:
        """A name that no function's variable will take."""
        name = self._free_name(name, self._locals)
        self._locals.add(name)
        return name

    def _free_name(self, name: str, in_use: set[str]) -> str:
        free, number = name, 1
        while free in in_use or free in self.scope.around.definitions or free in self.scope.around.students:
            number += 1
            free = f"{name}_{number}"
        return free

    def block(self, statements: Sequence[ast.stmt]) -> None:
        for statement, following in zip_longest(statements, statements[1:]):
            self.script.line = getattr(statement, "lineno", 0) or self.script.line
            try:
                self._statement(trees.substituted(statement, self._aliases), following)
            except Unconvertible as error:
                error.line = error.line or self.script.line
                raise
            if len(self.script.steps) > MAX_STEPS:
                raise Unconvertible(f"it would take more than {MAX_STEPS} steps")

    def _statement(self, statement: ast.stmt, following: ast.stmt | None) -> None:
        if not self._captures and isinstance(statement, ast.Assign | ast.Expr | ast.Assert):
            statement = _ReadingOutput(self.script).visit(statement)
        match statement:
            case ast.Pass() | ast.Global() | ast.Expr(value=ast.Constant()):
                return
            case ast.Expr(value=ast.Name(id=name)) if name in self.script.outputs:
                return
            case ast.Assign(targets=[target]) | ast.AnnAssign(target=target) if statement.value:
                is_asserted_next = following is not None and is_assertion(
                    getattr(following, "value", following)
                )
                compares = isinstance(statement.value, ast.Compare)
                self.assign(target, statement.value, postpone=compares and is_asserted_next)
            case ast.FunctionDef() | ast.ClassDef():
                self.scope.run(statement)
            case _ if not self._is_followed(statement):
                self.scope.run(statement)
            case _:
                self._follow(statement)

    def _follow(self, statement: ast.stmt) -> None:
        is_decided = isinstance(statement, ast.If) and self.scope.knows(statement.test)
        if not is_decided and (rewritten := idioms.rewritten(statement)):
            self.block(rewritten)
            return
        self._jump_if_told(statement)
        match statement:
            case ast.Expr(value=ast.Call() as call) if self._helper(call):
                if self._runs_helpers:
                    check_property(self.script, call)
                else:
                    self._result(call)
            case ast.Expr(value=call) if trees.last_name(call) == "addCleanup":
                pass  # every case has a new process and a new folder
            case ast.For():
                self._loop(statement)
            case ast.With():
                self._with(statement.items, statement.body)
            case ast.If() if is_decided:
                self.block(statement.body if self.scope.value(statement.test) else statement.orelse)
            case _ if condition := condition_of(statement):
                self.check(condition)
            case ast.If() | ast.While():
                raise DependsOnResults("what it asserts depends on what the student's code returns")
            case _:
                raise Unconvertible(f"{quoted(statement)} has no step")

    def _jump_if_told(self, statement: ast.stmt) -> None:
        match statement:
            case ast.Return():
                raise _Return(self._result(statement.value) if statement.value else None)
            case ast.Expr(value=ast.Yield(value=value)):
                raise _Return(value, yields=True)  # what follows in a fixture only tidies up
            case ast.Break():
                raise _Break
            case ast.Continue():
                raise _Continue

    def check(self, condition: ast.expr) -> None:
        match condition:
            case ast.Call() if (helper := self._function(condition)) and _only_returns(helper):
                self.check(self.call(helper, arguments_of(helper, condition)))
            case ast.Call(func=ast.Name("all"), args=[ast.GeneratorExp(element, [clause])]) if (
                self.scope.knows(clause.iter) and not clause.ifs
            ):
                self._loop(ast.For(clause.target, clause.iter, [ast.Assert(element)], [], lineno=0))
            case _:
                check(self.script, condition)

    def assign(self, target: ast.expr, value: ast.expr, postpone: bool = False) -> None:
        value = self._result(value)
        for name in trees.stored_names([target]):
            self._aliases.pop(name, None)
        is_output = bool(self.script.outputs.keys() & trees.free_names(value))
        match target, value:
            case ast.Name(id=name), _ if postpone or is_output or _is_context(value):
                self._aliases[name] = value
            case ast.Name(id=name), ast.List() | ast.Tuple() if name in self._looped and _is_table(value):
                if self.scope.knows(value):
                    self.scope.run(trees.assignment(target, value))
                else:  # its rows hold the student's objects, and answers beside them
                    self._aliases[name] = value
            case ast.Tuple(elts=[ast.Name(id=out), ast.Name(id=err)]), ast.Name(id=name) if is_output:
                self._aliases |= {out: trees.expression(f"{name}.out"), err: trees.expression(f"{name}.err")}
            case (ast.Tuple() | ast.List()) as names, (ast.Tuple() | ast.List()) as row if _line_up(
                names, row
            ):
                for each, item in zip(names.elts, row.elts, strict=True):
                    self.assign(each, item)
            case _:
                self.scope.run(trees.assignment(target, value))

    def items(self, node: ast.expr) -> list[ast.expr] | None:
        """Those of something to loop over, or None if only the student's code can tell."""
        match self.scope.definitions.get(ast.unparse(node)):
            case [ast.Assign(value=table)] if _is_table(table):
                node = table
        if isinstance(node, ast.List | ast.Tuple) and not any(
            type(each) is ast.Starred for each in node.elts
        ):
            return node.elts
        if not self.scope.knows(node):
            node = self.scope.with_first_values(node)
        if not self.scope.knows(node):
            return None
        first = trees.expression(f"[item for item, _ in zip(items, range({MAX_STEPS + 1}))]", items=node)
        values = self.scope.value(first)
        if len(values) > MAX_STEPS:
            raise Unconvertible(f"it would take more than {MAX_STEPS} steps")
        if isinstance(self.scope.value(node), set | frozenset):
            values.sort(key=repr)
        return [trees.tree_of(value) or self.scope.hold(value) for value in values]

    def _loop(self, loop: ast.For) -> None:
        items = self.items(loop.iter)
        if items is None:
            rewritten = idioms.as_one_assertion(loop)
            if rewritten is None:
                raise DependsOnResults(
                    f"it loops over {quoted(loop.iter)}, which cannot be worked out beforehand"
                )
            self.block(rewritten)
            return
        with suppress(_Break):
            for item in items:
                self.assign(loop.target, item)
                with suppress(_Continue):
                    self.block(loop.body)
            self.block(loop.orelse)

    def _with(self, items: Sequence[ast.withitem], body: Sequence[ast.stmt]) -> None:
        if not items:
            self.block(body)
            return
        context, target = self._result(items[0].context_expr), items[0].optional_vars
        if trees.last_name(context) in _IDLE_CONTEXTS:
            self._with(items[1:], body)
        elif isinstance(context, ast.Call) and idioms.is_raises(context):
            self._raises(context, target, items[1:], body)
        elif is_assertion(context) or trees.root_name(context) == "pytest":
            raise Unconvertible(f"{quoted(context)} has no step")
        else:
            self._inside(context, target, items[1:], body)

    def _inside(
        self,
        context: ast.expr,
        target: ast.expr | None,
        items: Sequence[ast.withitem],
        body: Sequence[ast.stmt],
    ) -> None:
        """No `with` can span several steps."""
        stack = self.reserve("contexts")
        self.scope.run(trees.assignment(stack, ast.Call(self.script.need("contextlib", "ExitStack"), [], [])))
        entered = trees.expression(f"{stack}.enter_context(context)", context=context)
        self.scope.run(trees.assignment(target, entered) if target else ast.Expr(entered))
        close = ast.Expr(trees.expression(f"{stack}.close()"))
        try:
            self._with(items, body)
        except (_Return, _Break, _Continue) as jump:
            if not (isinstance(jump, _Return) and jump.yields):
                self.scope.run(close)
            raise
        self.scope.run(close)

    def _raises(
        self, call: ast.Call, target: ast.expr | None, items: Sequence[ast.withitem], body: Sequence[ast.stmt]
    ) -> None:
        self.script.flush()  # an exception in what comes before must not earn the mark
        before = len(self.script.steps)
        actions = [action for statement in body for action in without_assertion(self.scope, statement)]
        self.block([ast.With(list(items), actions, lineno=0)] if items else actions)
        if len(self.script.steps) > before or not self.scope.pending:
            raise Unconvertible("the code that should raise is not a plain call of the student's code")
        step = self.script.add(None, **expected_exception(self.scope, call))
        if isinstance(target, ast.Name):
            self.script.keep_exception(target.id, step)

    def _result(self, node: ast.expr) -> ast.expr:
        helper = self._helper(node)
        if helper and isinstance(node, ast.Call):
            return self.call(helper, arguments_of(helper, node))
        return node

    def _function(self, node: ast.AST) -> ast.FunctionDef | None:
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
            made = self.scope.definitions.get(node.func.id, ())
            if made and isinstance(made[-1], ast.FunctionDef):
                return made[-1]
        return None

    def _helper(self, node: ast.AST, seen: tuple[str, ...] = ()) -> ast.FunctionDef | None:
        """The function that it calls, if that has to be followed and cannot simply be defined in a step."""
        function = self._function(node)
        if function is None or function.name in seen:
            return None
        asserts = any(self._is_special(inner, (*seen, function.name)) for inner in ast.walk(function))
        return function if asserts or trees.stored_names(function.body) & self._shared else None

    def _is_special(self, node: ast.AST, seen: tuple[str, ...] = ()) -> bool:
        is_followed = isinstance(node, ast.Call) and trees.last_name(node) in _FOLLOWED
        if is_followed and self._captures and trees.last_name(node) == "readouterr":
            return False
        return is_followed or is_assertion(node) or self._helper(node, seen) is not None

    def _is_followed(self, statement: ast.stmt) -> bool:
        if isinstance(statement, ast.With) and any(
            _is_context(item.context_expr) for item in statement.items
        ):
            return True
        return _jumps(statement) or any(map(self._is_special, ast.walk(statement)))


class _ReadingOutput(ast.NodeTransformer):
    def __init__(self, script: Script) -> None:
        self._script = script

    def visit_Call(self, node: ast.Call) -> ast.AST:
        if trees.last_name(node) == "readouterr":
            return self._script.read_output()
        return self.generic_visit(node)


def _renamed(statement: ast.stmt, names: Mapping[str, ast.expr], own: Mapping[str, str]) -> ast.stmt:
    statement = trees.substituted(statement, names)
    for node in trees.in_own_scope(statement):
        if isinstance(node, trees.Definition | ast.ExceptHandler) and node.name and node.name in own:
            node.name = own[node.name]
        elif isinstance(node, ast.alias) and own.get(bound := node.asname or node.name, bound) != bound:
            node.asname = own[bound]
    return statement


def _jumps(node: ast.AST, in_loop: bool = False) -> bool:
    """Whether it may leave the block that it stands in."""
    if isinstance(node, ast.Return | ast.Yield):
        return True
    if isinstance(node, ast.Break | ast.Continue):
        return not in_loop
    if isinstance(node, trees.Definition | ast.Lambda):
        return False
    in_loop = in_loop or isinstance(node, ast.For | ast.While)
    return any(_jumps(child, in_loop) for child in ast.iter_child_nodes(node))


def _only_returns(function: ast.FunctionDef) -> bool:
    body = function.body[1:] if ast.get_docstring(function) else function.body
    return len(body) == 1 and isinstance(body[0], ast.Return)


def _is_context(node: ast.expr) -> bool:
    return isinstance(node, ast.Call) and (idioms.is_raises(node) or trees.last_name(node) in _IDLE_CONTEXTS)


def _is_table(node: ast.expr) -> bool:
    rows = node.elts if isinstance(node, ast.List | ast.Tuple) else []
    return any(isinstance(row, ast.List | ast.Tuple) or trees.last_name(row) == "param" for row in rows)


def _line_up(names: ast.Tuple | ast.List, row: ast.Tuple | ast.List) -> bool:
    """Whether the items can be assigned one by one, which a swap cannot."""
    has_star = any(isinstance(each, ast.Starred) for each in (*names.elts, *row.elts))
    swaps = trees.stored_names([names]).intersection(trees.free_names(row))
    return len(names.elts) == len(row.elts) and not has_star and not swaps
