"""Telling a program that asks for another line from one that takes in all of its input before it looks.

Both meet the end of the input, and neither need print anything first. The call that is under way tells.
"""

from __future__ import annotations

import _ast as ast
import builtins
import sys

from .source.scopes import children

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType
    from typing import Any

DECISIONS = (ast.If, ast.Try, ast.Match, ast.While, ast.Break, ast.Return, ast.Yield, ast.With)


def mark_line_requests(stdin: Any) -> None:
    """Have `readline`, which `input` calls too, show in the stack. Iterating and `readlines` pass it by."""
    if "readline" not in vars(stdin):
        stdin.readline = _marked(stdin.readline)


def _marked(read: Callable[..., str]) -> Callable[..., str]:
    def readline(*size: int) -> str:
        return read(*size)

    return readline


def reads_to_the_end(folder: str) -> bool:
    """Whether the read that is under way would have gone on to the end, whatever had been typed."""
    frame: FrameType | None = sys._getframe(1)
    while frame and not frame.f_code.co_filename.startswith(folder):
        is_request = frame.f_globals is globals()
        if is_request and frame.f_back and frame.f_back.f_globals.get("__name__") != "fileinput":
            return False
        frame = frame.f_back
    try:
        return frame is not None and all(map(_only_collects, _statements_at(frame)))
    except Exception:  # its source has gone, or the stack is too deep to parse it
        return False


def _statements_at(frame: FrameType) -> list[Any]:
    """Several, if they share the line."""
    with open(frame.f_code.co_filename, "rb") as file:
        tree = compile(file.read(), "<source>", "exec", ast.PyCF_ONLY_AST, dont_inherit=True)
    statements: list[Any] = [node for node in _with_parts([tree]) if isinstance(node, ast.stmt)]
    *outer, innermost = [each for each in statements if each.lineno <= frame.f_lineno <= each.end_lineno]
    return [innermost, *(each for each in outer if each.lineno == frame.f_lineno)]


def _only_collects(statement: Any) -> bool:
    """It takes no single piece of input. If it is a loop, nothing in it can accept or refuse a line."""
    head = _with_parts([node for node in children(statement) if not isinstance(node, ast.stmt)])
    if any(isinstance(node, ast.Call) and _takes_a_piece(node) for node in head):
        return False
    body = _with_parts(statement.body) if isinstance(statement, ast.For) else []
    called = [node.func for node in body if isinstance(node, ast.Call)]
    calls_own = any(isinstance(each, ast.Name) and not hasattr(builtins, each.id) for each in called)
    return not calls_own and not any(isinstance(node, DECISIONS) for node in body)


def _takes_a_piece(call: Any) -> bool:
    name = getattr(call.func, "id", None) or getattr(call.func, "attr", None)
    return name in ("next", "readline") or (name == "read" and bool(call.args))


def _with_parts(nodes: list[Any]) -> list[Any]:
    """The outermost first."""
    found = list(nodes)
    for node in found:
        found += children(node)
    return found
