"""Python code in a library: a step's code or command, and the source of checkers and suites."""

import ast
import re
import shlex
import warnings
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from grader.model.errors import GraderError

_IMPORT_IN_AN_EXAMPLE = re.compile(rb"^[ \t]*>>> ((?:import|from) [^\r\n]+)", re.MULTILINE)


@lru_cache(4096)
def split_code(code: str) -> tuple[str, str]:
    """The statements of `code`, and the expression that ends it; either may be empty."""
    module = ast.parse(code)
    compile(module, "<string>", "exec")  # which finds what parsing does not, such as a stray `return`
    body = module.body
    if not body or not isinstance(body[-1], ast.Expr):
        return code, ""
    source, last = code.encode(), body[-1]  # the parser counts columns in bytes
    start = sum(map(len, source.splitlines(keepends=True)[: last.lineno - 1])) + last.col_offset
    return source[:start].decode(), ast.get_source_segment(code, last) or ""


def command_line(program: str | None, arguments: Sequence[str]) -> str:
    """What a student would type to run their file."""
    return " ".join(["python", *map(_quoted, (program or "program.py", *arguments))])


def _quoted(argument: str) -> str:
    """In double quotes where that is safe, since Windows's shell knows no others."""
    if re.fullmatch(r"[\w./:=+-]+", argument):
        return argument
    return f'"{argument}"' if re.fullmatch(r'[^"$`\\!%\n]*', argument) else shlex.quote(argument)


def parse(path: Path, source: bytes) -> ast.Module:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(source)
    except (SyntaxError, ValueError) as error:
        line, cause = getattr(error, "lineno", None) or 1, getattr(error, "msg", error)
        raise GraderError(f"{path}:{line}: this is not valid Python: {cause}.") from None


def imports(path: Path, content: bytes, sure: bool = False) -> Iterator[str]:
    """The dotted names that a file's code and examples import. A relative one starts with its dots.

    With `sure`, it leaves out those under `try` and `if`.
    """
    nodes: list[ast.AST] = [parse(path, content)] if path.suffix == ".py" else []
    for line in _IMPORT_IN_AN_EXAMPLE.findall(content):
        try:
            nodes.append(ast.parse(line))
        except (SyntaxError, ValueError):  # it goes on in the next line
            continue
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            origin = "." * node.level + (f"{node.module}." if node.module else "")
            yield from (origin + alias.name for alias in node.names)
        elif isinstance(node, ast.Call) and getattr(node.func, "attr", "") == "importorskip":
            yield from (str(each.value) for each in node.args[:1] if isinstance(each, ast.Constant))
        elif not (sure and isinstance(node, ast.Try | ast.If)):
            nodes += ast.iter_child_nodes(node)
