"""Compile the files at `paths`, once for all cases, and leave their bytecode in the file `into`.

Compiling runs none of the student's code, but a source file can still crash the compiler.
"""

from __future__ import annotations

import marshal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..session import Bytecode, Session


def perform(action: dict[str, Any], session: Session) -> None:
    bytecode: Bytecode = {}
    for path in action["paths"]:
        try:
            with open(path, "rb") as file:
                source = file.read()
            bytecode[path] = hash(source), marshal.dumps(compile(source, path, "exec", dont_inherit=True))
        except Exception:
            continue  # importing it will raise the same error, where it can be reported
    with open(action["into"], "wb") as compiled:
        marshal.dump(bytecode, compiled)
