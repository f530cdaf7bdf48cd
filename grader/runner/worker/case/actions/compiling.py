"""Compile the files at `paths`, once for all cases, and leave their bytecode in the file `into`.

Compiling runs none of the student's code, but a source file can still crash the compiler.
"""

from __future__ import annotations

import marshal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any

    from ..session import Session


def perform(action: dict[str, Any], session: Session) -> None:
    with open(action["into"], "wb") as compiled:  # first, so that a crash leaves no handed-in file there
        marshal.dump({path: each for path in action["paths"] if (each := _compile(path))}, compiled)


def _compile(path: str) -> tuple[bytes, CodeType] | None:
    try:
        with open(path, "rb") as file:
            source = file.read()
        code = compile(source, path, "exec", dont_inherit=True)
        marshal.dumps({path: (source, code)})  # it refuses code that is nested very deeply
    except Exception:
        return None  # importing it will raise the same error, where it can be reported
    return source, code
