"""What a case's process needs in order to start others, where the assignment allows that."""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable


def isolate(folder: str, readable: Iterable[str] = ()) -> None:
    """Called in a child, this leaves it only `folder`, and to read, those files and the interpreter's.

    It does nothing unless confinement has put its own function here.
    """


def put_python_on_path(root: str) -> None:
    """Have `python` and `python3` name this interpreter. `root` is the worker's own folder."""
    folder = os.path.dirname(sys.executable)
    # A virtual environment has both names, and would lose its packages behind a link.
    if os.name == "posix" and sys.prefix == sys.base_prefix:
        folder = os.path.join(root, "bin")
        os.mkdir(folder)
        for name in ("python", "python3"):
            os.symlink(sys.executable, os.path.join(folder, name))
    os.environ["PATH"] = folder + os.pathsep + os.environ["PATH"]
