"""Compile the files at `paths`, once for all cases, and leave their bytecode in files named by position.

Compiling runs none of the student's code, but a source file can still crash the compiler.
"""

from __future__ import annotations

import marshal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..session import Session


def perform(action: dict[str, Any], session: Session) -> None:
    for number, path in enumerate(action["paths"]):
        try:
            with open(path, "rb") as source:
                code = marshal.dumps(compile(source.read(), path, "exec", dont_inherit=True))
        except Exception:
            continue  # importing it will raise the same error, where it can be reported
        with open(str(number), "wb") as compiled:
            compiled.write(code)
