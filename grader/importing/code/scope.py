"""The variables of one test. Each is either known now, or lives in the student's process.

A known value reaches a step only when the student's code is given it. So expected values never do.
"""

import ast
import builtins
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

from grader.importing.code import known, trees
from grader.importing.code.folding import LONG, Folding, can_change
from grader.importing.code.known import quoted
from grader.importing.draft import Unconvertible


@dataclass(frozen=True)
class Surroundings:
    """What a test finds defined."""

    definitions: Mapping[str, Sequence[ast.stmt]] = field(default_factory=dict)  # what makes each name
    students: frozenset[str] = frozenset()  # names of the student's, whether or not a statement makes them
    star: bool = False  # whether any other name is the student's too
    classes: frozenset[str] | None = None  # of the student's module, if that was there to read


class Scope:
    def __init__(self, around: Surroundings, seed: str) -> None:
        self.around = around
        self.pending: list[str] = []  # code that the next step starts with
        self.definitions = dict(around.definitions)  # each is run on first use
        self.on_use: dict[str, Callable[[], None]] = {}  # for a name that an earlier step has to keep
        self.instances: set[str] = set()  # variables that hold an object of a student's class
        self.aliases: dict[str, ast.expr] = {}  # live variables that are only another name for something
        self._values = known.namespace(seed)
        self._sources: dict[str, ast.stmt] = {}  # how the student's process can make a known value
        self._sent: set[str] = set()  # known, and in the student's process as well
        self._live: set[str] = set()
        self._lent: dict[str, Any] = {}  # live values as they were when the student's code got them
        self._reached: set[str] = set()  # live values that the student's code may have made or changed

    def has(self, name: str) -> bool:
        return (
            name in self._values or name in self._live or name in self.definitions or self._is_students(name)
        )

    def is_taken(self, name: str) -> bool:
        return self._was_bound(name) or name in self._live or name in self.around.students

    def hold(self, value: object) -> ast.expr:
        """A name for a known value that has no spelling, such as a row with a date in it."""
        name = f"item_{len(self._values)}"
        self._values[name] = value
        return trees.expression(name)

    def knows(self, node: ast.AST) -> bool:
        """Whether it can be worked out without the student's code."""
        return self._can_work_out([node], frozenset())

    def value(self, node: ast.expr) -> Any:
        return known.work_out(node, self._values)

    def with_first_values(self, node: ast.expr) -> ast.expr:
        """The inputs in it as they were before the student's code could change them."""
        first = {name: trees.tree_of(value) for name, value in self._lent.items()}
        return trees.substituted(node, {name: tree for name, tree in first.items() if tree})

    def reaches_student(self, node: ast.AST, seen: frozenset[str] = frozenset()) -> bool:
        for name in set(trees.free_names(node)) - seen:
            if name in self._reached or name in self.on_use or self._is_students(name):
                return True
            if any(self.reaches_student(each, seen | {name}) for each in self.definitions.get(name, ())):
                return True
        return False

    def is_instance(self, node: ast.expr) -> bool:
        """Whether it is plainly an object of a student's class, whose operators are then under test."""
        match node:
            case ast.Name(id=name):
                return name in self.instances
            case ast.BinOp():
                return self.is_instance(node.left) or self.is_instance(node.right)
            case ast.Call(func=function) if self._is_students(trees.root_name(function)):
                name, classes = trees.last_name(function), self.around.classes
                return name[:1].isupper() if classes is None else name in classes
        return False

    def run(self, statement: ast.stmt) -> None:
        """Now if it is known, or else in the next step."""
        stored = trees.stored_names([statement])
        is_seed = isinstance(statement, ast.Expr) and trees.last_name(statement.value) == "seed"
        if isinstance(statement, trees.Definition | trees.Import):
            self._forget(stored)
            self.definitions |= dict.fromkeys(stored, (statement,))
        elif not self.knows(statement):
            self.send(statement)
        else:
            self._learn(statement)
            if is_seed:  # the student's code may draw numbers too
                self.send(statement)

    def code(self, node: ast.expr) -> str:
        """For a step. Whatever it needs is put in `pending`."""
        return ast.unparse(self._prepared(node))

    def folded(self, node: trees.Tree) -> trees.Tree:
        """With each known variable's value in its place, and no more of a table than is used."""
        result: trees.Tree = Folding(self).visit(deepcopy(node))
        return result

    def is_variable(self, name: str) -> bool:
        return name in self._values and not isinstance(self._sources.get(name), trees.Import)

    def _is_students(self, name: str) -> bool:
        if name in self._values or name in self._live:
            return False
        undefined = name not in self.definitions and not hasattr(builtins, name)
        return name in self.around.students or (self.around.star and undefined)

    def _can_work_out(self, nodes: Sequence[ast.AST], own: frozenset[str]) -> bool:
        for node in (inner for each in nodes for inner in ast.walk(each)):
            if isinstance(node, ast.Attribute) and node.attr in known.CLOCKS:
                return False
            if isinstance(node, ast.ImportFrom) and node.module not in known.MODULES:
                return False
            if isinstance(node, ast.Import) and any(each.name not in known.MODULES for each in node.names):
                return False
        own |= {name for name in trees.stored_names(nodes) if not self.is_taken(name)}
        names = (name for node in nodes for name in trees.free_names(node))
        return all(self._knows_name(name, own) for name in names)

    def _knows_name(self, name: str, own: frozenset[str]) -> bool:
        if name in self._live or name in self.on_use:
            return False
        if name in self._values or name in own:
            return True
        if self._is_students(name):
            return False
        if name not in self.definitions:
            return name in known.BUILTINS
        if not self._can_work_out(self.definitions[name], own | {name}):
            return False
        for statement in self.definitions[name]:
            self._learn(statement)
        return True

    def _learn(self, statement: ast.stmt) -> None:
        source = self._source_of(statement)
        known.work_out(statement, self._values)
        stored = trees.stored_names([statement])
        self._forget(stored, keep_values=True)
        if isinstance(statement, ast.Expr):  # such as a shuffle
            stored |= set(trees.free_names(statement))
        for name in trees.changed_names(statement) | stored:
            if not isinstance(self._sources.get(name), trees.Definition | trees.Import):
                self._sources.pop(name, None)
        if source:
            self._sources |= dict.fromkeys(stored, source)

    def _source_of(self, statement: ast.stmt) -> ast.stmt | None:
        match statement:
            case ast.Assign(targets=[ast.Name(id=name)]) if name not in trees.free_names(statement):
                # Folding works parts out, which must not use up a draw or an item.
                calls = [node for node in ast.walk(statement) if isinstance(node, ast.Call)]
                if not any(self._may_vary(call) for call in calls):
                    return self.folded(statement)
        return statement if isinstance(statement, trees.Definition | trees.Import) else None

    def _may_vary(self, call: ast.Call) -> bool:
        name = trees.root_name(call)
        source = self._sources.get(name)
        if isinstance(source, trees.Import):
            return "random" in ast.unparse(source) and trees.last_name(call) != "Random"
        return name == "next" or (name in self._values and not isinstance(self._values[name], type))

    def _forget(self, names: set[str], keep_values: bool = False) -> None:
        for group in (self._live, self._sent, self._reached, self.instances):
            group -= names
        for name in names:
            for table in (self._lent, self.on_use, self._sources, self.aliases):
                table.pop(name, None)
            if not keep_values:
                self._values.pop(name, None)

    def send(self, statement: ast.stmt) -> None:
        self._refuse_comparisons(statement)
        reaches = self.reaches_student(statement)
        is_instance = isinstance(statement, ast.Assign) and self.is_instance(statement.value)
        text = ast.unparse(self._prepared(statement))
        self.pending.append(text)
        stored = trees.stored_names([statement])
        self._forget(stored)
        self._live |= stored
        if reaches:
            self._reached |= stored
        if is_instance:
            self.instances |= stored
        if isinstance(statement, ast.Assign) and isinstance(statement.value, ast.Name | ast.Attribute):
            self.aliases |= dict.fromkeys(stored - {trees.root_name(statement.value)}, statement.value)

    def _refuse_comparisons(self, statement: ast.stmt) -> None:
        waits = [node.test for node in ast.walk(statement) if isinstance(node, ast.While)]
        for node in ast.walk(statement):
            if isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.Eq | ast.NotEq):
                is_one_sided = self.reaches_student(node.left) != self.reaches_student(node.comparators[0])
                if is_one_sided and node not in waits:
                    raise Unconvertible(f"{quoted(node)} compares an answer outside an assertion")

    def _prepared(self, node: trees.Tree) -> trees.Tree:
        reaches = self.reaches_student(node)
        node = self.folded(node)
        self._provide_for(node)
        if reaches:
            self._reached |= self._live.intersection(trees.free_names(node))
        return node

    def _provide_for(self, node: ast.AST) -> None:
        for inner in ast.walk(node):
            is_method = isinstance(inner, ast.Attribute) and inner.attr.startswith("assert")
            if is_method or isinstance(inner, ast.Assert):
                raise Unconvertible(f"{quoted(inner)} would be checked inside the student's process")
        own = trees.stored_names([node])
        self._provide(name for name in trees.free_names(node) if name not in own or self._was_bound(name))

    def _was_bound(self, name: str) -> bool:
        return name in self._values or name in self.definitions

    def _provide(self, names: Iterable[str]) -> None:
        for name in names:
            if name in self.on_use:
                self.on_use.pop(name)()
                self._live.add(name)
                self._reached.add(name)
            elif name in self._live or name in self._sent:
                continue
            elif name in self._values or (name in self.definitions and self._knows_name(name, frozenset())):
                self._send_value(name)
            elif name in self.definitions:
                self._send_definition(name)
            elif not self._is_students(name) and not hasattr(builtins, name):
                raise Unconvertible(f"it uses `{name}`, which a step would not have")

    def _send_definition(self, name: str) -> None:
        statements = self.definitions[name]
        if not isinstance(statements[0], trees.Definition | trees.Import):
            del self.definitions[name]
            for statement in statements:
                self.run(statement)
            self._provide([name])
            return
        self._sent.add(name)
        for statement in statements:
            self._send_as_it_is(statement)

    def _send_as_it_is(self, statement: ast.stmt) -> None:
        text = ast.unparse(statement)
        if isinstance(statement, trees.Import) and "pytest" in text.split():
            raise Unconvertible("it needs a part of pytest that has no step")
        self._provide_for(statement)
        self.pending.append(text)

    def _send_value(self, name: str) -> None:
        value, source = self._values[name], self._sources.get(name)
        self._sent.add(name)
        if isinstance(source, trees.Definition | trees.Import):
            self._send_as_it_is(source)
            return
        tree = trees.tree_of(value)
        if tree and (source is None or len(ast.unparse(tree)) <= LONG):
            source = trees.assignment(name, tree)
        if source is None:
            raise Unconvertible(f"the value of `{name}` cannot be written in a step")
        self._send_as_it_is(source)
        if can_change(value):
            for alias in [each for each, other in self._values.items() if other is value]:
                self._lent[alias] = self._values.pop(alias)
                self._live.add(alias)
                if alias != name:
                    self.pending.append(f"{alias} = {name}")
