"""The Python code of a step, or its command."""

import ast
import re
import shlex
from collections.abc import Sequence
from functools import lru_cache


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
