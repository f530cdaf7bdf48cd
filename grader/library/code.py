"""The Python code of a step."""

import ast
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
