"""The steps of one case, as they are found."""

import ast
import pprint
import re
import textwrap
from dataclasses import dataclass, field
from typing import Any

from grader.importing.code import trees
from grader.importing.code.scope import Scope
from grader.importing.draft import Entries, Unconvertible
from grader.library.code import split_code
from grader.literal import literal
from grader.matchers import patterns
from grader.model.literals import value_of

TOOLS = "step_tools"  # both are files in ../support
CHECKER = "condition.py"
WIDTH = 90


class NeedsCapture(Exception):
    """The test looks at its output in a way that `prints` cannot say."""


@dataclass
class Script:
    scope: Scope
    steps: list[Entries] = field(default_factory=list)
    caught: dict[str, Entries] = field(default_factory=dict)  # an exception's name -> the step that raises it
    outputs: dict[str, list[Entries]] = field(default_factory=dict)  # a reading's name -> its steps
    weaker: list[tuple[int, str]] = field(default_factory=list)  # lines that compare in the student's process
    line: int = 0

    def add(self, node: ast.expr | None, **answer: Any) -> Entries:
        """A step that runs all that is pending, and then `node`. With an answer, it is marked."""
        last = [self.scope.code(node)] if node else []
        imports_first = sorted(self.scope.pending, key=lambda code: not code.startswith(("import ", "from ")))
        step = {"run": "\n".join([*imports_first, *last]), **answer, "marks": bool(answer)}
        try:
            split_code(step["run"])
        except SyntaxError as error:
            raise Unconvertible(f"its code cannot stand in a step: {error.msg}") from None
        self.scope.pending.clear()
        self.steps.append(step)
        return step

    def flush(self) -> None:
        if self.scope.pending:
            self.add(None)

    def need(self, module: str, name: str = "") -> ast.expr:
        """Have a module, or a name from it, imported on first use, under a name that the test leaves free."""
        alias = name or module
        while True:
            imported = ast.alias(name or module, None if alias == (name or module) else alias)
            statement = ast.ImportFrom(module, [imported], 0) if name else ast.Import([imported])
            standing = [ast.unparse(each) for each in self.scope.definitions.get(alias, ())]
            if standing == [ast.unparse(statement)]:
                return ast.Name(alias, ast.Load())
            if not self.scope.is_taken(alias):
                self.scope.run(statement)
                return ast.Name(alias, ast.Load())
            alias += "_"

    def keep_exception(self, name: str, step: Entries) -> None:
        """If later code looks at the exception, the step holds on to it."""

        def keep() -> None:
            body = textwrap.indent(step["run"], "    ", lambda line: True)
            step["run"] = f"try:\n{body}\nexcept BaseException as raised:\n    {name} = raised\n    raise"

        self.caught[name] = step
        self.scope.on_use[name] = keep

    def read_output(self) -> ast.expr:
        """A name for all that was printed since the last reading."""

        def refuse() -> None:
            raise NeedsCapture

        self.flush()
        name = f"output_{len(self.outputs) + 1}"
        read = sum(map(len, self.outputs.values()))
        self.outputs[name] = self.steps[read:]
        self.scope.on_use[name] = refuse
        return trees.expression(name)


def spelt(value: object) -> str | None:
    """For `returns`, or None unless the value is plain."""
    text = literal(value, sort=False)
    try:
        plain = value_of(text)
    except ValueError:
        return None
    if len(text) <= WIDTH or " " not in text:
        return text
    return pprint.pformat(plain, width=WIDTH, compact=True, sort_dicts=False) if "{" not in text else text


def pattern_of(value: object) -> str:
    if isinstance(value, re.Pattern):
        flags = "".join(letter for letter in "imsx" if value.flags & getattr(re, letter.upper()))
        value = f"(?{flags}){value.pattern}" if flags else value.pattern
    try:
        patterns.compiled(str(value))
    except ValueError as error:
        raise Unconvertible(str(error).rstrip(".")) from None
    return str(value)
