"""Working out the parts of a test that do not depend on the student's code, such as its expected values.

They get no files, no clock and no packages, since those would differ when the work is graded. This is no
sandbox: the tests are the instructor's own.
"""

import ast
import builtins
import random
import sys
from dataclasses import dataclass
from importlib import import_module
from types import SimpleNamespace
from typing import Any

from grader.importing.draft import Unconvertible

MODULES = frozenset(
    """abc base64 bisect calendar cmath collections copy dataclasses datetime decimal enum fractions functools
    hashlib heapq itertools json math numbers operator pytest random re statistics string textwrap typing
    unicodedata""".split()
)
CLOCKS = frozenset({"now", "today", "utcnow"})
MAX_CALLS_AND_LINES = 5_000_000
_WITHHELD = "open print input eval exec compile exit quit globals locals vars id hash breakpoint help"
BUILTINS = {name: value for name, value in vars(builtins).items() if name not in _WITHHELD.split()}


@dataclass(frozen=True)
class Approx:
    """Stands in for `pytest.approx`."""

    expected: Any
    rel: float | None = None
    abs: float | None = None
    nan_ok: bool = False

    def margin(self, number: complex) -> float:
        if self.rel is None and self.abs is not None:
            return self.abs
        relative = 1e-6 if self.rel is None else self.rel
        return max(relative * abs(number), 1e-12 if self.abs is None else self.abs)


def namespace(seed: str) -> dict[str, Any]:
    """Random inputs are drawn once, and the same ones at every import."""
    generator = random.Random(seed)
    draws = {name: getattr(generator, name, getattr(random, name)) for name in random.__all__}
    stand_ins = {"random": SimpleNamespace(**draws), "pytest": SimpleNamespace(approx=Approx)}

    def load(name: str, _globals: Any = None, _locals: Any = None, names: Any = (), level: int = 0) -> Any:
        return stand_ins.get(name) or (import_module(name) if names else __import__(name))

    return {"__builtins__": BUILTINS | {"__import__": load}, "__name__": "builtins"}


def work_out(node: ast.expr | ast.stmt, values: dict[str, Any]) -> Any:
    budget = MAX_CALLS_AND_LINES

    def count(*_: object) -> Any:
        nonlocal budget
        budget -= 1
        if budget < 0:
            raise TimeoutError("it takes too long")
        return count

    text = ast.unparse(node)
    tracer = sys.gettrace()
    sys.settrace(count)
    try:
        mode = "eval" if isinstance(node, ast.expr) else "exec"
        return eval(compile(text, "<test>", mode, dont_inherit=True), values)
    except (Exception, SystemExit) as error:
        raise Unconvertible(f"{quoted(node)} cannot be worked out: {error}") from None
    finally:
        sys.settrace(tracer)


def quoted(node: ast.AST) -> str:
    text = ast.unparse(node).partition("\n")[0]
    return f"`{text}`" if len(text) <= 60 else f"`{text[:57]}...`"
